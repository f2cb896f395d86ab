package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/replay/crews"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/requests"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/trace"
)

// WhatIf asks how long a run takes after some changes.
type WhatIf struct {
	Input
	Scenario advisor.Scenario
	// Settings are for a workflow's engine, and the TimeModels say what other cores do to a task.
	Settings   requests.Settings
	TimeModels TimeModels
}

// Run implements Request.
func (w *WhatIf) Run(ctx context.Context, c *Call) error {
	scenario := w.Scenario
	changes := len(scenario.Improvements) + len(scenario.Balance) + len(scenario.Moves) + scenario.Threads + scenario.Workers
	if changes == 0 && w.Settings.IsEmpty() && !c.Flags.Has("network", "launches", "copies", "straggler") {
		return errors.New("whatif needs a change, such as --improve NAME=30%, --balance NAME, --network 50%, " +
			"--threads 8 or --host cores=16")
	}
	if c.Flags.Has(TimeModelFlags...) && !c.Flags.Has(SettingsFlags...) {
		return errors.New("time models are for tasks that get other cores, with --request or --host")
	}
	run, err := c.loadMolded(ctx, w.Input, w.TimeModels)
	if err != nil {
		return err
	}

	prediction, err := c.predictUnder(ctx, run, w.Settings, scenario)
	aboutInput := []error{advisor.ErrPinned, requests.ErrNoEngine, transform.ErrNothingToBalance, crews.ErrNothingDealt,
		transform.ErrNoStraggler}
	if slices.ContainsFunc(aboutInput, func(known error) bool { return errors.Is(err, known) }) {
		return c.aboutInput(err)
	}
	if err != nil {
		return err // It is about a name or a share in the scenario, so the call is wrong.
	}
	c.noteScenario(run, scenario)
	prediction.Warnings = c.withIgnoredFlags(prediction.Warnings)
	return badInput(report.Prediction(c.output(), run, scenario, w.Settings, prediction))
}

// predictUnder is advisor.WhatIf, after the changes that it cannot make itself: to the settings of a workflow's engine,
// and to stretches that other processes hold.
func (c *Call) predictUnder(
	ctx context.Context, run *trace.Run, settings requests.Settings, scenario advisor.Scenario,
) (*advisor.Prediction, error) {
	changed := run
	var err error
	switch {
	case !settings.IsEmpty():
		changed, err = requests.Apply(run, settings)
	case c.session != nil && scenario.Network > 0:
		changed, err = c.session.WithFasterNetwork(ctx, run, scenario.Network)
		scenario.Network = 0
	}
	if err != nil {
		return nil, err
	}
	prediction, err := advisor.WhatIf(changed, scenario)
	if err != nil {
		return nil, err
	}
	prediction.Makespan = run.Graph.Makespan()
	return prediction, nil
}
