package sched

import (
	"errors"
	"fmt"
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

// maxHubs keeps the table of routes between all pairs of hubs small. It is a judgement.
const maxHubs = 256

// hasNetwork reports whether it has anything that only the placing of ranks models.
func (p Platform) hasNetwork() bool {
	return p.Hubs != nil || p.SwitchDelay > 0 || slices.ContainsFunc(p.Nodes, func(node Node) bool { return node.Latency > 0 })
}

func (p Platform) checkNetwork() error {
	if len(p.Hubs) > maxHubs || !areAmounts(p.SwitchDelay) {
		return fmt.Errorf("a platform has at most %d hubs, and a switch delay of 0 or more", maxHubs)
	}
	for i, node := range p.Nodes {
		needsNoHub := p.Hubs == nil && node.Hub == 0
		if !areAmounts(node.Latency) || !p.isHub(node.Hub) && !needsNoHub {
			return fmt.Errorf("node %d needs one of the hubs, and a latency of 0 or more", i)
		}
	}
	for _, hub := range p.Hubs {
		if !areAmounts(hub.Capacity, hub.Latency, hub.Load) || hub.Load >= 1 {
			return fmt.Errorf("the hub %q needs a capacity and a latency of 0 or more, and a load below 1", hub.Name)
		}
	}
	return p.checkLinesAndRoutes()
}

func (p Platform) isHub(index int) bool { return index >= 0 && index < len(p.Hubs) }

// hubPair is two hubs, in either order.
type hubPair struct{ lower, higher int }

func pairOf(a, b int) hubPair { return hubPair{lower: min(a, b), higher: max(a, b)} }

func (p Platform) checkLinesAndRoutes() error {
	isJoined := map[hubPair]bool{}
	for i, line := range p.Lines {
		ends := pairOf(line.From, line.To)
		joinsNewPair := p.isHub(line.From) && p.isHub(line.To) && line.From != line.To && !isJoined[ends]
		if !joinsNewPair || !areAmounts(line.Capacity, line.Latency, line.Load) || line.Load >= 1 {
			return fmt.Errorf("line %d needs two hubs that no other joins, a capacity and a latency of 0 or more, and a load below 1", i)
		}
		isJoined[ends] = true
	}

	for _, route := range p.Routes {
		isSound := len(route) > 1 && route[0] != route[len(route)-1]
		for i := 1; i < len(route); i++ {
			isSound = isSound && isJoined[pairOf(route[i-1], route[i])]
		}
		if !isSound {
			return errors.New("a route leads from one hub to another, along lines")
		}
	}
	return nil
}
