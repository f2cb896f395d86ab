package mpi

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/taskgraph"
)

// A stretch is the time between two events that are not samples. Most are shorter than the samples are apart, and one that is
// divided among a few samples is so far off that ranks seem to wait for each other where they do not. So a first pass
// pools the samples of like stretches, and each is divided by a mean of that pool and its own.

// marker tells the events apart that begin or end a stretch.
type marker struct {
	kind otf2.Kind
	id   uint32
}

// markerOf returns the zero marker for an event that ends no stretch.
func markerOf(e *otf2.Event) marker {
	switch e.Kind {
	case otf2.ContextSample, otf2.Metric, otf2.BufferFlush:
		return marker{}
	case otf2.Enter, otf2.Leave:
		return marker{e.Kind, e.Region}
	case otf2.ContextEnter, otf2.ContextLeave:
		return marker{e.Kind, e.Context}
	}
	return marker{kind: e.Kind}
}

// stretchKey is equal for stretches between the same two places whose lengths have the same power of two.
type stretchKey struct {
	from, to marker
	size     int
}

// place is where a sample fell.
type place struct {
	site  uint32
	depth int
}

// habit is the pooled samples of like stretches.
type habit struct {
	counts          map[place]int
	samples         int
	pairs, agreeing float64 // of two samples in one stretch

	leaders []place
	rest    []place // a place for each other sample, which are handed out in turn to keep tasks small
	next    int
	// likeness is the correlation of two samples in one stretch: 0 if all stretches have the same mix, and 1 if each is pure.
	likeness float64
}

// sampler is a decoder's state for an archive with calling contexts.
type sampler struct {
	sites   map[*callingContext]uint32
	habits  map[stretchKey]*habit
	entered int // contexts, within which time is measured and not guessed

	// The stretch in hand
	from       marker
	samples    []place
	lastSample int64
	flushing   int64
}

func (s *sampler) keyOf(to marker, ticks int64) stretchKey {
	return stretchKey{s.from, to, bits.Len64(uint64(ticks))}
}

// learnHabits is the first pass. The second reports any fault.
func (d *decoder) learnHabits(ctx context.Context) {
	s := &sampler{sites: map[*callingContext]uint32{}, habits: map[stretchKey]*habit{}}
	d.sampler = s
	reader, err := d.run.archive.Events(d.location, nil)
	if err != nil {
		return
	}
	defer reader.Close()
	began, isInCall := int64(math.MinInt64), false
	for events := 0; reader.Next() && (events%eventsBetweenChecks != 0 || ctx.Err() == nil); events++ {
		e := reader.Event()
		if events == 0 {
			began = int64(e.Time)
		}
		to, context := markerOf(e), d.run.contexts[e.Context]
		if e.Kind == otf2.ContextSample && context != nil && !isInCall {
			s.samples, s.lastSample = append(s.samples, place{d.siteOf(context), context.depth}), int64(e.Time)
		} else if to.kind != 0 {
			s.learn(to, max(0, int64(e.Time)-began))
			began = max(began, int64(e.Time))
			if (e.Kind == otf2.ContextEnter || e.Kind == otf2.ContextLeave) && context != nil && context.function.Kind == taskgraph.MPI {
				isInCall = e.Kind == otf2.ContextEnter
			}
		}
	}
	s.learn(marker{}, max(0, s.lastSample-began))
	for _, h := range s.habits {
		h.settle()
	}
	s.lastSample = 0
}

func (s *sampler) learn(to marker, ticks int64) {
	if n := len(s.samples); n > 0 {
		key := s.keyOf(to, ticks)
		if s.habits[key] == nil {
			s.habits[key] = &habit{counts: map[place]int{}}
		}
		h, own := s.habits[key], map[place]int{}
		for _, p := range s.samples {
			h.agreeing += float64(own[p])
			own[p]++
			h.counts[p]++
		}
		h.samples, h.pairs = h.samples+n, h.pairs+float64(n)*float64(n-1)/2
	}
	s.from, s.samples = to, s.samples[:0]
}

