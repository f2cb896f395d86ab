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
	"github.com/pathtune/pathtune/trace"
)

// Report asks for the advice as a page.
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
	p.isForPage = true
	run, err := p.read(ctx)
	if err != nil {
		return err
	}

	search, stop := c.startSearch(ctx, r.TimeLimit)
	overview, err := r.search(search, p, run)
	stop()
	if err != nil {
		return err
	}
	overview.Plan.Warnings = c.withIgnoredFlags(overview.Plan.Warnings)
	return r.write(c, p.options, overview)
}

// search finds the plan, and then what the charts show.
func (r *Report) search(ctx context.Context, p *planner, run *trace.Run) (*reportdata.Overview, error) {
	run, plan, err := p.plan(ctx, run)
	if err != nil {
		return nil, err
	}
	overview, err := reportdata.NewOverview(ctx, run, p.options, plan, r.scheduleToCompareWith(p.call.Flags))
	if err != nil {
		return nil, badInput(err)
	}
	if ctx.Err() != nil {
		plan.Warnings = append(plan.Warnings, searchStopped("some charts may be coarse or missing"))
	}
	p.call.notePage(run, overview)
	return overview, nil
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
