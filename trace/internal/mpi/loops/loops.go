package loops

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// crewName is not that of the team's crew for tasks: a thread that idles in a barrier may run those, but no other thread's code.
const crewName = "OpenMP loops"

// Find adds the rounds of all ranks to the plan, if they are noteworthy together.
func Find(run *timeline.Run, plan *dealing.Plan) {
	roundsByRank := make([][]*round, len(run.Ranks()))
	var ticks int64
	for i, rank := range run.Ranks() {
		for _, r := range roundsOf(rank.WithFurther()) {
			if !r.keepsOrder() {
				roundsByRank[i] = append(roundsByRank[i], r)
				ticks += r.ticks()
			}
		}
	}
	if !plan.IsNoteworthy(ticks) {
		return
	}

	for i, rounds := range roundsByRank {
		if len(rounds) == 0 {
			continue
		}
		for _, r := range rounds {
			plan.AddRound(r.inTermsOf(plan))
			r.count()
		}
		threads := run.Threads[i].WithFurther()
		freeNestedTeams(plan, threads)
		keepOrderedSections(plan, threads)
	}
}

// keepsOrder reports whether dealing the round anew would change nothing. That holds for most single blocks, such as those
// that only create tasks.
func (r *round) keepsOrder() bool {
	standsAlone := r.members[0].asks[0].Follows == 0 && r.next == nil
	return r.deal() == otf2.SingleBlock && standsAlone && r.isFirstSettled()
}

func (r *round) inTermsOf(plan *dealing.Plan) dealing.Round {
	stated := dealing.Round{Opens: r.opens(), RunsOn: r.runsOn()}
	var threads []int32
	for _, m := range r.members {
		threads = append(threads, m.thread.Index)
		stated.Stints = append(stated.Stints, dealing.Span{Begin: m.point(0), End: m.point(len(m.asks) - 1)})
	}
	stated.Crew = plan.Crew(queueing.Threads, crewName, threads)

	jobs := r.jobsByOffset()
	if r.deal() == otf2.DynamicChunk && showRanges(jobs) {
		stated.Preferred = rangesOf(jobs)
		jobs = inOrderOfStealing(jobs)
	}
	for _, j := range jobs {
		stated.Jobs = append(stated.Jobs, j.Span)
	}
	return stated
}

// count notes what the warnings say of the round.
func (r *round) count() {
	if r.deal() == otf2.GuidedChunk {
		r.members[0].thread.Counts.GuidedLoops++
	}
	for _, m := range r.members {
		for _, ask := range m.asks {
			if ask.Chunks > 1 {
				m.thread.Counts.MergedPieces += int(ask.Chunks)
				m.thread.Counts.Blocks++
			}
		}
	}
}
