package pipeline

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Path asks for the critical path, slack and waiting.
type Path struct {
	Input
	By taskgraph.By
	// ListsOutsideEdges adds the other ways between the path's tasks. MaxEdges is how many, or 0 for all.
	ListsOutsideEdges bool
	MaxEdges          int
	// ShowsTree gives the times by call path, from the top down.
	ShowsTree bool
}

// Run implements Request.
func (p *Path) Run(ctx context.Context, c *Call) error {
	options := advisor.PathOptions{By: p.By}
	if p.ListsOutsideEdges || c.Flags.Has("max-edges") {
		options.OutsideEdges = cmp.Or(p.MaxEdges, math.MaxInt)
	}
	if p.ShowsTree && options.OutsideEdges > 0 && c.output().Format == report.CSV {
		return errors.New("CSV has room for one table, so ask for either --tree or the outside edges")
	}
	run, err := c.load(ctx, c.Inputs[0], p.Input)
	if err != nil {
		return err
	}

	path := advisor.FindCriticalPath(run, options)
	tree := p.treeOf(c, run)
	path.Warnings = c.withIgnoredFlags(path.Warnings)
	return badInput(report.Path(c.output(), run, p.By, path, tree))
}

// treeOf returns nil unless a tree was asked for and the run has one. Samples without their callers would give a false one.
func (p *Path) treeOf(c *Call, run *trace.Run) *diagnose.CallNode {
	hasTree := p.ShowsTree && diagnose.HasCallPaths(run.Graph) && !rundata.Of(run).LacksCallPaths
	c.noteTree(hasTree)
	if !hasTree {
		return nil
	}
	return diagnose.CallTreeOf(run.Graph)
}
