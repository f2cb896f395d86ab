package sched

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// standIn is a platform that more algorithms can take than the real one.
type standIn struct {
	Platform
	// firstProcessor is the number that its first processor has on the real platform.
	firstProcessor int
}

// onSimplerPlatforms lets the algorithms compete that know no load, or no unequal nodes. Each schedules on a platform
// that it can take, and its order is then replayed on the real one.
func onSimplerPlatforms(ctx context.Context, w *taskgraph.Workload, platform Platform, options Options, best *Schedule) *Schedule {
	for _, simpler := range standInsFor(w, platform, best.Makespan) {
		if best.Optimal || ctx.Err() != nil {
			break
		}
		s, err := scheduleGraph(ctx, w, simpler.Platform, options)
		if err != nil || s.Layers != nil { // the layered algorithms have had their turn
			continue
		}

		s.shiftProcessors(simpler.firstProcessor)
		s.retime(w, platform)
		s.LowerBound = min(best.LowerBound, s.Makespan)
		s.Optimal = s.Makespan <= best.LowerBound*(1+loadRounding)

		// The result may be unsound, since a task may span nodes that are equal only on average.
		if s.Makespan < best.Makespan*(1-loadRounding) && Validate(w, platform, s) == nil {
			best = s
		}
	}
	return best
}

// standInsFor takes the time over which a changing load is averaged.
func standInsFor(w *taskgraph.Workload, platform Platform, horizon float64) []standIn {
	var standIns []standIn
	mean := platform.unloaded(func(loads []Load) float64 { return takenByOthers(loads, Slot{Finish: horizon}) / horizon })
	if platform.hasLoad() {
		standIns = append(standIns, standIn{Platform: mean})
	}

	// The algorithms for tasks on several processors need those to be equally fast.
	mayBeWide := func(job taskgraph.Job) bool { return job.Scaling != nil || job.Cores > 1 }
	if !slices.ContainsFunc(w.Jobs, mayBeWide) || hasEqualSpeeds(mean) {
		return standIns
	}
	if platform.hasLoad() && hasEqualSpeeds(platform) {
		standIns = append(standIns, standIn{Platform: platform.unloaded(func([]Load) float64 { return 0 })})
	}

	first, count := strongestNode(mean)
	needsOtherNodes := func(job taskgraph.Job) bool { return job.Durations != nil || job.Scaling == nil && job.Cores > count }
	if !slices.ContainsFunc(w.Jobs, needsOtherNodes) {
		node := Platform{Processors: mean.Processors[first : first+count], Latency: platform.Latency}
		standIns = append(standIns, standIn{Platform: node, firstProcessor: first})
	}
	return standIns
}

func (s *Schedule) shiftProcessors(by int) {
	for i, slot := range s.Slots {
		s.Slots[i].Processors = slices.Clone(slot.Processors)
		for j := range slot.Processors {
			s.Slots[i].Processors[j] += by
		}
	}
}

func hasEqualSpeeds(p Platform) bool {
	differs := func(other Processor) bool { return cmp.Or(other.Speed, 1) != cmp.Or(p.Processors[0].Speed, 1) }
	return !slices.ContainsFunc(p.Processors, differs)
}

// strongestNode returns the processors of the node that has the most speed in all.
func strongestNode(p Platform) (first, count int) {
	at := 0
	most := 0.0
	for _, node := range p.Nodes {
		if capacity := float64(node.Processors) * cmp.Or(p.Processors[at].Speed, 1); capacity > most {
			first, count = at, node.Processors
			most = capacity
		}
		at += node.Processors
	}
	return first, count
}
