package transform

import (
	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
)

// EvenOut changes the times so that every processor that runs one of the Functions has the same time in it.
//
// An imbalance may move about, and then the totals do not show it. So if all run the function equally often, each round
// is evened out: 8, 1 beside 2, 7 become 5, 4 on both. Otherwise each one's total is scaled to the mean.
func (l *Loads) EvenOut(slot int, times []float64) {
	f := &l.Functions[slot]
	if f.isRunEquallyOften() {
		l.evenOutEachRound(slot, times)
		return
	}
	l.forEachEntry(func(s, p int, entry uint32) {
		if s == slot {
			times[entry] *= f.Mean / f.Time[p]
		}
	})
}

func (f *Load) isRunEquallyOften() bool {
	for p, rounds := range f.rounds {
		if f.Time[p] > 0 && rounds != f.rounds[f.Heaviest] {
			return false
		}
	}
	return true
}

func (l *Loads) evenOutEachRound(slot int, times []float64) {
	f := &l.Functions[slot]
	sums := make([]float64, f.rounds[f.Heaviest])
	l.forEachRound(slot, func(round int32, entries []uint32) {
		for _, entry := range entries {
			sums[round] += times[entry]
		}
	})

	// Within a task, the function's lines and call paths keep their shares.
	l.forEachRound(slot, func(round int32, entries []uint32) {
		mean := sums[round] / float64(f.Runners)
		own := 0.0
		for _, entry := range entries {
			own += times[entry]
		}
		if own == 0 {
			times[entries[0]] = mean
			return
		}
		for _, entry := range entries {
			times[entry] = mean * (times[entry] / own)
		}
	})
}

// forEachRound visits the entries that a function has in each task, with the number of that task among its processor's.
func (l *Loads) forEachRound(slot int, visit func(round int32, entries []uint32)) {
	f := &l.Functions[slot]
	work := graph.Of(l.graph).Work
	rounds := make([]int32, len(f.Time)) // by processor
	var entries []uint32
	for task, p := range graph.Of(l.graph).Edges.Processor {
		if p == graph.NoProcessor || f.Time[p] == 0 {
			continue
		}
		entries = entries[:0]
		for entry, end := work.Entries(int32(task)); entry < end; entry++ {
			if int(l.slotOf[work.Key[entry]]) == slot {
				entries = append(entries, entry)
			}
		}
		if len(entries) > 0 {
			visit(rounds[p], entries)
			rounds[p]++
		}
	}
}

// Relieve changes the times so that one processor comes down to the mean in each function where it is above.
// What comes off goes to those below the mean, in proportion to how far below they are.
func (l *Loads) Relieve(processor int, times []float64) {
	madeUp := make([]float64, len(l.Functions)) // the share of each function's deficit
	for slot, f := range l.Functions {
		deficit := 0.0
		for _, time := range f.Time {
			if time > 0 {
				deficit += max(0, f.Mean-time)
			}
		}
		madeUp[slot] = numeric.Ratio(max(0, f.Time[processor]-f.Mean), deficit)
	}

	l.forEachEntry(func(slot, p int, entry uint32) {
		switch f := &l.Functions[slot]; {
		case madeUp[slot] == 0:
		case p == processor:
			times[entry] *= f.Mean / f.Time[p]
		default:
			times[entry] *= 1 + madeUp[slot]*max(0, f.Mean-f.Time[p])/f.Time[p]
		}
	})
}
