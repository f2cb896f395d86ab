package pipeline

import (
	"context"
	"errors"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/transform"
)

// WhatIf asks how long a run takes after some changes.
type WhatIf struct {
	Input
	Scenario advisor.Scenario
}

// Run implements Request.
func (w *WhatIf) Run(ctx context.Context, c *Call) error {
	scenario := w.Scenario
	changes := len(scenario.Improvements) + len(scenario.Balance) + len(scenario.Moves)
	if changes == 0 && !c.Flags.Has("network") {
		return errors.New("whatif needs a change, such as --improve NAME=30%, --balance NAME or --network 50%")
	}
	run, err := c.load(ctx, c.Inputs[0], w.Input)
	if err != nil {
		return err
	}

	prediction, err := advisor.WhatIf(run, scenario)
	if errors.Is(err, advisor.ErrPinned) || errors.Is(err, transform.ErrNothingToBalance) {
		return c.aboutInput(err)
	}
	if err != nil {
		return err // It is about a name or a share in the scenario, so the call is wrong.
	}
	c.noteScenario(run, scenario)
	prediction.Warnings = c.withIgnoredFlags(prediction.Warnings)
	return badInput(report.Prediction(c.output(), run, scenario, prediction))
}
