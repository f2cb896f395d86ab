package otf2

import (
	"errors"
	"io/fs"
	"math"
	"strings"
)

// LocalDefinitions translate one location's events into global terms.
type LocalDefinitions struct {
	Regions  Mapping
	Comms    Mapping
	Contexts Mapping
	Offsets  []ClockOffset // in order of time
}

// Mapping translates local ids to global ones. An id that it lacks maps to itself.
type Mapping struct {
	Dense  []uint32 // indexed by local id
	Sparse map[uint32]uint32
}

func (m *Mapping) global(local uint32) uint32 {
	if int64(local) < int64(len(m.Dense)) {
		return m.Dense[local]
	}
	if m.Sparse != nil {
		if global, ok := m.Sparse[local]; ok {
			return global
		}
	}
	return local
}

// ClockOffset is what must be added to a location's clock at the given local time.
type ClockOffset struct {
	Time   uint64
	Offset int64
}

const (
	localMapping     = 5
	localClockOffset = 6

	mappingOfRegions  = 3
	mappingOfComms    = 6
	mappingOfContexts = 10
	mappingDense      = 0
	mappingSparse     = 1
)

func (a *Archive) readLocalDefinitions(location uint64) (LocalDefinitions, error) {
	var local LocalDefinitions
	err := readDefinitionFile(locationPath(a.stem, location, ".def"), a.definitionChunkSize, func(kind byte, f *fields) {
		switch kind {
		case localMapping:
			switch f.byte() {
			case mappingOfRegions:
				local.Regions = decodeMapping(f)
			case mappingOfContexts:
				local.Contexts = decodeMapping(f)
			case mappingOfComms:
				local.Comms = decodeMapping(f)
			}
		case localClockOffset:
			offset := ClockOffset{Time: f.fixed(8), Offset: int64(f.uint64())}
			if n := len(local.Offsets); n == 0 || offset.Time > local.Offsets[n-1].Time {
				local.Offsets = append(local.Offsets, offset)
			}
		}
	})
	// The file is optional, but Score-P always writes it, and without its tables every function would be misnamed.
	if errors.Is(err, fs.ErrNotExist) && !strings.HasPrefix(a.Creator, "Score-P") {
		err = nil
	}
	return local, err
}

func decodeMapping(f *fields) Mapping {
	var m Mapping
	size := f.count(f.uint64())
	if f.byte() == mappingDense {
		m.Dense = make([]uint32, size)
		for i := range m.Dense {
			m.Dense[i] = uint32(f.uint64())
		}
		return m
	}
	m.Sparse = make(map[uint32]uint32, size)
	for range size {
		local := uint32(f.uint64())
		m.Sparse[local] = uint32(f.uint64())
	}
	return m
}

// clock corrects local times by interpolating between offsets, and by extrapolating beyond the outer ones.
type clock struct {
	offsets []ClockOffset
	// The interval in use serves the times in (after, until].
	after, until uint64
	base         ClockOffset
	slope        float64

	origin, shift int64 // of a further correction
	drift         float64
	latest        uint64 // that can be true, or 0 if that is not known
	isWild        bool   // a time was later
}

func (c *clock) correct(time uint64) uint64 {
	if time <= c.after || time > c.until {
		c.seek(time)
	}
	return c.within(time)
}

// within corrects a time of the interval in use.
func (c *clock) within(time uint64) uint64 {
	// Adding this rounds halves to even, as libotf2 does, and leaves the result in the low bits.
	const rounder = 3 << 51
	return time + uint64(c.base.Offset) + math.Float64bits(float64(c.slope*float64(int64(time-c.base.Time)))+rounder) - math.Float64bits(rounder)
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
