package advisor

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Scenario is a change to a run. Limits do not apply to it.
type Scenario struct {
	By           taskgraph.By
	Improvements []Improvement
	// Balance names functions to even out over the processors that run them, and processors to bring down to the mean.
	Balance []string
	// Network is the share to take off the time of communication.
	Network float64
	Moves   []Move
}

// Improvement takes a share, from 0 to 1, off the time of the named type.
type Improvement struct {
	Type  string
	Share float64
}

// WhatIf predicts the run under a scenario. An unknown or repeated name is a *NameError.
func WhatIf(run *trace.Run, scenario Scenario) (*Prediction, error) {
	changed, err := moved(run, scenario.Moves)
	if err == nil {
		changed, err = rearranged(changed, scenario)
	}
	if err != nil {
		return nil, err
	}
	types := changed.Types(scenario.By)
	var changes []change
	for _, improvement := range scenario.Improvements {
		k, err := findType(types, improvement.Type)
		switch {
		case err != nil:
			return nil, err
		case !isShare(improvement.Share):
			return nil, fmt.Errorf("the improvement %v of %q is not a share from 0 to 1", improvement.Share, improvement.Type)
		case slices.ContainsFunc(changes, func(c change) bool { return c.typ == k }):
			return nil, &NameError{Name: improvement.Type, reason: fmt.Sprintf("%q is improved twice", improvement.Type)}
		}
		changes = append(changes, change{k, improvement.Share})
	}
	slices.SortFunc(changes, byType)
	modelOf := replay.ModelOf
	if len(scenario.Moves) > 0 { // a move is about one fixed order
		modelOf = replay.InFixedOrder
	}
	prediction, _ := predict(run, types, modelOf(run, types), changes)
	return prediction, nil
}

// predict takes the types of the run's graph or of a changed one, and their model.
func predict(run *trace.Run, types *taskgraph.Types, e replay.Model, changes []change) (*Prediction, evaluator) {
	prediction := &Prediction{Makespan: run.Graph.Makespan(), Model: Fixed, Warnings: warningsOf(run)}
	var judge evaluator
	if e.Traits().KeepsOrder {
		judge = newPool(types, costs{limit: make([]float64, types.Len())}, lp.Solver{})
	} else {
		cached := &cachedReplay{Model: e, makespan: prediction.Makespan}
		judge = cached
		prediction.Model, prediction.Warnings = Redispatched, append(prediction.Warnings, cached.doubts(changes)...)
	}
	prediction.Predicted, prediction.After = judge.outcome(changes)
	return prediction, judge
}

// rearranged returns the graph with a scenario's balance and network.
func rearranged(g *taskgraph.Graph, scenario Scenario) (*taskgraph.Graph, error) {
	if !isShare(scenario.Network) {
		return nil, fmt.Errorf("%v off the network is not a share from 0 to 1", scenario.Network)
	}
	if len(scenario.Balance) == 0 && scenario.Network == 0 {
		return g, nil
	}
	original := graph.Of(g).Work
	work := &graph.Work{End: original.End, Key: original.Key, Time: slices.Clone(original.Time), Total: make([]float64, len(original.Total))}
	for _, name := range scenario.Balance {
		f, err := findType(g.Types(taskgraph.ByFunction), name)
		switch processor := slices.Index(g.Processors(), name); {
		case err == nil:
			newLoads(g, work.Time, []int{f}).evenOut(0, work.Time)
		case processor >= 0:
			newLoads(g, work.Time, mainFunctions(g)).relieve(processor, work.Time)
		default:
			return nil, err
		}
	}
	edges, scale := fasterNetwork(g, scenario.Network)
	for i, key := range work.Key {
		work.Time[i] *= scale[key]
		work.Total[key] += work.Time[i]
	}
	return graph.Variant(g, g.Calls(), edges, work), nil
}
