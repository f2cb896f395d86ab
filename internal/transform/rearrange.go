package transform

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// ErrNothingToBalance is the error for a graph whose tasks each have a processor to themselves.
var ErrNothingToBalance = errors.New("balance needs code that is placed on processors, and this input has none")

// Rearranged returns a graph of the run with some loads evened out, and a share taken off all communication.
// Each name in balance stands for functions to even out over the processors that run them, or else for a processor
// to bring down to the mean.
func Rearranged(run *trace.Run, g *taskgraph.Graph, balance []string, offNetwork float64) (*taskgraph.Graph, error) {
	if !numeric.IsShare(offNetwork) {
		return nil, fmt.Errorf("%v off the network is not a share from 0 to 1", offNetwork)
	}
	if len(balance) == 0 && offNetwork == 0 {
		return g, nil
	}

	times := slices.Clone(graph.Of(g).Work.Time)
	finder := naming.NewFinder(run, g.Types(taskgraph.ByFunction), taskgraph.ByFunction)
	for _, name := range balance {
		functions, err := finder.Find(name)
		switch processor := slices.Index(g.Processors(), name); {
		case err == nil && len(g.Processors()) == 0:
			return nil, ErrNothingToBalance
		case err == nil:
			loads := newLoads(g, times, functions)
			for slot := range functions {
				loads.EvenOut(slot, times)
			}
		case processor >= 0:
			MainLoads(g, times).Relieve(processor, times)
		default:
			return nil, err
		}
	}

	replay.TransfersOf(run, g).Shorten(offNetwork, times)
	return WithTimes(g, ShorterDelays(g, offNetwork), times), nil
}

// WithTimes returns the graph with other edges, and another time for each entry of its graph.Work.
func WithTimes(g *taskgraph.Graph, edges *graph.Edges, times []float64) *taskgraph.Graph {
	original := graph.Of(g).Work
	work := &graph.Work{End: original.End, Key: original.Key, Time: times, Total: make([]float64, len(original.Total))}
	for entry, key := range work.Key {
		work.Total[key] += times[entry]
	}
	return graph.Variant(g, g.Calls(), edges, work)
}

// ScaleByKey returns, for a sweep, the factor for the keys of some functions and 1 for all others.
func ScaleByKey(g *taskgraph.Graph, isScaled func(taskgraph.Function) bool, factor float64) []float64 {
	calls := g.Calls()
	scale := graph.Of(g).Work.Unscaled()
	for key := range scale {
		if isScaled(calls.FunctionAt(graph.Key(key).Site())) {
			scale[key] = factor
		}
	}
	return scale
}
