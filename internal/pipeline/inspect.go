package pipeline

import (
	"context"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
)

// Inspect asks what was read, and what was wrong with it.
type Inspect struct{}

// Run implements Request.
func (*Inspect) Run(ctx context.Context, c *Call) error {
	run, err := c.read(ctx, c.Inputs[0])
	if err != nil {
		return err
	}

	// JSON lists all warnings. The other formats count them as faults of the input, which an ignored flag is not.
	if c.Format == report.JSON {
		run.Warnings = c.withIgnoredFlags(run.Warnings)
	} else {
		c.warn(c.withIgnoredFlags(nil)...)
	}
	return badInput(report.Inspection(c.output(), run, run.Graph.Makespan(), advisor.FindBottlenecks(run)))
}
