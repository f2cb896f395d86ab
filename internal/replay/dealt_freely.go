package replay

import (
	"cmp"
	"slices"
	"sync"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
)

// These limit the size of a graph in which every task has its stretch's mix of types. Both are judgements.
const (
	mostMixedEntries = 2_000_000
	fewestMixedTypes = 4
)

// dealtFreely is the model of the end at which threads share their work evenly.
type dealtFreely struct {
	// Model is the run's own, which stands in for the timetable.
	Model
	ends *Ends
	// even has the even share of each stretch, and stretched the same at the recorded length.
	even, stretched func() Model
}

// DealtFreely returns the model for a search at that end. Its graphs only guide the search, and prove nothing.
func (e *Ends) DealtFreely(own Model) Model {
	if len(e.stretches) == 0 {
		return e.byStretch
	}
	return &dealtFreely{
		Model:     own,
		ends:      e,
		even:      sync.OnceValue(func() Model { return e.mixed(func(s *sharedStretch) float64 { return s.Length() }) }),
		stretched: sync.OnceValue(func() Model { return e.mixed(func(s *sharedStretch) float64 { return s.evenShare().Length(nil) }) }),
	}
}

func (m *dealtFreely) Traits() Traits {
	traits := m.Model.Traits()
	traits.KeepsOrder = false
	return traits
}

func (m *dealtFreely) Makespan(x Shares) float64 {
	return m.ends.byStretch.Makespan(m.ends.withStretches(x, m.ends.free))
}

func (m *dealtFreely) DisturbedMakespan(x Shares, _ int) float64 { return m.Makespan(x) }
func (m *dealtFreely) Freeze(x Shares) *taskgraph.Types          { return m.stretched().Freeze(m.withFixed(x)) }
func (m *dealtFreely) Relax(limit Shares) *taskgraph.Types       { return m.even().Relax(m.withFixed(limit)) }
func (m *dealtFreely) Doubts(Shares) []warning.Warning           { return nil }

// withFixed adds the share of the fixed type that a mixed graph may have beyond the run's.
func (m *dealtFreely) withFixed(x Shares) Shares {
	all := make(Shares, m.Types().Len()+1)
	copy(all, x)
	return all
}

// mixed returns a model in which each task has a part of its stretch's even share: its own time, against the stretch's whole.
func (e *Ends) mixed(whole func(*sharedStretch) float64) Model {
	calls := asFunctions(e.types)
	others := queueing.SiteIn(&calls)
	mostTypes := max(fewestMixedTypes, mostMixedEntries/e.types.Graph().Len())
	mixes := make([][]taskgraph.TypeTime, len(e.stretches))
	wholes := make([]float64, len(e.stretches))
	for i := range e.stretches {
		mixes[i] = largestOf(e.stretches[i].evenShare().Times, mostTypes, others)
		wholes[i] = whole(&e.stretches[i])
	}

	return e.modelWith(calls, func(out *graph.Work, i int, time float64) {
		for _, part := range mixes[i] {
			out.Spend(graph.KeyOf(part.Type), part.Time*time/wholes[i])
		}
	})
}

// largestOf keeps so many of some times, and gives the rest to another type.
func largestOf(times []taskgraph.TypeTime, count, others int) []taskgraph.TypeTime {
	if len(times) <= count {
		return times
	}
	slices.SortStableFunc(times, func(a, b taskgraph.TypeTime) int { return cmp.Compare(b.Time, a.Time) })
	rest := taskgraph.Path{Times: times[count:]}.Length(nil)
	return append(times[:count], taskgraph.TypeTime{Type: others, Time: rest})
}
