package pipeline

import (
	"context"
	"fmt"
	"io"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/pipeline/outfile"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/sched"
)

// Report asks for the advice as a page. Its TimeLimit counts once for the plan, and once for the charts.
type Report struct {
	Advising
	// File is empty for standard output.
	File string
	// WithSource puts the text of the hot lines into the page.
	WithSource bool
}

// Run implements Request.
func (r *Report) Run(ctx context.Context, c *Call) error {
	if err := r.checkFile(c); err != nil {
		return err
	}
	p, err := newPlanner(c, r.Advising)
	if err != nil {
		return err
	}
	run, plan, err := p.plan(ctx)
	if err != nil {
		return err
	}

	ctx, stop := startSearch(ctx, r.TimeLimit)
	defer stop()
	overview, err := reportdata.NewOverview(ctx, run, p.options, plan, r.scheduleToCompareWith(c.Flags))
	if err != nil {
		return badInput(err)
	}
	c.notePage(run, overview)

	plan.Warnings = c.withIgnoredFlags(plan.Warnings)
	return r.write(c, p.options, overview)
}

func (r *Report) checkFile(c *Call) error {
	if err := c.refuseTerminal(r.File, "report", "report.html"); err != nil {
		return err
	}
	if err := c.checkOutput(r.File); err != nil {
		return err
	}
	_, err := outfile.FormatByName(r.File, report.HTML)
	return err
}

// scheduleToCompareWith says how the page finds what a new schedule would gain, beside what tuning does.
// A phase belongs to one schedule, so for a phase it is nil.
func (r *Report) scheduleToCompareWith(flags Flags) *advisor.Rescheduling {
	if flags.Has(ScopeFlags...) {
		return nil
	}
	return &advisor.Rescheduling{Scheduler: sched.Options{Seed: r.Platform.Seed}}
}

func (r *Report) write(c *Call, options advisor.Options, overview *reportdata.Overview) error {
	var verdict string
	err := c.writeFile(r.File, func(w io.Writer) (err error) {
		out := c.output()
		out.Results = w
		out.Format = report.HTML
		out.WithSource = r.WithSource
		verdict, err = report.Overview(out, options, overview)
		return err
	})
	if err != nil || isStandardOutput(r.File) {
		return err
	}
	fmt.Fprintf(c.Stderr, "%s\nOpen %s in a browser.\n", verdict, printable.Text(r.File))
	return nil
}
