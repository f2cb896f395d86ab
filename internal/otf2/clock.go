package otf2

import "math"

// clock corrects local times by interpolating between offsets, and by extrapolating beyond the outer ones.
type clock struct {
	offsets []ClockOffset
	// The interval in use serves the times in (after, until].
	after, until uint64
	base         ClockOffset
	slope        float64
	// The correction moves by whole ticks, and seldom. It is held for the times in [heldFrom, heldFrom+heldFor).
	held, heldFrom, heldFor uint64

	origin, shift int64 // of a further correction
	drift         float64
	latest        uint64 // that can be true, or 0 if that is not known
	isWild        bool   // a time was later
}

func (c *clock) correct(time uint64) uint64 {
	if time <= c.after || time > c.until {
		c.seek(time)
	}
	c.hold(time)
	return time + c.held
}

// hold takes a time of the interval in use. The correction is monotonic there, so it holds between two times at which it is equal.
func (c *clock) hold(time uint64) {
	c.held, c.heldFrom, c.heldFor = c.correction(time), time, 0
	if drift := c.slope * float64(int64(time-c.base.Time)); time <= c.until {
		untilNextTick := (math.RoundToEven(drift) + math.Copysign(0.5, c.slope) - drift) / c.slope
		if ticks := min(uint64(min(max(untilNextTick-1, 0), 1<<40)), c.until-time); c.correction(time+ticks) == c.held {
			c.heldFor = ticks
		}
	}
}

func (c *clock) correction(time uint64) uint64 {
	// Adding this rounds halves to even, as libotf2 does, and leaves the result in the low bits.
	const rounder = 3 << 51
	return uint64(c.base.Offset) + math.Float64bits(float64(c.slope*float64(int64(time-c.base.Time)))+rounder) - math.Float64bits(rounder)
}

func (c *clock) seek(time uint64) {
	c.seekInterval(time)
	if c.latest != 0 {
		latest := c.latest - uint64(c.base.Offset)
		c.isWild, c.until = c.isWild || time > latest, min(c.until, latest)
	}
	c.base.Offset += c.shift + int64(c.drift*float64(int64(c.base.Time)+c.base.Offset-c.origin))
	c.slope += c.drift * (1 + c.slope)
}

func (c *clock) seekInterval(time uint64) {
	c.after, c.until, c.base, c.slope = 0, math.MaxUint64, ClockOffset{Time: time}, 0
	if len(c.offsets) < 2 { // a single offset has no effect in libotf2 either
		return
	}
	i := 0
	for i+2 < len(c.offsets) && time > c.offsets[i+1].Time {
		i++
	}
	from, to := c.offsets[i], c.offsets[i+1]
	if i > 0 {
		c.after = from.Time
	}
	if i+2 < len(c.offsets) {
		c.until = to.Time
	}
	c.base, c.slope = from, float64(to.Offset-from.Offset)/float64(to.Time-from.Time)
}
