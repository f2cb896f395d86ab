package clocks

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// leastDriftInScatters is how far a drift must move a clock, as a multiple of the readings' scatter, to be believed.
// It is a judgement, after the usual three sigmas. A drift that is only noise would stretch all of a rank's times.
const leastDriftInScatters = 3

// mostDrift is the largest difference in the rates of two clocks that is believed. It is a judgement, far above that of
// any working clock, so it refuses only a fit that has gone wrong.
const mostDrift = 0.1

// fitLine returns the correction that brings the higher rank's clock to that of the lower one. It goes by medians, since a
// rank that is held up gives a reading far off. A drift and a shift are kept only if they stand out from the scatter.
func fitLine(all []reading) timeline.Correction {
	line := timeline.Correction{Origin: all[0].time}
	slices.SortFunc(all, func(a, b reading) int { return cmp.Compare(a.time, b.time) })
	line.Drift = fitDrift(all, line.Origin)

	shift, scatter := missesOf(line, all)
	if line.Drift != 0 || max(shift, -shift) > scatter {
		line.Shift = shift
	}
	return line
}

// fitDrift takes the slope from the first third of the readings to the last, as Tukey's resistant line does.
func fitDrift(sorted []reading, origin int64) float64 {
	third := len(sorted) / 3
	if third == 0 {
		return 0
	}
	early := medianReading(sorted[:third])
	late := medianReading(sorted[len(sorted)-third:])
	moved := float64(late.ahead - early.ahead)
	drift := moved / float64(late.time-early.time+1)

	_, scatter := missesOf(timeline.Correction{Origin: origin, Drift: drift}, sorted)
	if math.Abs(moved) <= leastDriftInScatters*float64(scatter) || math.Abs(drift) > mostDrift {
		return 0
	}
	return drift
}

func medianReading(sorted []reading) reading {
	ahead, _ := missesOf(timeline.Correction{}, sorted)
	return reading{time: sorted[len(sorted)/2].time, ahead: ahead}
}

// missesOf returns the median of how far the readings lie above a line, and the range between the quartiles of that.
func missesOf(line timeline.Correction, all []reading) (median, scatter int64) {
	misses := make([]int64, len(all))
	for i, seen := range all {
		misses[i] = seen.ahead - line.At(seen.time)
	}
	slices.Sort(misses)
	count := len(misses)
	return misses[count/2], misses[count*3/4] - misses[count/4]
}
