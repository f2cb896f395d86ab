package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/sched"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report INPUT -o FILE",
		Short: "Write the advice as a page with sliders, a timeline and charts",
		Long: `The page is one HTML file that works offline. Its plan is that of advise with the same flags.
--time-limit counts once for the plan, and once for the searches behind the charts.`,
		Example: `  pathtune report testdata/climate -o report.html
  pathtune report testdata/nextflow --top 2 --max-improvement 50% -o report.html`,
	}
	a := addAdvising(cmd)
	path := cmd.Flags().StringP("output", "o", "", "write to this `FILE`, and not to standard output")
	cmd.RunE = func(*cobra.Command, []string) error {
		_, wrongEnding := formatByName(*path, "html")
		if err := cmp.Or(refuseTerminal(cmd, *path, "report.html"), checkOutput(cmd, *path), wrongEnding); err != nil {
			return err
		}
		if err := a.prepare(); err != nil {
			return err
		}
		run, plan, err := a.advise()
		if err != nil {
			return err
		}
		ctx, stop := a.startSearch()
		defer stop()
		s, err := reportdata.NewOverview(ctx, run, a.options, plan, a.sideSchedule())
		if err != nil {
			return inputError{err}
		}
		var verdict string
		if err := writeFile(cmd, *path, func(w io.Writer) (err error) {
			out := outputOf(cmd, report.HTML)
			out.Results = w
			verdict, err = report.Overview(out, a.options, s)
			return err
		}); err != nil || isStandardOutput(*path) {
			return asInputError(err)
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "%s\nOpen %s in a browser.\n", verdict, printable.Text(*path))
		return nil
	}
	return cmd
}

// sideSchedule says how to schedule for the comparison with tuning. It is nil for a phase, which belongs to one schedule.
func (a *advising) sideSchedule() *advisor.Rescheduling {
	if a.isConfined() {
		return nil
	}
	return &advisor.Rescheduling{Scheduler: sched.Options{Seed: a.input.platform.seed}}
}
