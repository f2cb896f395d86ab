package advisor

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Scenario is a change to a run. Limits do not apply to it.
type Scenario struct {
	By           taskgraph.By
	Improvements []Improvement
}

// Improvement takes a share, from 0 to 1, off the time of the named type.
type Improvement struct {
	Type  string
	Share float64
}

// WhatIf predicts the run under a scenario. An unknown or repeated name is a *NameError.
func WhatIf(run *trace.Run, scenario Scenario) (*Prediction, error) {
	types := run.Graph.Types(scenario.By)
	var changes []change
	for _, improvement := range scenario.Improvements {
		k, err := findType(types, improvement.Type)
		switch {
		case err != nil:
			return nil, err
		case !(improvement.Share >= 0 && improvement.Share <= 1):
			return nil, fmt.Errorf("the improvement %v of %q is not a share from 0 to 1", improvement.Share, improvement.Type)
		case slices.ContainsFunc(changes, func(c change) bool { return c.typ == k }):
			return nil, &NameError{Name: improvement.Type, reason: fmt.Sprintf("%q is improved twice", improvement.Type)}
		}
		changes = append(changes, change{k, improvement.Share})
	}
	slices.SortFunc(changes, func(a, b change) int { return a.typ - b.typ })
	p := newPool(types, make([]float64, types.Len()))
	after := p.evaluate(changes)
	return &Prediction{
		Makespan: p.makespan, Predicted: after.makespan, Model: Fixed,
		After: breakDown(types, after.path, changes), Warnings: slices.Clone(run.Warnings),
	}, nil
}
