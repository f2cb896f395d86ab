package sched

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// ChangingLoad names the fixed time that a task of a placed workload loses to a load that changes.
// A steady load is part of its processor's speed.
const ChangingLoad = "(changing load)"

func (p Platform) hasLoad() bool {
	return slices.ContainsFunc(p.Nodes, func(n Node) bool { return slices.ContainsFunc(n.Load, func(l Load) bool { return l.Share > 0 }) })
}

// unloaded returns the platform with some share off each node's speed in place of its load.
func (p Platform) unloaded(shareOf func(loads []Load) float64) Platform {
	p.Processors, p.Nodes = slices.Clone(p.Processors), slices.Clone(p.Nodes)
	for i, node := range p.nodeOf() {
		if share := shareOf(p.Nodes[node].Load); share > 0 {
			p.Processors[i].Speed = cmp.Or(p.Processors[i].Speed, 1) * (1 - share)
		}
	}
	for i := range p.Nodes {
		p.Nodes[i].Load = nil
	}
	return p
}

// steadyShare is the load that is always there.
func steadyShare(loads []Load) float64 {
	if len(loads) == 0 || loads[0].From > 0 {
		return 0
	}
	return slices.MinFunc(loads, func(a, b Load) int { return cmp.Compare(a.Share, b.Share) }).Share
}

// replay returns the slots of a workload that keeps this schedule's processors and order, under the platform's load.
func (s *Schedule) replay(w *taskgraph.Workload, platform Platform, order []int) []Slot {
	placement := s.placement(platform, order)
	timed, slots := s.timed(w, platform, placement), slices.Clone(s.Slots)
	edges := slices.Clone(timed.Dependencies)
	for _, wait := range placement.Waits {
		edges = append(edges, taskgraph.Dependency{From: wait.From, To: wait.To})
	}
	into, free := make([][]taskgraph.Dependency, len(slots)), make([]float64, len(platform.Processors))
	for _, d := range edges {
		into[d.To] = append(into[d.To], d)
	}
	nodes, nodeOf := nodesOf(platform, len(free)), platform.nodeOf()
	for _, job := range order {
		slot := &slots[job]
		slot.Start, slot.Finish = free[slot.Processors[0]], 0
		for _, d := range into[job] {
			if slots[d.From].Processors[0] == slot.Processors[0] {
				d.Delay = 0
			}
			slot.Start = max(slot.Start, slots[d.From].Finish+d.Delay)
		}
		for _, p := range slot.Processors {
			slot.Finish = max(slot.Finish, nodes[nodeOf[p]].After(slot.Start, timed.Jobs[job].Time()))
		}
		free[slot.Processors[0]] = slot.Finish
	}
	return slots
}

// addLoad makes each job as long as its slot.
func addLoad(timed *taskgraph.Workload, slots []Slot, platform Platform) {
	nodeOf := platform.nodeOf()
	for i, slot := range slots {
		job := &timed.Jobs[i]
		if lost := slot.Finish - slot.Start - job.Time(); lost > 1e-9*slot.Finish {
			if slices.ContainsFunc(slot.Processors, func(p int) bool { return !isSteady(platform.Nodes[nodeOf[p]].Load) }) {
				site := timed.Calls.SiteOf(taskgraph.Function{Name: ChangingLoad, Kind: taskgraph.Overhead, Role: graph.ChangingLoad})
				job.Work = append(slices.Clip(job.Work), taskgraph.Work{Site: site, Time: lost})
			} else { // a time for each processor, or a busier one among several
				*job = scaled(*job, 1+lost/job.Time())
			}
		}
	}
}

func isSteady(loads []Load) bool {
	share := steadyShare(loads)
	return !slices.ContainsFunc(loads, func(l Load) bool { return l.Share != share })
}

func withoutLoad(w *taskgraph.Workload) *taskgraph.Workload {
	if !slices.ContainsFunc(w.Calls.Functions, func(f taskgraph.Function) bool { return f.Name == ChangingLoad }) {
		return w
	}
	w = w.WithJobs(slices.Clone(w.Jobs))
	for i, job := range w.Jobs {
		w.Jobs[i].Work = slices.DeleteFunc(slices.Clone(job.Work), func(work taskgraph.Work) bool { return w.Calls.FunctionAt(work.Site).Name == ChangingLoad })
	}
	return w
}

// onSimplerPlatforms lets the algorithms compete that know no load, or no unequal nodes. Each schedules on a platform
// that it can take, and its order is then replayed on the real one.
func onSimplerPlatforms(ctx context.Context, w *taskgraph.Workload, platform Platform, options Options, best *Schedule) *Schedule {
	try := func(simpler Platform, firstProcessor int) {
		if best.Optimal || ctx.Err() != nil {
			return
		}
		s, err := withEdges(ctx, w, simpler, options)
		if err != nil || s.Layers != nil { // which have had their turn
			return
		}
		for i, slot := range s.Slots {
			s.Slots[i].Processors = slices.Clone(slot.Processors)
			for j := range slot.Processors {
				s.Slots[i].Processors[j] += firstProcessor
			}
		}
		if s.retime(w, platform); s.Makespan < best.Makespan*(1-1e-9) {
			s.LowerBound, s.Optimal = min(best.LowerBound, s.Makespan), s.Makespan <= best.LowerBound*(1+1e-9)
			if Validate(w, platform, s) == nil { // a task may span nodes that are equal only on average
				best = s
			}
		}
	}
	horizon := Slot{Finish: best.Makespan}
	mean := platform.unloaded(func(loads []Load) float64 { return takenByOthers(loads, horizon) / horizon.Finish })
	if platform.hasLoad() {
		try(mean, 0)
	}
	if !slices.ContainsFunc(w.Jobs, func(job taskgraph.Job) bool { return job.Scaling != nil || job.Cores > 1 }) || hasEqualSpeeds(mean) {
		return best
	}
	if platform.hasLoad() && hasEqualSpeeds(platform) {
		try(platform.unloaded(func([]Load) float64 { return 0 }), 0)
	}
	first, count := strongestNode(mean)
	if !slices.ContainsFunc(w.Jobs, func(job taskgraph.Job) bool { return job.Durations != nil || job.Scaling == nil && job.Cores > count }) {
		try(Platform{Processors: mean.Processors[first : first+count], Latency: platform.Latency}, first)
	}
	return best
}

func hasEqualSpeeds(p Platform) bool {
	return !slices.ContainsFunc(p.Processors, func(other Processor) bool { return cmp.Or(other.Speed, 1) != cmp.Or(p.Processors[0].Speed, 1) })
}

func strongestNode(p Platform) (first, count int) {
	at, most := 0, 0.0
	for _, node := range p.Nodes {
		if capacity := float64(node.Processors) * cmp.Or(p.Processors[at].Speed, 1); capacity > most {
			first, count, most = at, node.Processors, capacity
		}
		at += node.Processors
	}
	return first, count
}

// retime replays a schedule of a workload that has been found sound.
func (s *Schedule) retime(w *taskgraph.Workload, platform Platform) {
	order, _ := s.order(w)
	s.Slots, s.Makespan = s.replay(w, platform, order), 0
	for _, slot := range s.Slots {
		s.Makespan = max(s.Makespan, slot.Finish)
	}
}
