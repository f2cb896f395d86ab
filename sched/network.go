package sched

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Hub is a switch. Its Capacity, in bytes a second, is for all that passes, or 0 for no limit. Load is the share that others take.
type Hub struct {
	Name                    string
	Capacity, Latency, Load float64
}

// Line joins two of a platform's Hubs, and is like one in the rest.
type Line struct {
	From, To                int
	Capacity, Latency, Load float64
}

func isAmount(values ...float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return !(value >= 0) || math.IsInf(value, 1) })
}

// hasNetwork reports whether it has anything that only the placing of ranks models.
func (p Platform) hasNetwork() bool {
	return p.Hubs != nil || p.SwitchDelay > 0 || slices.ContainsFunc(p.Nodes, func(n Node) bool { return n.Latency > 0 })
}

func (p Platform) checkNetwork() error {
	const mostHubs = 256
	isHub := func(hub int) bool { return hub >= 0 && hub < len(p.Hubs) }
	if len(p.Hubs) > mostHubs || !isAmount(p.SwitchDelay) {
		return fmt.Errorf("a platform has at most %d hubs, and a switch delay of 0 or more", mostHubs)
	}
	for i, node := range p.Nodes {
		if !isAmount(node.Latency) || !isHub(node.Hub) && (node.Hub != 0 || p.Hubs != nil) {
			return fmt.Errorf("node %d needs one of the hubs, and a latency of 0 or more", i)
		}
	}
	for _, hub := range p.Hubs {
		if !isAmount(hub.Capacity, hub.Latency, hub.Load) || hub.Load >= 1 {
			return fmt.Errorf("the hub %q needs a capacity and a latency of 0 or more, and a load below 1", hub.Name)
		}
	}
	isJoined := map[[2]int]bool{}
	for i, line := range p.Lines {
		if !isHub(line.From) || !isHub(line.To) || line.From == line.To || isJoined[[2]int{line.From, line.To}] || !isAmount(line.Capacity, line.Latency, line.Load) || line.Load >= 1 {
			return fmt.Errorf("line %d needs two hubs that no other joins, a capacity and a latency of 0 or more, and a load below 1", i)
		}
		isJoined[[2]int{line.From, line.To}], isJoined[[2]int{line.To, line.From}] = true, true
	}
	for _, route := range p.Routes {
		isSound := len(route) > 1 && route[0] != route[len(route)-1]
		for i := 1; i < len(route); i++ {
			isSound = isSound && isJoined[[2]int{route[i-1], route[i]}]
		}
		if !isSound {
			return errors.New("a route leads from one hub to another, along lines")
		}
	}
	return nil
}
