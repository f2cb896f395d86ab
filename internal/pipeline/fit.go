package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
)

// Fit asks for Amdahl's law for each type, from runs of one workflow on different cores.
type Fit struct {
	// Cores, if not nil, has for each input the cores of all its tasks.
	Cores []int
}

// Run implements Request.
func (f *Fit) Run(ctx context.Context, c *Call) error {
	if f.Cores != nil && (len(f.Cores) != len(c.Inputs) || slices.Min(f.Cores) < 1) {
		return errors.New("--cores needs one number from 1 for each INPUT")
	}

	trials := make([]advisor.Trial, len(c.Inputs))
	for i, path := range c.Inputs {
		run, err := c.read(ctx, path)
		if err != nil {
			return err
		}
		trials[i].Run = run
		if f.Cores != nil {
			trials[i].Cores = f.Cores[i]
		}
	}

	fits, warnings, err := advisor.FitAmdahl(trials)
	if err != nil {
		return badInput(err)
	}
	return badInput(report.Fits(c.output(), fits, c.withIgnoredFlags(warnings)))
}
