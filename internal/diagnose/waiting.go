package diagnose

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
)

// LateProcessor is a processor that others wait for.
type LateProcessor struct {
	Name          string
	Code, Waiting float64
	Gain          float64
}

// lateProcessors returns those that cause most waiting, in that order.
func (s *spread) lateProcessors() []LateProcessor {
	waiting := s.waitingCaused()
	var late []LateProcessor
	for _, p := range numeric.Largest(len(waiting), lateProcessors, func(p int) float64 { return waiting[p] }) {
		late = append(late, LateProcessor{
			Name:    s.graph.Processors()[p],
			Code:    s.loads.Code[p],
			Waiting: waiting[p],
			Gain:    s.gainFrom(func(times []float64) { s.loads.Relieve(p, times) }),
		})
	}
	return late
}

// waitingCaused blames each wait on the processor that ended it, if that was within the phase.
func (a *analysis) waitingCaused() []float64 {
	finish := a.finishTimes()
	caused := make([]float64, len(a.graph.Processors()))
	freeSince := make([]float64, len(a.graph.Processors()))
	blamedFor := slices.Clone(a.edges.Processor) // by task
	for task := int32(1); task < a.edges.Sink(); task++ {
		edge, start := graph.LatestEdge(a.edges, a.work, finish, task)
		culprit := blamedFor[a.edges.From[edge]]
		p := a.edges.Processor[task]
		if p == graph.NoProcessor { // such as a barrier, which passes the blame on
			blamedFor[task] = culprit
			continue
		}

		if culprit != graph.NoProcessor && culprit != p {
			caused[culprit] += start - freeSince[p]
		}
		if a.isMostlyOutsidePhase(task) {
			blamedFor[task] = graph.NoProcessor
		}
		freeSince[p] = finish[task]
	}
	return caused
}

func (a *analysis) isMostlyOutsidePhase(task int32) bool {
	excess := 0.0
	for entry := a.work.End[task-1]; entry < a.work.End[task]; entry++ {
		if isOutsidePhase(a.graph.Calls().FunctionAt(a.work.Key[entry].Site())) {
			excess += a.work.Time[entry]
		} else {
			excess -= a.work.Time[entry]
		}
	}
	return excess > 0
}
