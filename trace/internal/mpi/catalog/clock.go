package catalog

import "github.com/pathtune/pathtune/internal/base/units"

// Clock converts the archive's ticks. The reader counts in ticks, which add up exactly, until it builds the graph.
type Clock struct {
	TicksPerSecond float64
	// Unit is "s". If the archive does not say how long a tick is, it is "ticks", and a tick stands in for a second.
	Unit string
}

func newClock(ticksPerSecond uint64) Clock {
	if ticksPerSecond == 0 {
		return Clock{TicksPerSecond: 1, Unit: "ticks"}
	}
	return Clock{TicksPerSecond: float64(ticksPerSecond), Unit: "s"}
}

// Seconds converts ticks.
func (c Clock) Seconds(ticks int64) float64 { return float64(ticks) / c.TicksPerSecond }

// Ticks converts seconds.
func (c Clock) Ticks(seconds float64) int64 { return int64(seconds * c.TicksPerSecond) }

// Show words a length of time for a message.
func (c Clock) Show(ticks int64) string { return units.Time(c.Seconds(ticks), c.Unit) }
