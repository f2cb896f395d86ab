package decode

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// A stretch is the time between two events that are not samples. Most are shorter than the samples are apart, and one that is
// divided among a few samples is so far off that ranks seem to wait for each other where they do not. So a first pass pools
// the samples of like stretches into a profile, and each stretch is divided by a mean of that profile and its own samples.
//
// If four like stretches have one sample in f, none, none and one in g, each of them is half f and half g.

// boundary tells apart the events that begin or end a stretch.
type boundary struct {
	kind otf2.Kind
	id   uint32
}

// boundaryOf reports whether an event ends a stretch, and as what.
func boundaryOf(event *otf2.Event) (_ boundary, endsStretch bool) {
	switch event.Kind {
	case otf2.ContextSample, otf2.Metric, otf2.BufferFlush:
		return boundary{}, false
	case otf2.Enter, otf2.Leave:
		return boundary{event.Kind, event.Region}, true
	case otf2.ContextEnter, otf2.ContextLeave:
		return boundary{event.Kind, event.Context}, true
	}
	return boundary{kind: event.Kind}, event.Kind != 0
}

// place is where a sample fell.
type place struct {
	site  timeline.SiteID
	depth int
}

// stretch is the one in hand.
type stretch struct {
	from       boundary
	samples    []place
	lastSample int64 // the time of the latest, which may lie in an earlier stretch
	flushTicks int64
}

func (s *stretch) addSample(at place, now int64) {
	s.samples = append(s.samples, at)
	s.lastSample = now
}

func (s *stretch) restart(from boundary) {
	s.from = from
	s.samples = s.samples[:0]
	s.flushTicks = 0
}

// stretchKind is equal for like stretches: those between the same two events, whose lengths have the same power of two.
type stretchKind struct {
	from, to  boundary
	magnitude int
}

func (s *stretch) kind(to boundary, ticks int64) stretchKind {
	return stretchKind{from: s.from, to: to, magnitude: bits.Len64(uint64(ticks))}
}

// profiles has one for each kind of stretch in which a sample fell.
type profiles map[stretchKind]*sampleProfile

func (p profiles) add(ended *stretch, to boundary, ticks int64) {
	if len(ended.samples) == 0 {
		return
	}
	kind := ended.kind(to, ticks)
	if p[kind] == nil {
		p[kind] = &sampleProfile{counts: map[place]int{}}
	}
	p[kind].add(ended.samples)
}

// nearMagnitudes lets a kind without samples borrow from stretches up to four times as long or short, the nearest first.
// The limit is a judgement: a stretch of quite another length is likely to run other code.
var nearMagnitudes = [...]int{0, 1, -1, 2, -2}

// nearest returns nil if no stretch like this one was sampled.
func (p profiles) nearest(kind stretchKind) *sampleProfile {
	near := kind
	for _, offset := range nearMagnitudes {
		near.magnitude = kind.magnitude + offset
		if profile := p[near]; profile != nil {
			return profile
		}
	}
	return nil
}

// mostCommonPlaces is how many places get their share of every stretch. The rarer ones take turns, which keeps their totals.
// It is a judgement, since each further place is one more piece of work in every task of the graph.
const mostCommonPlaces = 6

// sampleProfile is the pooled samples of like stretches.
type sampleProfile struct {
	counts  map[place]int
	samples int
	// pairs counts the pairs of samples within one stretch, and agreeingPairs those that fell in one place.
	pairs, agreeingPairs float64

	// The rest is set by finish.
	common   []place
	rare     []place // an entry for each sample that fell elsewhere
	nextRare int
	// correlation is that of two samples in one stretch: 0 if all stretches have the same mix, and 1 if each is pure.
	correlation float64
}

func (p *sampleProfile) add(samples []place) {
	earlier := map[place]int{}
	for _, at := range samples {
		p.agreeingPairs += float64(earlier[at])
		earlier[at]++
		p.counts[at]++
	}
	count := len(samples)
	p.samples += count
	p.pairs += float64(count) * float64(count-1) / 2
}

func (p *sampleProfile) finish() {
	places := slices.SortedFunc(maps.Keys(p.counts), func(a, b place) int {
		return cmp.Or(cmp.Compare(p.counts[b], p.counts[a]), cmp.Compare(a.site, b.site))
	})

	// The correlation is how much more often two samples agree than they would by chance.
	byChance := 0.0
	for _, at := range places {
		share := float64(p.counts[at]) / float64(p.samples)
		byChance += share * share
	}
	if p.pairs > 0 && len(places) > 1 {
		p.correlation = max(0, (p.agreeingPairs/p.pairs-byChance)/(1-byChance))
	}

	// The rare places are listed round by round, so that each is spread over the run: a, b, c, a, b, a.
	p.common = places[:min(len(places), mostCommonPlaces)]
	left := places[len(p.common):]
	for round := 0; len(left) > 0; round++ {
		left = slices.DeleteFunc(left, func(at place) bool { return p.counts[at] == round })
		p.rare = append(p.rare, left...)
	}
}

// divide gives out the shares of a stretch, which add up to 1.
//
// The stretch's own n samples weigh nρ / (1 + (n-1)ρ) against the profile, where ρ is the correlation.
// That is the best linear estimate: the more alike the stretches are, the less a few samples say of one of them.
func (p *sampleProfile) divide(own []place, give func(at place, share float64)) {
	count := float64(len(own))
	ownWeight := 0.0
	if count > 0 && p.correlation > 0 {
		ownWeight = count * p.correlation / (1 + (count-1)*p.correlation)
		for _, at := range own {
			give(at, ownWeight/count)
		}
	}

	perSample := (1 - ownWeight) / float64(p.samples)
	for _, at := range p.common {
		give(at, perSample*float64(p.counts[at]))
	}

	if len(p.rare) == 0 {
		return
	}
	// As many rare places get a turn as are to be expected among this stretch's samples.
	rare := float64(len(p.rare))
	turns := max(1, math.Round(rare*count/float64(p.samples)))
	for range int(turns) {
		give(p.rare[p.nextRare%len(p.rare)], perSample*rare/turns)
		p.nextRare++
	}
}
