package decode

import (
	"math"
	"math/bits"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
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

// stretch is the one in hand.
type stretch struct {
	from       boundary
	samples    []*place
	lastSample int64 // the time of the latest, which may lie in an earlier stretch
	flushTicks int64
}

func (s *stretch) addSample(at *place, now int64) {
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
		p[kind] = &sampleProfile{counts: map[*place]int{}}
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

// sampleProfile is the pooled samples of like stretches.
type sampleProfile struct {
	counts  map[*place]int
	samples int
	// pairs counts the pairs of samples within one stretch, and agreeingPairs those that fell in one function of the user's.
	pairs, agreeingPairs float64

	// The rest is set by finish.
	strata []stratum
	// correlation is that of two samples in one stretch: 0 if all stretches have the same mix, and 1 if each is pure.
	correlation float64
}

func (p *sampleProfile) add(samples []*place) {
	earlier := map[*catalog.Function]int{}
	for _, at := range samples {
		p.agreeingPairs += float64(earlier[at.owner()])
		earlier[at.owner()]++
		p.counts[at]++
	}
	count := len(samples)
	p.samples += count
	p.pairs += float64(count) * float64(count-1) / 2
}

func (p *sampleProfile) finish() {
	p.strata = stratify(p.counts, p.samples)

	// The correlation is how much more often two samples agree than they would by chance.
	byOwner := map[*catalog.Function]int{}
	for at, count := range p.counts {
		byOwner[at.owner()] += count
	}
	squares := 0
	for _, count := range byOwner {
		squares += count * count
	}
	byChance := float64(squares) / float64(p.samples*p.samples)
	if p.pairs > 0 && len(byOwner) > 1 {
		p.correlation = max(0, (p.agreeingPairs/p.pairs-byChance)/(1-byChance))
	}
}

// divide gives out the shares of a stretch, which add up to 1.
//
// The stretch's own n samples weigh nρ / (1 + (n-1)ρ) against the profile, where ρ is the correlation.
// That is the best linear estimate: the more alike the stretches are, the less a few samples say of one of them.
func (p *sampleProfile) divide(own []*place, give func(at *place, share float64)) {
	count := float64(len(own))
	ownWeight := 0.0
	if count > 0 && p.correlation > 0 {
		ownWeight = count * p.correlation / (1 + (count-1)*p.correlation)
		for _, at := range own {
			give(at, ownWeight/count)
		}
	}

	for i := range p.strata {
		s := &p.strata[i]
		share := float64(len(s.samples)) / float64(p.samples)
		// As many of its places get a turn as are to be expected among this stretch's samples.
		turns := max(1, math.Round(share*count))
		for range int(turns) {
			give(s.takeTurn(), (1-ownWeight)*share/turns)
		}
	}
}
