package pipeline

import (
	"cmp"
	"context"
	"math"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/taskgraph"
)

// Path asks for the critical path, slack and waiting.
type Path struct {
	Input
	By taskgraph.By
	// ListsOutsideEdges adds the other ways between the path's tasks. MaxEdges is how many, or 0 for all.
	ListsOutsideEdges bool
	MaxEdges          int
}

// Run implements Request.
func (p *Path) Run(ctx context.Context, c *Call) error {
	options := advisor.PathOptions{By: p.By}
	if p.ListsOutsideEdges || c.Flags.Has("max-edges") {
		options.OutsideEdges = cmp.Or(p.MaxEdges, math.MaxInt)
	}
	run, err := c.load(ctx, c.Inputs[0], p.Input)
	if err != nil {
		return err
	}

	path := advisor.FindCriticalPath(run, options)
	path.Warnings = c.withIgnoredFlags(path.Warnings)
	return badInput(report.Path(c.output(), run, p.By, path))
}
