package pipeline

import (
	"context"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
)

// Balance asks which ranks and functions make the others wait.
type Balance struct {
	Input
}

// Run implements Request.
func (b *Balance) Run(ctx context.Context, c *Call) error {
	run, err := c.load(ctx, c.Inputs[0], b.Input)
	if err != nil {
		return err
	}
	balance, err := advisor.FindImbalance(run)
	if err != nil {
		return c.aboutInput(err)
	}
	balance.Warnings = c.withIgnoredFlags(balance.Warnings)
	return badInput(report.Balance(c.output(), run, balance))
}
