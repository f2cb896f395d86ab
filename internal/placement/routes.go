package placement

import (
	"fmt"
	"math"
	"slices"

	"github.com/pathtune/pathtune/sched"
)

// route is the way from one hub to another, both included.
type route struct {
	// resources has the hubs and lines on it that have a limit.
	resources []int
	latency   float64
	// bandwidth is the least capacity of those.
	bandwidth float64
}

// between returns the route from one node's hub to another's, and the latency and the bandwidth from node to node.
func (c *Cluster) between(from, to int32) (r *route, latency, bandwidth float64) {
	sender := &c.Nodes[from]
	receiver := &c.Nodes[to]
	r = &c.routes[sender.hub*c.hubs+receiver.hub]

	// This is the measure's inner loop, where the care that min takes of NaN costs time.
	bandwidth = r.bandwidth
	if outwards := c.capacity[c.lineOutOf(from)]; outwards < bandwidth {
		bandwidth = outwards
	}
	if inwards := c.capacity[c.lineInto(to)]; inwards < bandwidth {
		bandwidth = inwards
	}
	return r, sender.latency + r.latency + receiver.latency, bandwidth
}

// findRoutes takes the platform's own route between two hubs, and otherwise the shortest.
func (c *Cluster) findRoutes(platform sched.Platform) error {
	lineBetween := map[[2]int]int{}
	for i, line := range platform.Lines {
		lineBetween[[2]int{line.From, line.To}] = i
		lineBetween[[2]int{line.To, line.From}] = i
	}

	c.routes = make([]route, c.hubs*c.hubs)
	for from := range c.hubs {
		for to, hubs := range shortestPaths(platform, from) {
			if hubs == nil {
				return fmt.Errorf("no lines lead from the hub %q to %q", platform.Hubs[from].Name, platform.Hubs[to].Name)
			}
			c.routes[from*c.hubs+to] = c.routeThrough(hubs, platform, lineBetween)
		}
	}

	for _, hubs := range platform.Routes {
		from := hubs[0]
		to := hubs[len(hubs)-1]
		given := c.routeThrough(hubs, platform, lineBetween)
		c.routes[from*c.hubs+to] = given
		c.routes[to*c.hubs+from] = given
	}
	return nil
}

func (c *Cluster) routeThrough(hubs []int, platform sched.Platform, lineBetween map[[2]int]int) route {
	r := route{latency: platform.Latency, bandwidth: math.Inf(1)}
	pass := func(resource int, latency float64) {
		r.latency += latency
		if !math.IsInf(c.capacity[resource], 1) {
			r.resources = append(r.resources, resource)
			r.bandwidth = min(r.bandwidth, c.capacity[resource])
		}
	}

	for i, hub := range hubs {
		pass(c.hub(hub), platform.Hubs[hub].Latency)
		if i > 0 {
			line := lineBetween[[2]int{hubs[i-1], hub}]
			pass(c.hubLine(line), platform.Lines[line].Latency)
		}
	}
	return r
}

// shortestPaths lists the hubs on the way to each hub, or nil if there is none. The shortest way has the least latency,
// and then the fewest lines. There are few hubs, so Bellman and Ford's method serves.
func shortestPaths(platform sched.Platform, start int) [][]int {
	paths := make([][]int, len(platform.Hubs))
	latencies := make([]float64, len(platform.Hubs))
	paths[start] = []int{start}

	hasChanged := true
	try := func(from, to int, line sched.Line) {
		if paths[from] == nil {
			return
		}
		latency := latencies[from] + line.Latency + platform.Hubs[to].Latency
		hasFewerLines := len(paths[from])+1 < len(paths[to])
		if paths[to] == nil || latency < latencies[to] || latency == latencies[to] && hasFewerLines {
			paths[to] = append(slices.Clone(paths[from]), to)
			latencies[to] = latency
			hasChanged = true
		}
	}
	for hasChanged {
		hasChanged = false
		for _, line := range platform.Lines {
			try(line.From, line.To, line)
			try(line.To, line.From, line)
		}
	}
	return paths
}
