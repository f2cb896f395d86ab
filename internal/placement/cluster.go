// Package placement places the processes of several programs on the nodes of a cluster, after Meijer's thesis.
// Its measure is the work that all do in a steady state. docs/clusters.md has the model.
package placement

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pathtune/pathtune/sched"
)

// Cluster is a platform as resources that tasks and channels share: for each node its CPUs, and the two ways of its line;
// then the hubs, and the lines between them.
type Cluster struct {
	Nodes       []Node
	capacity    []float64 // by resource
	hubs        int
	routes      []route // by pair of hubs
	switchDelay float64
}

// Node is one of a Cluster. Speed is that of one CPU, less the load.
type Node struct {
	Name    string
	CPUs    int
	Speed   float64
	load    float64
	hub     int
	latency float64
}

type route struct {
	resources          []int32
	latency, narrowest float64
}

func (c *Cluster) outOf(node int32) int { return len(c.Nodes) + int(node) }
func (c *Cluster) into(node int32) int  { return 2*len(c.Nodes) + int(node) }

func unlimitedIfZero(capacity float64) float64 { return cmp.Or(capacity, math.Inf(1)) }

// NewCluster takes each node's load as it is at time 0. What has no capacity or bandwidth has no limit.
// Without hubs, all nodes are on one that has the platform's latency.
func NewCluster(platform sched.Platform) (*Cluster, error) {
	if err := platform.Check(); err != nil {
		return nil, err
	}
	c, nodes, first := &Cluster{switchDelay: platform.SwitchDelay}, platform.Nodes, 0
	for i := 0; platform.Nodes == nil && i < len(platform.Processors); i++ {
		nodes = append(nodes, sched.Node{Name: platform.Processors[i].Name, Processors: 1})
	}
	c.capacity = make([]float64, 3*len(nodes))
	for i, node := range nodes {
		processor, load := platform.Processors[first], 0.0
		if len(node.Load) > 0 && node.Load[0].From == 0 {
			load = node.Load[0].Share
		}
		n := Node{cmp.Or(node.Name, fmt.Sprint("n", i)), node.Processors, cmp.Or(processor.Speed, 1) * (1 - load), load, node.Hub, node.Latency}
		c.Nodes, first = append(c.Nodes, n), first+node.Processors
		c.capacity[i], c.capacity[len(nodes)+i], c.capacity[2*len(nodes)+i] = float64(n.CPUs)*n.Speed, unlimitedIfZero(processor.Bandwidth), unlimitedIfZero(processor.Bandwidth)
	}
	if platform.Hubs == nil {
		platform.Hubs = []sched.Hub{{}}
	}
	return c, c.findRoutes(platform)
}

// findRoutes takes the given route between two hubs, and otherwise the one of least latency and then of fewest lines.
func (c *Cluster) findRoutes(platform sched.Platform) error {
	c.hubs = len(platform.Hubs)
	firstHub, lineOf := len(c.capacity), map[[2]int]int{}
	for _, hub := range platform.Hubs {
		c.capacity = append(c.capacity, unlimitedIfZero(hub.Capacity)*(1-hub.Load))
	}
	for i, line := range platform.Lines {
		lineOf[[2]int{line.From, line.To}], lineOf[[2]int{line.To, line.From}] = i, i
		c.capacity = append(c.capacity, unlimitedIfZero(line.Capacity)*(1-line.Load))
	}
	along := func(hubs []int) route {
		r := route{latency: platform.Latency, narrowest: math.Inf(1)}
		for i, hub := range hubs {
			r.resources, r.latency = append(r.resources, int32(firstHub+hub)), r.latency+platform.Hubs[hub].Latency
			if i > 0 {
				line := lineOf[[2]int{hubs[i-1], hub}]
				r.resources, r.latency = append(r.resources, int32(firstHub+c.hubs+line)), r.latency+platform.Lines[line].Latency
			}
		}
		r.resources = slices.DeleteFunc(r.resources, func(resource int32) bool { return math.IsInf(c.capacity[resource], 1) })
		for _, resource := range r.resources {
			r.narrowest = min(r.narrowest, c.capacity[resource])
		}
		return r
	}
	c.routes = make([]route, c.hubs*c.hubs)
	for from := range c.hubs {
		for to, hubs := range shortestPaths(platform, from) {
			if hubs == nil {
				return fmt.Errorf("no lines lead from the hub %q to %q", platform.Hubs[from].Name, platform.Hubs[to].Name)
			}
			c.routes[from*c.hubs+to] = along(hubs)
		}
	}
	for _, hubs := range platform.Routes {
		from, to := hubs[0], hubs[len(hubs)-1]
		c.routes[from*c.hubs+to], c.routes[to*c.hubs+from] = along(hubs), along(hubs)
	}
	return nil
}

func shortestPaths(platform sched.Platform, from int) [][]int {
	paths, latency := make([][]int, len(platform.Hubs)), make([]float64, len(platform.Hubs))
	paths[from] = []int{from}
	for isShorter := true; isShorter; {
		isShorter = false
		for _, line := range platform.Lines {
			for _, ends := range [...][2]int{{line.From, line.To}, {line.To, line.From}} {
				a, b := ends[0], ends[1]
				next := latency[a] + line.Latency + platform.Hubs[b].Latency
				if paths[a] != nil && (paths[b] == nil || cmp.Or(cmp.Compare(next, latency[b]), len(paths[a])+1-len(paths[b])) < 0) {
					paths[b], latency[b], isShorter = append(slices.Clone(paths[a]), b), next, true
				}
			}
		}
	}
	return paths
}

// between returns the route from one node to another, with the latency and the least capacity of the whole way.
func (c *Cluster) between(from, to int32) (r *route, latency, narrowest float64) {
	a, b := &c.Nodes[from], &c.Nodes[to]
	r = &c.routes[a.hub*c.hubs+b.hub]
	narrowest = r.narrowest
	if out := c.capacity[c.outOf(from)]; out < narrowest {
		narrowest = out
	}
	if in := c.capacity[c.into(to)]; in < narrowest {
		narrowest = in
	}
	return r, a.latency + r.latency + b.latency, narrowest
}
