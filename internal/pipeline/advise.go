package pipeline

import (
	"context"
	"errors"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/pipeline/outfile"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/taskgraph"
)

// Advise asks which code to speed up. For several inputs, or a folder of runs, the plan is the best on average.
type Advise struct {
	Advising
	// GraphFile, if not empty, gets the run with the new schedule of Reschedule.
	GraphFile string
}

// Run implements Request.
func (a *Advise) Run(ctx context.Context, c *Call) error {
	if outfile.IsPage(a.GraphFile) {
		return errors.New("-o writes a graph here; for a page, use pathtune report")
	}
	p, err := newPlanner(c, a.Advising)
	if err != nil {
		return err
	}

	paths := runsOf(c.Inputs)
	reschedules := p.rescheduling != nil
	switch {
	case len(paths) > 1 && (reschedules || p.options.By == taskgraph.ByTask):
		return errors.New("several runs go neither with scheduling anew nor with --by task")
	case a.GraphFile != "" && !reschedules:
		return errors.New("-o writes the schedule of --reschedule; redirect the output to keep the advice")
	case len(paths) > 1:
		return p.adviseOnAverage(ctx, paths)
	}
	return p.adviseOnOne(ctx, a.GraphFile)
}

func (p *planner) adviseOnOne(ctx context.Context, graphFile string) error {
	c := p.call
	if err := c.checkSideOutput(graphFile); err != nil {
		return err
	}
	if _, err := outfile.FormatByName(graphFile, graphFormats...); err != nil {
		return err
	}

	run, err := p.read(ctx)
	if err != nil {
		return err
	}
	search, stop := c.startSearch(ctx, p.TimeLimit)
	run, plan, err := p.plan(search, run)
	stop()
	if err != nil {
		return err
	}
	if graphFile != "" {
		if err := c.writeGraph(graphFile, plan.Loop.Run); err != nil {
			return err
		}
	}
	plan.Warnings = c.withIgnoredFlags(plan.Warnings)
	return badInput(report.Advice(c.output(), run, p.options, plan))
}

func (p *planner) adviseOnAverage(ctx context.Context, paths []string) error {
	c := p.call
	runs, err := c.readEach(ctx, paths)
	if err != nil {
		return err
	}

	ctx, stop := c.startSearch(ctx, p.TimeLimit)
	defer stop()
	if err := c.placeAndRestrictEach(ctx, p.Input, runs); err != nil {
		return err
	}
	plan, err := advisor.AdviseOnAverage(ctx, runs, p.options)
	if err != nil {
		return badInput(err)
	}
	plan.Warnings = withStop(ctx, plan.Warnings, "each run's own plan is the best found until then")
	stop()

	c.noteSeveralRuns()
	plan.Warnings = c.withIgnoredFlags(plan.Warnings)
	return badInput(report.AverageAdvice(c.output(), paths, runs, p.options, plan))
}
