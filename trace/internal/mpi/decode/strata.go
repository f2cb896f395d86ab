package decode

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// With call paths and lines, the samples of a profile fall in thousands of places, and no task can have a piece of each.
// But whatever may be tuned needs its share of every stretch, or ranks would seem to differ where they do not.
// So the places are grouped into strata. Each stratum gets its exact share, and within it the places take turns.

// place is where a sample fell.
type place struct {
	site      timeline.SiteID
	ownerSite timeline.SiteID // that of context.Owner
	context   *catalog.Context
}

// owner returns the function that is charged with the sample.
func (p *place) owner() *catalog.Function { return p.context.Owner.Function }

// group is what the places of a stratum have in common. A coarser one leaves fields empty.
type group struct {
	owner   *catalog.Function
	line    source.Line
	running *catalog.Function
}

// groupings go from the finest to the coarsest. Places that are too rare for all of them make one last stratum.
var groupings = []func(*place) group{
	func(p *place) group {
		return group{owner: p.owner(), line: p.context.Owner.At.Line, running: p.context.Function}
	},
	func(p *place) group { return group{owner: p.owner(), line: p.context.Owner.At.Line} },
	func(p *place) group { return group{owner: p.owner()} },
}

// mostStrata makes a group with a 32nd of the samples a stratum. It is a judgement, since each is one more piece of work
// in every task of the graph.
const mostStrata = 32

// stratum is a part of a profile's samples.
type stratum struct {
	samples []*place
	turn    int
}

func (s *stratum) takeTurn() *place {
	at := s.samples[s.turn%len(s.samples)]
	s.turn++
	return at
}

// stratify takes the number of samples in each place, and in all.
func stratify(counts map[*place]int, samples int) []stratum {
	var strata []stratum
	left := slices.SortedFunc(maps.Keys(counts), func(a, b *place) int { return cmp.Compare(a.site, b.site) })
	for _, groupOf := range groupings {
		members := map[group][]*place{}
		sizes := map[group]int{}
		for _, at := range left {
			members[groupOf(at)] = append(members[groupOf(at)], at)
			sizes[groupOf(at)] += counts[at]
		}

		var tooRare []*place
		for _, at := range left {
			switch g := groupOf(at); {
			case sizes[g]*mostStrata < samples:
				tooRare = append(tooRare, at)
			case members[g][0] == at:
				strata = append(strata, newStratum(members[g], counts))
			}
		}
		left = tooRare
	}
	if len(left) > 0 {
		strata = append(strata, newStratum(left, counts))
	}
	return strata
}

// newStratum spreads each place's samples evenly over the turns, so that any run of turns is a fair sample of all: a, b, a, a, b, a.
func newStratum(places []*place, counts map[*place]int) stratum {
	type turn struct {
		at   *place
		when float64
	}
	var turns []turn
	for i, at := range places {
		offset := (float64(i) + 0.5) / float64(len(places)) // Places with few samples must not all come at once.
		for n := range counts[at] {
			turns = append(turns, turn{at: at, when: (float64(n) + offset) / float64(counts[at])})
		}
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(a.when, b.when) })

	var s stratum
	for _, t := range turns {
		s.samples = append(s.samples, t.at)
	}
	return s
}
