package sched

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// MaxProcessors is the size of the largest platform.
const MaxProcessors = 1 << 16

// Platform is a set of processors, each linked to every other, with no contention.
//
// A task takes its time / Speed, unless it has a time for each processor. An edge between two processors takes
// Latency + size / the lower of their Bandwidths. Its size is its bytes if it has any and the platform gives a bandwidth,
// and otherwise its delay.
type Platform struct {
	Processors []Processor
	Latency    float64
	// Nodes, if not nil, divides all Processors in their order.
	Nodes []Node

	// The rest is only for placing the ranks of MPI programs. A route lists the Hubs from one to another, for both ways;
	// between others it is that of least latency. SwitchDelay is what a message waits for each other rank that shares a CPU.
	Hubs        []Hub
	Lines       []Line
	Routes      [][]int
	SwitchDelay float64
}

// Node is a server of equal processors. An edge within it costs nothing, which only anticipated makes use of.
type Node struct {
	Name       string
	Processors int
	// Its own line leads to Hub, and has Latency and its processors' Bandwidth.
	Hub     int
	Latency float64
	// Load is in order of time. Before the first there is none.
	Load []Load
}

// Load is the Share of a node, below 1, that others take From some time on. A task there runs at what is left.
type Load struct{ From, Share float64 }

// Processor is one of a Platform. A Speed or Bandwidth of 0 is not given, and counts as 1. A Bandwidth may be infinite.
type Processor struct {
	Name      string
	Speed     float64
	Bandwidth float64
}

// Uniform returns a platform of equal processors, named p0 and up.
func Uniform(processors int) Platform {
	platform := Platform{Processors: make([]Processor, processors)}
	for i := range platform.Processors {
		platform.Processors[i].Name = fmt.Sprint("p", i)
	}
	return platform
}

// Cluster returns one of the Grid'5000 clusters of Hunold and Lepping: chti or grelon. Speeds are in flop a second,
// and communication is free, as in their paper.
func Cluster(name string) (platform Platform, isKnown bool) {
	var speed float64
	switch strings.ToLower(name) {
	case "chti", "chiti":
		platform, speed = Uniform(20), 4.3e9
	case "grelon":
		platform, speed = Uniform(120), 3.1e9
	}
	for i := range platform.Processors {
		platform.Processors[i].Speed, platform.Processors[i].Bandwidth = speed, math.Inf(1)
	}
	return platform, speed > 0
}

// nodeOf returns the index of each processor's node, or nil if there are none.
func (p Platform) nodeOf() (nodes []int) {
	for i, node := range p.Nodes {
		nodes = append(nodes, slices.Repeat([]int{i}, node.Processors)...)
	}
	return nodes
}

func (p Platform) checkNodes() error {
	first := 0
	for i, node := range p.Nodes {
		if node.Processors < 1 || node.Processors > len(p.Processors)-first {
			return fmt.Errorf("node %d needs at least one of the platform's processors", i)
		}
		own := p.Processors[first : first+node.Processors]
		if slices.ContainsFunc(own, func(other Processor) bool { return other.Speed != own[0].Speed || other.Bandwidth != own[0].Bandwidth }) {
			return fmt.Errorf("the processors of node %d must be equal", i)
		}
		for j, load := range node.Load {
			if !(load.Share >= 0 && load.Share < 1 && load.From >= 0) || j > 0 && load.From <= node.Load[j-1].From {
				return fmt.Errorf("the load of node %d needs shares from 0 to below 1, at times from 0 in rising order", i)
			}
		}
		first += node.Processors
	}
	if p.Nodes != nil && first != len(p.Processors) {
		return errors.New("the nodes must have all of the platform's processors")
	}
	return nil
}

func (p Platform) hasBandwidth() bool {
	return slices.ContainsFunc(p.Processors, func(processor Processor) bool { return processor.Bandwidth > 0 })
}

// Check reports what is out of range or does not fit together.
func (p Platform) Check() error {
	if len(p.Processors) < 1 || len(p.Processors) > MaxProcessors {
		return fmt.Errorf("a platform has from 1 to %d processors, and not %d", MaxProcessors, len(p.Processors))
	}
	if !isAmount(p.Latency) {
		return errors.New("the latency must be 0 or more")
	}
	seen := map[string]bool{}
	for i, processor := range p.Processors {
		if !isAmount(processor.Speed) || !(processor.Bandwidth >= 0) {
			return fmt.Errorf("processor %d needs a speed and a bandwidth above 0", i)
		}
		if seen[processor.Name] || processor.Name == "" {
			return fmt.Errorf("processor %d needs a name of its own, and %q is not one", i, processor.Name)
		}
		seen[processor.Name] = true
	}
	return cmp.Or(p.checkNodes(), p.checkNetwork())
}
