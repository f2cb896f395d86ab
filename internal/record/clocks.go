package record

import "math"

// clock turns a process's times into the archive's.
type clock struct {
	alignment
	drift float64
}

func (c clock) at(time int64) int64 { return time + c.Offset + int64(c.drift*float64(time-c.Time)) }

// alignClocks returns each clock of a job by its identity, such that the first process begins at 0. It counts the clocks that
// the ranks could not align themselves, and for which the time of day has to do.
func alignClocks(processes []*spooled) (clocks map[uint64]clock, unaligned uint64) {
	clocks = map[uint64]clock{}
	for _, p := range processes {
		first, last := p.Alignments[0], p.Alignments[1]
		if first.Time == 0 {
			continue
		}
		c := clock{alignment: first}
		if last.Time > first.Time {
			c.drift = float64(last.Offset-first.Offset) / float64(last.Time-first.Time)
		}
		clocks[p.Clock] = c
	}
	reference := processes[0]
	referenceOffset := clocks[reference.Clock].Offset
	origin := int64(math.MaxInt64)
	for _, p := range processes {
		if _, isKnown := clocks[p.Clock]; !isKnown {
			clocks[p.Clock] = clock{alignment: alignment{Offset: referenceOffset + p.TimeOfDay - reference.TimeOfDay}}
			if p.Clock != reference.Clock && !p.isVersion1() {
				unaligned++
			}
		}
		origin = min(origin, clocks[p.Clock].at(p.Began))
	}
	for identity, c := range clocks {
		c.Offset -= origin
		clocks[identity] = c
	}
	return clocks, unaligned
}
