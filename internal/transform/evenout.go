package transform

import "github.com/pathtune/pathtune/internal/base/numeric"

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
	for p, entries := range f.entries {
		if f.Time[p] > 0 && entries != f.entries[f.Heaviest] {
			return false
		}
	}
	return true
}

func (l *Loads) evenOutEachRound(slot int, times []float64) {
	f := &l.Functions[slot]
	sums := make([]float64, f.entries[f.Heaviest]) // by round
	round := make([]int32, len(f.Time))            // by processor
	l.forEachEntry(func(s, p int, entry uint32) {
		if s == slot {
			sums[round[p]] += times[entry]
			round[p]++
		}
	})

	clear(round)
	l.forEachEntry(func(s, p int, entry uint32) {
		if s == slot {
			times[entry] = sums[round[p]] / float64(f.Runners)
			round[p]++
		}
	})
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
