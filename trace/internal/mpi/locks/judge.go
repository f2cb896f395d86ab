package locks

import (
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
)

// verdict says how a replay through queues treats a lock.
type verdict uint8

const (
	notJudged verdict = iota
	beingJudged
	ignored         // nobody waits for it
	inRecordedOrder // a thread follows the holder that it met in the record
	byArrival
)

// judge first judges the locks that are taken under this one. No section that takes from a pool can then wait for ever:
// it waits only for pools that were judged before its own.
func (p *process) judge(l *lock) {
	if l.verdict != notJudged {
		return
	}
	held := l.ticks()
	heldMerged := p.ticksOfMerged(l)
	switch {
	case l.handsOnTurn:
		l.verdict = inRecordedOrder
	case l.threads <= l.size && len(p.plan.Uses) == 0, !p.plan.IsNoteworthy(held + heldMerged):
		l.verdict = ignored
	case heldMerged > held:
		l.verdict = ignored
	default:
		l.verdict = beingJudged
		l.verdict = p.judgeSections(l)
	}
	if !l.handsOnTurn && l.threads > l.size && p.plan.IsNoteworthy(heldMerged) {
		p.plan.QuickLocks = append(p.plan.QuickLocks, dealing.QuickLock{Name: p.nameOf(l), Turns: l.turns(), Ticks: held + heldMerged})
	}
}

// judgeSections leaves out those that may wait for another thread. If they matter, the whole lock keeps its order.
func (p *process) judgeSections(l *lock) verdict {
	var ticksLeftOut int64
	for i := range l.sections {
		s := &l.sections[i]
		s.isLeftOut = p.mayBlock(s) || p.hasMergedWaits(s)
		if s.isLeftOut {
			ticksLeftOut += s.ticks()
		}
	}
	if p.plan.IsNoteworthy(ticksLeftOut) {
		return inRecordedOrder
	}
	return byArrival
}

func (p *process) mayBlock(s *section) bool {
	for _, inner := range s.inner {
		p.judge(inner)
		if inner.verdict == beingJudged || inner.verdict == inRecordedOrder {
			return true
		}
	}
	return p.waits.anyBetween(s.thread, s.takenAt, s.released)
}

// hasMergedWaits reports whether the acquisition may have lasted for the waits of a whole block. The time of that call counts
// as part of the section, and so it would keep the others out. Such a call delays its release, which leaves the section empty.
func (p *process) hasMergedWaits(s *section) bool {
	return s.waited() > 0 && s.ticks() == 0 && s.merged > 0
}

func (l *lock) ticks() (sum int64) {
	for i := range l.sections {
		sum += l.sections[i].ticks()
	}
	return sum
}

func (l *lock) turns() (count int64) {
	for i := range l.sections {
		count += 1 + int64(l.sections[i].merged)
	}
	return count
}

// timeOfNoting is the recorder's own part of a section that it notes, in seconds. Empty ones were measured at 0.12 µs.
const timeOfNoting = 0.15e-6

// ticksOfMerged estimates how long the sections took that were only counted, by the median of those that stand for them.
func (p *process) ticksOfMerged(l *lock) int64 {
	var samples []int64
	for i := range l.sections {
		if s := &l.sections[i]; s.merged > 0 && !p.hasMergedWaits(s) {
			samples = append(samples, s.ticks())
		}
	}
	if len(samples) == 0 {
		return 0
	}
	slices.Sort(samples)
	each := float64(samples[len(samples)/2]) - timeOfNoting/p.run.Catalog.Clock.Seconds(1)
	return int64(min(max(each, 0)*float64(l.turns()-int64(len(l.sections))), float64(p.run.Length())))
}
