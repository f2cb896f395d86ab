package placement

import (
	"cmp"
	"fmt"
	"math"

	"github.com/pathtune/pathtune/sched"
)

// Cluster is a platform as resources that ranks and their messages share.
//
// The resources are numbered in five blocks: each node's CPUs, its line outwards, its line inwards, the hubs, and the
// lines between hubs.
type Cluster struct {
	Nodes []Node
	// capacity has, by resource, the work or the bytes that it manages in a unit of time. It may be infinite.
	capacity []float64
	hubs     int
	routes   []route // by pair of hubs
	// switchDelay is how long a message waits for each rank that is ahead of its receiver on a CPU.
	switchDelay float64
}

// Node is one machine of a Cluster.
type Node struct {
	Name string
	CPUs int
	// Speed is that of one CPU, less the background load.
	Speed float64

	backgroundLoad float64
	hub            int
	latency        float64 // of its line to the hub
}

// NewCluster takes each node's load as it is at time 0. What has no capacity or bandwidth has no limit.
// Without hubs, all nodes are on one that has the platform's latency.
func NewCluster(platform sched.Platform) (*Cluster, error) {
	if err := platform.Check(); err != nil {
		return nil, err
	}
	if platform.Nodes == nil {
		for _, processor := range platform.Processors {
			platform.Nodes = append(platform.Nodes, sched.Node{Name: processor.Name, Processors: 1})
		}
	}
	if platform.Hubs == nil {
		platform.Hubs = []sched.Hub{{}}
	}

	c := &Cluster{hubs: len(platform.Hubs), switchDelay: platform.SwitchDelay}
	c.addNodes(platform)
	for _, hub := range platform.Hubs {
		c.capacity = append(c.capacity, unlimitedIfZero(hub.Capacity)*(1-hub.Load))
	}
	for _, line := range platform.Lines {
		c.capacity = append(c.capacity, unlimitedIfZero(line.Capacity)*(1-line.Load))
	}
	return c, c.findRoutes(platform)
}

// addNodes takes a node's speed and bandwidth from its first processor.
func (c *Cluster) addNodes(platform sched.Platform) {
	var bandwidths []float64
	firstProcessor := 0
	for i, given := range platform.Nodes {
		processor := platform.Processors[firstProcessor]
		firstProcessor += given.Processors

		load := 0.0
		if len(given.Load) > 0 && given.Load[0].From == 0 {
			load = given.Load[0].Share
		}
		node := Node{
			Name:           cmp.Or(given.Name, fmt.Sprint("n", i)),
			CPUs:           given.Processors,
			Speed:          cmp.Or(processor.Speed, 1) * (1 - load),
			backgroundLoad: load,
			hub:            given.Hub,
			latency:        given.Latency,
		}
		c.Nodes = append(c.Nodes, node)
		c.capacity = append(c.capacity, float64(node.CPUs)*node.Speed)
		bandwidths = append(bandwidths, unlimitedIfZero(processor.Bandwidth))
	}
	c.capacity = append(c.capacity, bandwidths...) // outwards
	c.capacity = append(c.capacity, bandwidths...) // inwards
}

func unlimitedIfZero(capacity float64) float64 { return cmp.Or(capacity, math.Inf(1)) }

// These return the numbers of resources.
func (c *Cluster) cpusOf(node int32) int    { return int(node) }
func (c *Cluster) lineOutOf(node int32) int { return len(c.Nodes) + int(node) }
func (c *Cluster) lineInto(node int32) int  { return 2*len(c.Nodes) + int(node) }
func (c *Cluster) hub(index int) int        { return 3*len(c.Nodes) + index }
func (c *Cluster) hubLine(index int) int    { return c.hub(c.hubs) + index }

// speedOfEach returns how fast each of so many busy ranks runs on the node.
func (n *Node) speedOfEach(ranks int) float64 {
	return n.Speed * min(1, float64(n.CPUs)/float64(ranks))
}

// nodesByFalling returns all nodes by a value, the greatest first, and otherwise in the platform's order.
func (c *Cluster) nodesByFalling(valueOf func(node int32) float64) []int32 {
	values := make([]float64, len(c.Nodes))
	for node := range values {
		values[node] = valueOf(int32(node))
	}
	return byFalling(values)
}
