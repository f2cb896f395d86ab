package advisor_test

import (
	"errors"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/taskgraph"
)

func TestAScenarioMakesAllItsChangesTogether(t *testing.T) {
	// Evened out and without MPI, the steps take 5 + 2 and 3.5 + 1.5. Then half comes off the 8.5 of "moving".
	p, err := advisor.WhatIf(testrun.Parse(t, testrun.TwoSteps), advisor.Scenario{
		Balance:      []string{"still", "moving"},
		Network:      1,
		Improvements: []advisor.Improvement{{Type: "moving", Share: 0.5}},
	})
	if err != nil || p.Makespan != 20 || !testrun.Near(p.Predicted, 7.75) || p.Model != advisor.Fixed {
		t.Errorf("got %+v, %v, want 7.75 of 20", p, err)
	}
}

func TestEveryWrongNameIsANameError(t *testing.T) {
	run := testrun.Serial(t, "solve")
	whatIf := func(scenario advisor.Scenario) error { return errorOf(advisor.WhatIf(run, scenario)) }
	for entry, err := range map[string]error{
		"an improvement": whatIf(advisor.Scenario{Improvements: []advisor.Improvement{{Type: "slove"}}}),
		"a balance":      whatIf(advisor.Scenario{Balance: []string{"slove"}}),
		"a move":         whatIf(advisor.Scenario{Moves: []advisor.Move{{Task: "slove"}}}),
		"a limit":        errorOf(advisor.Advise(t.Context(), run, advisor.Options{Limits: []advisor.Limit{{Type: "slove", Effort: 2}}})),
		"a curve":        errorOf(advisor.GainCurve(t.Context(), run, taskgraph.ByFunction, "slove")),
		"a region":       errorOf(advisor.Confine(run, advisor.Scope{Regions: []string{"slove"}})),
		"a stage":        errorOf(advisor.Stage(run, "slove")),
		"a model":        errorOf(advisor.Mold(run, advisor.Molding{Rules: []advisor.ModelRule{{Name: "slove"}}})),
	} {
		if wrong, isNameError := errors.AsType[*advisor.NameError](err); !isNameError || wrong.Name != "slove" {
			t.Errorf("%s: got %v", entry, err)
		}
	}

	err := whatIf(advisor.Scenario{Improvements: []advisor.Improvement{{Type: "solve"}, {Type: "solve"}}})
	if _, isNameError := errors.AsType[*advisor.NameError](err); !isNameError {
		t.Errorf("a repeated name: got %v", err)
	}
}

func errorOf[T any](_ T, err error) error { return err }
