package convert

import (
	"math"

	"github.com/pathtune/pathtune/internal/record/spool"
)

// clock turns a node's times into the archive's. Its offset was measured at one time, and changes steadily from there.
type clock struct {
	measuredAt int64
	offset     int64
	drift      float64
}

func (c clock) at(time int64) int64 {
	return time + c.offset + int64(c.drift*float64(time-c.measuredAt))
}

// alignClocks returns each clock of a job by its identity, such that the first process begins at 0. It counts the clocks that
// the ranks could not align themselves, and for which the time of day has to do.
func alignClocks(processes []*spool.Process) (clocks map[uint64]clock, unaligned uint64) {
	clocks = measuredClocks(processes)

	reference := processes[0]
	referenceOffset := clocks[reference.Clock].offset
	for _, p := range processes {
		if _, isKnown := clocks[p.Clock]; isKnown {
			continue
		}
		clocks[p.Clock] = clock{offset: referenceOffset + p.TimeOfDay - reference.TimeOfDay}
		if p.Clock != reference.Clock && !p.IsVersion1() {
			unaligned++
		}
	}

	origin := int64(math.MaxInt64)
	for _, p := range processes {
		origin = min(origin, clocks[p.Clock].at(p.Began))
	}
	for identity, shifted := range clocks {
		shifted.offset -= origin
		clocks[identity] = shifted
	}
	return clocks, unaligned
}

// measuredClocks returns those that the ranks have compared with rank 0's. A second comparison, at the end, gives the drift.
func measuredClocks(processes []*spool.Process) map[uint64]clock {
	clocks := map[uint64]clock{}
	for _, p := range processes {
		first := p.Alignments[0]
		last := p.Alignments[1]
		if first.Time == 0 {
			continue
		}
		measured := clock{measuredAt: first.Time, offset: first.Offset}
		if last.Time > first.Time {
			measured.drift = float64(last.Offset-first.Offset) / float64(last.Time-first.Time)
		}
		clocks[p.Clock] = measured
	}
	return clocks
}
