package sched

import (
	"slices"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/taskgraph"
)

// replay returns the slots of a workload that keeps this schedule's processors and order, under the platform's load.
func (s *Schedule) replay(w *taskgraph.Workload, platform Platform, order []int) []Slot {
	placement := s.placement(platform, order)
	timed := s.timed(w, platform, placement)
	machine := loadedNodes{
		jobs:   timed.Jobs,
		slots:  s.Slots,
		nodes:  nodesOf(platform, len(platform.Processors)),
		nodeOf: platform.nodeOf(),
	}
	system := queueing.NewSystem(len(s.Slots), s.edgesInOrder(timed, placement))
	table := system.NewSimulatorOn(machine).Run(nil)

	slots := slices.Clone(s.Slots)
	for job := range slots {
		slots[job].Start = table.Start[job]
		slots[job].Finish = table.Finish[job]
	}
	return slots
}

// edgesInOrder returns a workload's own edges, and those that keep the order of this schedule's placement.
func (s *Schedule) edgesInOrder(timed *taskgraph.Workload, placement taskgraph.Placement) []queueing.Edge {
	var edges []queueing.Edge
	for _, dependency := range timed.Dependencies {
		edges = append(edges, queueing.Edge{From: int32(dependency.From), To: int32(dependency.To), Delay: s.delayOf(dependency)})
	}

	before := queueing.DirectlyBefore(placement, len(s.Slots))
	for job := range s.Slots {
		for _, other := range before.Of(job) {
			edges = append(edges, queueing.Edge{From: other, To: int32(job)})
		}
	}
	return edges
}

// loadedNodes is a queueing.Machine on which other programs take a share that changes with time.
type loadedNodes struct {
	jobs   []taskgraph.Job
	slots  []Slot
	nodes  []core.Node
	nodeOf []int // by processor
}

// Start lets a job end when the busiest of its processors has done its time.
func (m loadedNodes) Start(job int32, now float64) (finish float64, isKnown bool) {
	for _, processor := range m.slots[job].Processors {
		finish = max(finish, m.nodes[m.nodeOf[processor]].After(now, m.jobs[job].Time()))
	}
	return finish, true
}

// Send adds nothing to an edge's delay, since load does not slow the network.
func (m loadedNodes) Send(_ queueing.Edge, now float64) float64 { return now }

// retime replays a schedule of a workload that has been found sound.
func (s *Schedule) retime(w *taskgraph.Workload, platform Platform) {
	order, _ := s.order(w)
	s.Slots = s.replay(w, platform, order)
	s.Makespan = 0
	for _, slot := range s.Slots {
		s.Makespan = max(s.Makespan, slot.Finish)
	}
}
