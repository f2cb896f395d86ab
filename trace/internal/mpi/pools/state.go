package pools

import (
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// state adds all but the rounds to the plan, and takes out of the meetings what that has explained.
func (p *process) state() {
	for _, c := range p.channels {
		if c.stints != nil {
			p.linkJobs(c)
		} else {
			p.keepOnThreads(c)
			p.skipMergedWaits(c)
		}
		p.markKnown(slices.Concat(c.takes, c.givers()))
		if p.feedsStage(c) {
			p.plan.Stages = append(p.plan.Stages, c.takes[0].ask.Thread)
		}
		if p.wasNeverFull(c) {
			p.plan.NeverFull = append(p.plan.NeverFull, "the queue in "+p.functionOf(c.takes[0]))
		}
	}

	p.linkFutures()

	isStated := map[timeline.Lock]bool{}
	isLeftOut := map[timeline.Lock]bool{}
	for _, m := range p.mutexes {
		isInStep := p.isInStep(m)
		if isInStep {
			p.markKnown(m.sections())
		}
		if m.hasSignals() && (isInStep || len(p.channels) > 0) {
			p.linkConditions(m, isInStep)
			p.linkWakings(m)
			// In a fixed order, chance meetings at a brief mutex would tie the threads together again.
			isBrief := len(p.plan.Uses) == 0 && !p.plan.IsNoteworthy(p.ticksHeld(m))
			for _, lock := range m.locks() {
				isStated[lock] = true
				isLeftOut[lock] = isBrief
			}
		}
	}
	for _, thread := range p.threads {
		p.takeOut(&thread.Meetings, isStated, isLeftOut)
	}
}

func (p *process) ticksHeld(m *mutex) (ticks int64) {
	for _, h := range m.holds {
		ticks += max(p.run.Entry(h.release)-p.run.Exit(h.begin), 0)
	}
	return ticks
}

func (p *process) markKnown(sections []*section) {
	for _, s := range sections {
		p.run.Threads[s.ask.Thread].HasKnownConditions = true
	}
}

func (p *process) takeOut(meetings *timeline.Meetings, isStated, isLeftOut map[timeline.Lock]bool) {
	isOfLeftOut := func(use timeline.LockCall) bool { return isLeftOut[use.Lock] }
	meetings.Acquired = slices.DeleteFunc(meetings.Acquired, isOfLeftOut)
	meetings.Released = slices.DeleteFunc(meetings.Released, isOfLeftOut)
	for i := range meetings.Acquired {
		use := &meetings.Acquired[i]
		use.TakesTurn = use.TakesTurn && !isStated[use.Lock]
	}
	isOfStated := func(wait timeline.ConditionWait) bool { return isStated[wait.Mutex] }
	meetings.ConditionWaits = slices.DeleteFunc(meetings.ConditionWaits, isOfStated)
	isChannel := func(use timeline.LockCall) bool { return p.semaphores[use.Lock] }
	meetings.Lowered = slices.DeleteFunc(meetings.Lowered, isChannel)
	meetings.Posted = slices.DeleteFunc(meetings.Posted, isChannel)
}
