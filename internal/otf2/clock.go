package otf2

import "math"

// clock turns a location's times into global ones. The archive gives the offset between the two at a few moments.
// Like libotf2, the clock interpolates between those, and extrapolates beyond the outer ones.
type clock struct {
	offsets []ClockOffset

	// A further correction, from EventReader.Correct
	origin int64
	shift  int64
	drift  float64

	// The interval in use serves the local times in (after, until], with a line through base.
	after uint64
	until uint64
	base  ClockOffset
	slope float64

	// The correction moves by whole ticks, and seldom. So it is cached for the times in [cachedFrom, cachedFrom+cachedFor).
	cached     uint64
	cachedFrom uint64
	cachedFor  uint64

	latestPlausible uint64 // a global time, or 0 if there is no limit
	sawImplausible  bool
}

func (c *clock) correct(time uint64) uint64 {
	if !c.serves(time) {
		c.seek(time)
	}
	c.cache(time)
	return time + c.cached
}

// serves reports whether a time lies in the interval in use.
func (c *clock) serves(time uint64) bool { return time > c.after && time <= c.until }

// isCached needs only one comparison, since the difference wraps around for an earlier time.
func (c *clock) isCached(time uint64) bool { return time-c.cachedFrom < c.cachedFor }

// cache computes the correction at a time of the interval in use, and for how long it stays the same.
func (c *clock) cache(time uint64) {
	const longest = 1 << 40 // ticks, for a slope of zero
	c.cached = c.correction(time)
	c.cachedFrom = time
	c.cachedFor = 0
	if time > c.until {
		return
	}

	drifted := c.slope * float64(int64(time-c.base.Time))
	nextRounding := math.RoundToEven(drifted) + math.Copysign(0.5, c.slope)
	estimate := (nextRounding-drifted)/c.slope - 1
	ticks := uint64(min(max(estimate, 0), longest))
	ticks = min(ticks, c.until-time)

	// The estimate may be off. But the correction is monotonic, so it is constant between two times at which it is equal.
	if c.correction(time+ticks) == c.cached {
		c.cachedFor = ticks
	}
}

// correction returns what to add to a time of the interval in use. A negative one wraps around.
func (c *clock) correction(time uint64) uint64 {
	// Adding this rounds halves to even, as libotf2 does, and leaves the result in the low bits.
	const rounder = 3 << 51
	// The outer conversion keeps the compiler from fusing the product with that addition.
	drifted := float64(c.slope * float64(int64(time-c.base.Time)))
	return uint64(c.base.Offset) + math.Float64bits(drifted+rounder) - math.Float64bits(rounder)
}

// seek makes the interval around a time the one in use.
func (c *clock) seek(time uint64) {
	c.seekInterval(time)

	// With the interval cut at the limit, no later time gets past this check.
	if c.latestPlausible != 0 {
		latest := c.latestPlausible - uint64(c.base.Offset)
		c.sawImplausible = c.sawImplausible || time > latest
		c.until = min(c.until, latest)
	}

	// The further correction is a line too, so the two combine into one.
	sinceOrigin := int64(c.base.Time) + c.base.Offset - c.origin
	c.base.Offset += c.shift + int64(c.drift*float64(sinceOrigin))
	c.slope += c.drift * (1 + c.slope)
}

func (c *clock) seekInterval(time uint64) {
	c.after = 0
	c.until = math.MaxUint64
	if len(c.offsets) < 2 { // A single offset has no effect in libotf2 either.
		c.base = ClockOffset{Time: time}
		c.slope = 0
		return
	}

	lastInterval := len(c.offsets) - 2
	i := 0
	for i < lastInterval && time > c.offsets[i+1].Time {
		i++
	}
	from := c.offsets[i]
	to := c.offsets[i+1]
	if i > 0 {
		c.after = from.Time
	}
	if i < lastInterval {
		c.until = to.Time
	}
	c.base = from
	c.slope = float64(to.Offset-from.Offset) / float64(to.Time-from.Time)
}
