package placement

import (
	"math/bits"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// network is a cluster's lines and hubs in a replay. Each passes one message after another.
type network struct {
	*Cluster
	busyUntil []float64 // by resource
}

func newNetwork(cluster *Cluster) *network {
	return &network{Cluster: cluster, busyUntil: make([]float64, len(cluster.capacity))}
}

// send returns when a message arrives. It streams through all resources on its way at once, so the slowest counts.
func (n *network) send(from, to int32, bytes, now float64) float64 {
	route, latency, _ := n.between(from, to)
	passed := max(n.pass(n.lineOutOf(from), bytes, now), n.pass(n.lineInto(to), bytes, now))
	for _, resource := range route.resources {
		passed = max(passed, n.pass(resource, bytes, now))
	}
	return passed + latency
}

// pass queues some bytes at a resource, and returns when they are through.
func (n *network) pass(resource int, bytes, now float64) float64 {
	if bytes == 0 {
		return now
	}
	n.busyUntil[resource] = max(now, n.busyUntil[resource]) + bytes/n.capacity[resource]
	return n.busyUntil[resource]
}

// messageSizes says what the edges of a program's graph cost on the network.
type messageSizes struct {
	// bytes is what each edge between two ranks carries.
	bytes map[rankPair]float64
	// collectiveLatency is that of a tree over the program's nodes, in which each level takes the longest latency.
	collectiveLatency float64
}

// rankPair is the ends of an edge. The meeting point of a collective is graph.NoProcessor.
type rankPair struct {
	from, to int32
}

// messageSizesOf spreads the traffic of two ranks evenly over their edges, since a graph need not say which edge is which
// message. Without such edges it went through collectives, and what leaves the node is spread over the edges into those.
func (c *Cluster) messageSizesOf(g *taskgraph.Graph, traffic []trace.Traffic, nodes Placement) messageSizes {
	edgeCounts := countEdges(g)
	bytes := map[rankPair]float64{}
	longestLatency := 0.0
	for _, t := range traffic {
		pair := rankPair{from: int32(t.From), to: int32(t.To)}
		isCollective := edgeCounts[pair] == 0
		if isCollective {
			pair.to = graph.NoProcessor
		}
		leavesNode := nodes[t.From] != nodes[t.To]
		if edgeCounts[pair] == 0 || isCollective && !leavesNode {
			continue
		}

		bytes[pair] += t.Bytes / float64(edgeCounts[pair])
		if leavesNode {
			_, latency, _ := c.between(nodes[t.From], nodes[t.To])
			longestLatency = max(longestLatency, latency)
		}
	}

	usedNodes := len(slices.Compact(slices.Sorted(slices.Values(nodes))))
	levels := bits.Len(uint(usedNodes - 1))
	return messageSizes{bytes: bytes, collectiveLatency: longestLatency * float64(levels)}
}

// countEdges counts those between different ranks.
func countEdges(g *taskgraph.Graph) map[rankPair]int {
	edges := graph.Of(g).Edges
	counts := map[rankPair]int{}
	for task := range g.Tasks() {
		for _, from := range edges.From[edges.End[task-1]:edges.End[task]] {
			pair := rankPair{from: edges.Processor[from], to: edges.Processor[task]}
			if pair.from != pair.to {
				counts[pair]++
			}
		}
	}
	return counts
}
