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
	switch strings.ToLower(name) {
	case "chti", "chiti": // the paper has the second spelling
		return withFreeCommunication(20, 4.3e9), true
	case "grelon":
		return withFreeCommunication(120, 3.1e9), true
	}
	return Platform{}, false
}

func withFreeCommunication(processors int, speed float64) Platform {
	platform := Uniform(processors)
	for i := range platform.Processors {
		platform.Processors[i].Speed = speed
		platform.Processors[i].Bandwidth = math.Inf(1)
	}
	return platform
}

// nodeOf returns the index of each processor's node, or nil if there are none.
func (p Platform) nodeOf() (nodes []int) {
	for i, node := range p.Nodes {
		nodes = append(nodes, slices.Repeat([]int{i}, node.Processors)...)
	}
	return nodes
}

// speeds returns that of each processor, with 1 where it is not given.
func (p Platform) speeds() []float64 {
	speeds := make([]float64, len(p.Processors))
	for i, processor := range p.Processors {
		speeds[i] = cmp.Or(processor.Speed, 1)
	}
	return speeds
}

// bandwidths returns that of each processor, with 1 where it is not given.
func (p Platform) bandwidths() []float64 {
	bandwidths := make([]float64, len(p.Processors))
	for i, processor := range p.Processors {
		bandwidths[i] = cmp.Or(processor.Bandwidth, 1)
	}
	return bandwidths
}

func (p Platform) hasBandwidth() bool {
	return slices.ContainsFunc(p.Processors, func(processor Processor) bool { return processor.Bandwidth > 0 })
}

// Check reports what is out of range or does not fit together.
func (p Platform) Check() error {
	if len(p.Processors) < 1 || len(p.Processors) > MaxProcessors {
		return fmt.Errorf("a platform has from 1 to %d processors, and not %d", MaxProcessors, len(p.Processors))
	}
	if !areAmounts(p.Latency) {
		return errors.New("the latency must be 0 or more")
	}
	return cmp.Or(p.checkProcessors(), p.checkNodes(), p.checkNetwork())
}

// areAmounts reports whether all are finite, and 0 or more. Here and below, comparisons are written so that NaN fails them.
func areAmounts(values ...float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return !(value >= 0) || math.IsInf(value, 1) })
}

func (p Platform) checkProcessors() error {
	isTaken := map[string]bool{}
	for i, processor := range p.Processors {
		if !areAmounts(processor.Speed) || !(processor.Bandwidth >= 0) {
			return faultyRates(i)
		}
		if isTaken[processor.Name] || processor.Name == "" {
			return fmt.Errorf("processor %d needs a name of its own, and %q is not one", i, processor.Name)
		}
		isTaken[processor.Name] = true
	}
	return nil
}

func faultyRates(processor int) error {
	return fmt.Errorf("processor %d needs a speed and a bandwidth above 0", processor)
}

func (p Platform) checkNodes() error {
	left := p.Processors
	for i, node := range p.Nodes {
		if node.Processors < 1 || node.Processors > len(left) {
			return fmt.Errorf("node %d needs at least one of the platform's processors", i)
		}
		if !areEqual(left[:node.Processors]) {
			return fmt.Errorf("the processors of node %d must be equal", i)
		}
		if !isSoundLoad(node.Load) {
			return fmt.Errorf("the load of node %d needs shares from 0 to below 1, at times from 0 in rising order", i)
		}
		left = left[node.Processors:]
	}
	if p.Nodes != nil && len(left) > 0 {
		return errors.New("the nodes must have all of the platform's processors")
	}
	return nil
}

func areEqual(processors []Processor) bool {
	first := processors[0]
	differs := func(other Processor) bool { return other.Speed != first.Speed || other.Bandwidth != first.Bandwidth }
	return !slices.ContainsFunc(processors, differs)
}

func isSoundLoad(loads []Load) bool {
	for i, load := range loads {
		isInRange := load.Share >= 0 && load.Share < 1 && load.From >= 0
		if !isInRange || i > 0 && load.From <= loads[i-1].From {
			return false
		}
	}
	return true
}
