package replay

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// mean is the model of several runs, of which some have queues.
type mean struct {
	// fixed plays the mean graph.
	*fixed
	runs  []*trace.Run
	parts []Model
	// calls has the mean graph's types as functions, and a fixed one more.
	calls     taskgraph.CallTree
	typeNamed map[string]int
	queueing  int
}

// MeanOf returns the model whose makespan is the mean of several runs'. The parts are the types of each run.
// The run that stands for them all has their MeanGraph, and the types divide that.
func MeanOf(runs []*trace.Run, parts []*taskgraph.Types, all *trace.Run, types *taskgraph.Types) Model {
	if TraitsOfMean(runs).KeepsOrder {
		return newFixed(all, types)
	}

	m := &mean{fixed: newFixed(all, types), runs: runs, calls: asFunctions(types), typeNamed: map[string]int{}}
	for i, run := range runs {
		m.parts = append(m.parts, ModelOf(run, parts[i]))
	}
	m.queueing = queueing.SiteIn(&m.calls)
	for k, function := range m.calls.Functions {
		m.typeNamed[function.Name] = k
	}
	return m
}

// TraitsOfMean returns those of the first run, but it keeps its order only if all do.
func TraitsOfMean(runs []*trace.Run) Traits {
	traits := TraitsOf(runs[0])
	traits.BalancesItself = traits.BalancesItself || slices.ContainsFunc(runs, dealsAmongAll) // A mean cannot tell its dealt functions.
	for _, run := range runs[1:] {
		own := TraitsOf(run)
		traits.KeepsOrder = traits.KeepsOrder && own.KeepsOrder
		traits.BalancesItself = traits.BalancesItself || own.BalancesItself
	}
	return traits
}

func (m *mean) Traits() Traits { return TraitsOfMean(m.runs) }

// numbersOf returns the mean graph's number for each of a part's types. One that it lacks has no time.
func (m *mean) numbersOf(types *taskgraph.Types) []int {
	numbers := make([]int, types.Len())
	for k := range numbers {
		number, isKnown := m.typeNamed[types.Name(k)]
		if !isKnown {
			number = m.queueing
		}
		numbers[k] = number
	}
	return numbers
}

// sharesIn returns the shares of a part's own types.
func (m *mean) sharesIn(part Model, x Shares) Shares {
	own := make(Shares, part.Types().Len())
	for k, number := range m.numbersOf(part.Types()) {
		if number < len(x) {
			own[k] = x[number]
		}
	}
	return own
}

func (m *mean) Makespan(x Shares) float64 {
	makespan := 0.0
	for _, part := range m.parts {
		makespan += part.Makespan(m.sharesIn(part, x)) / float64(len(m.parts))
	}
	return makespan
}

func (m *mean) Plays() int {
	most := 1
	for _, part := range m.parts {
		most = max(most, part.Plays())
	}
	return most
}

func (m *mean) DisturbedMakespan(x Shares, trial int) float64 {
	makespan := 0.0
	for _, part := range m.parts {
		own := part.DisturbedMakespan(m.sharesIn(part, x), trial)
		if own < 0 {
			return own
		}
		makespan += own / float64(len(m.parts))
	}
	return makespan
}

// Timetable has the runs one after another, each shrunk to its share.
func (m *mean) Timetable(x Shares) *Timetable {
	frozen := m.Freeze(x)
	if x != nil {
		x = slices.Concat(x, make(Shares, frozen.Len()-len(x)))
	}
	return newFixed(&trace.Run{Graph: frozen.Graph(), Pinned: true}, frozen).Timetable(x)
}

func (m *mean) Freeze(x Shares) *taskgraph.Types    { return m.join(Model.Freeze, x) }
func (m *mean) Relax(limit Shares) *taskgraph.Types { return m.join(Model.Relax, limit) }

// Doubts has none, since the runs themselves show how far the gain strays.
func (m *mean) Doubts(Shares) []warning.Warning { return nil }

// join puts a graph of each part in series.
func (m *mean) join(graphOf func(Model, Shares) *taskgraph.Types, x Shares) *taskgraph.Types {
	graphs := make([]*taskgraph.Types, len(m.parts))
	numbers := make([][]int, len(m.parts))
	for i, part := range m.parts {
		graphs[i] = graphOf(part, m.sharesIn(part, x))
		numbers[i] = m.numbersOf(graphs[i])
	}

	joined, err := inSeries(graphs, m.calls, func(part, k int, _ taskgraph.Work) graph.Key { return graph.KeyOf(numbers[part][k]) })
	if err != nil {
		panic(err) // only for billions of tasks, and the mean graph has about as many
	}
	return joined.Types(taskgraph.ByFunction)
}
