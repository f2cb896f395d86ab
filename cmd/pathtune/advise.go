package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/taskgraph"
)

func adviseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "advise INPUT...",
		Short: "Say which functions to speed up, by how much, for what gain",
		Long: `Finds the functions whose tuning shortens the run most, and the least share to take off each.
--malus, --budget, --goal and --method path lift the default of --top.
Given several runs of one program, or a folder of them, it finds the plan that is best on average.
Ctrl-C during the search prints the best plan so far.`,
		Example: `  pathtune advise testdata/climate
  pathtune advise testdata/climate --goal 20% --top 4 --format json
  pathtune advise testdata/detour.json --max-improvement 50% --method path --iterate all
  pathtune advise testdata/nextflow --processors 8 --reschedule emts --model amdahl`,
	}
	a, output := addAdvising(cmd), addOutput(cmd)
	path := cmd.Flags().StringP("output", "o", "", "with --reschedule, write the graph with its new schedule to this `FILE`")
	cmd.Args = atLeastOneInput
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if isPage(*path) {
			return errors.New("-o writes a graph here; for a page, use pathtune report")
		}
		if err := a.prepare(); err != nil {
			return err
		}
		args = runsOf(args)
		switch {
		case len(args) > 1 && (a.reschedules() || a.options.By == taskgraph.ByTask):
			return errors.New("several runs go neither with scheduling anew nor with --by task")
		case *path != "" && !a.reschedules():
			return errors.New("-o writes the schedule of --reschedule; redirect the output to keep the advice")
		case len(args) > 1:
			return a.adviseOnAverage(args, output())
		}
		if err := checkSideOutput(cmd, *path); err != nil {
			return err
		}
		if _, err := formatByName(*path, graphFormats...); err != nil {
			return err
		}
		run, plan, err := a.advise()
		if err == nil && plan.Loop != nil {
			err = writeGraph(cmd, *path, plan.Loop.Run)
		}
		if err != nil {
			return err
		}
		return asInputError(report.Advice(output(), run, a.options, plan))
	}
	return cmd
}

func (a *advising) adviseOnAverage(paths []string, out report.Output) error {
	runs, err := a.input.readEach(paths)
	if err != nil {
		return err
	}
	ctx, stop := a.startSearch()
	defer stop()
	plan, err := advisor.AdviseOnAverage(ctx, runs, a.options)
	if err != nil {
		return inputError{err}
	}
	return asInputError(report.AverageAdvice(out, paths, runs, a.options, plan))
}