func (h *habit) settle() {
	const mostLeaders = 6
	places := slices.SortedFunc(maps.Keys(h.counts), func(a, b place) int { return cmp.Or(h.counts[b]-h.counts[a], cmp.Compare(a.site, b.site)) })
	h.leaders = places[:min(len(places), mostLeaders)]
	byChance := 0.0
	for _, p := range places {
		byChance += math.Pow(float64(h.counts[p])/float64(h.samples), 2)
	}
	if h.pairs > 0 && len(places) > 1 {
		h.likeness = max(0, (h.agreeing/h.pairs-byChance)/(1-byChance))
	}
	for round, others := 0, places[len(h.leaders):]; len(others) > 0; round++ {
		others = slices.DeleteFunc(others, func(p place) bool { return h.counts[p] == round })
		h.rest = append(h.rest, others...)
	}
}

// habitOf falls back on stretches up to four times as long or short.
func (s *sampler) habitOf(key stretchKey) *habit {
	for _, step := range [...]int{0, 1, -1, 2, -2} {
		if h := s.habits[stretchKey{key.from, key.to, key.size + step}]; h != nil {
			return h
		}
	}
	return nil
}

// handleSampled takes the place of the decoder's own loop.
func (d *decoder) handleSampled(e *otf2.Event) {
	s := d.sampler
	if to := markerOf(e); to.kind != 0 {
		d.endStretch(to, int64(e.Time))
	}
	switch e.Kind {
	case otf2.ContextSample, otf2.ContextEnter, otf2.ContextLeave:
		switch context := d.contextOf(e); {
		case context == nil:
		case e.Kind == otf2.ContextEnter:
			d.enterContext(context)
		case e.Kind == otf2.ContextLeave:
			d.leaveContext(context)
		case d.call.function == nil && int64(e.Time) >= d.now:
			s.samples, s.lastSample = append(s.samples, place{d.siteOf(context), context.depth}), int64(e.Time)
		}
	case otf2.BufferFlush:
		s.flushing += max(0, int64(e.Until-e.Time))
	case otf2.Enter:
		d.enter(e.Region)
	case otf2.Leave:
		d.leave(e.Region)
	default:
		d.handle(e)
	}
}

func (d *decoder) endStretch(to marker, time int64) {
	s := d.sampler
	if ticks := time - d.now; ticks > 0 && d.call.function == nil {
		h := s.habitOf(s.keyOf(to, ticks))
		if flushing := min(s.flushing, ticks); flushing > 0 {
			d.task.line(keyOf(d.site(noSite, bufferFlush))).ticks += flushing
			ticks -= flushing
		}
		switch {
		case d.isOff:
			d.task.line(keyOf(d.site(noSite, unmeasured))).ticks += ticks
		case h == nil:
			d.task.line(d.keyAt(len(d.stack) - 1)).ticks += ticks
		default:
			d.divide(ticks, h)
		}
		if s.entered == 0 && d.phase != finalized || len(s.samples) > 0 && d.phase == duringMPI {
			d.sampledTicks, d.samples = d.sampledTicks+ticks, d.samples+len(s.samples)
		}
	}
	d.now, s.from, s.samples, s.flushing = max(d.now, time), to, s.samples[:0], 0
}

// divide weighs a stretch's own samples as the best linear estimate does, given how alike its kind are.
func (d *decoder) divide(ticks int64, h *habit) {
	share, given := 0.0, int64(0)
	var line *ledgerLine
	give := func(p place, more float64) {
		key := keyOf(p.site)
		if d.isOnStack(p) {
			key = d.keyAt(p.depth)
		}
		line, share = d.task.line(key), share+more
		upTo := min(ticks, int64(share*float64(ticks)))
		line.ticks, given = line.ticks+upTo-given, upTo
	}
	own, n := 0.0, float64(len(d.sampler.samples))
	if n > 0 && h.likeness > 0 {
		own = n * h.likeness / (1 + (n-1)*h.likeness)
		for _, p := range d.sampler.samples {
			give(p, own/n)
		}
	}
	each := (1 - own) / float64(h.samples)
	for _, p := range h.leaders {
		give(p, each*float64(h.counts[p]))
	}
	if rest := float64(len(h.rest)); rest > 0 {
		turns := max(1, math.Round(rest*n/float64(h.samples)))
		for range int(turns) {
			give(h.rest[h.next%len(h.rest)], each*rest/turns)
			h.next++
		}
	}
	line.ticks += ticks - given
}
