package main

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/report/export"
	"github.com/pathtune/pathtune/trace"
)

// exporter writes a run in one format, and returns any warnings of its own.
type exporter func(io.Writer, *trace.Run, advisor.Options) ([]trace.Warning, error)

var exporters = []meaning[exporter]{
	{"json", exportJSON},
	{"dot", exportDOT},
	{"perfetto", withoutOptions(export.Perfetto)},
	{"pprof", withoutOptions(export.PProf)},
	{"mps", advisor.WriteMPS},
	{"scorep-filter", exportFilter},
}

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export INPUT --to FORMAT",
		Short: "Write the run for Perfetto, pprof or Graphviz, or as a graph file, a linear program or a Score-P filter",
		Long: `The formats of --to:
  json           the graph file, which pathtune reads back
  dot            a drawing for Graphviz
  perfetto       a timeline for ui.perfetto.dev, with the critical path on a track of its own
  pprof          critical and total time by function, for go tool pprof
  mps            the linear program, shaped by the flags for limits, effort, budget and goal
  scorep-filter  a filter for the functions that are too short to trace`,
		Example: `  pathtune export testdata/climate --to json -o climate.json
  pathtune export testdata/climate --to perfetto -o climate.trace.json
  pathtune export testdata/tachyon --to pprof -o tachyon.pb.gz
  pathtune export testdata/climate --to mps --budget 50 -o climate.mps
  pathtune export testdata/tachyon --to scorep-filter`,
	}
	var options advisor.Options
	var export exporter
	read, readLimits := addRegionInput(cmd, &advisor.Scope{}).read, addLimits(cmd, &options)
	addEffort(cmd, &options)
	addWord(cmd, &export, "to", "the format to write, unless the name of -o tells it", exporters...)
	path := cmd.Flags().StringP("output", "o", "", "write to this `FILE`, and not to standard output")
	cmd.RunE = func(*cobra.Command, []string) error {
		if err := checkOutput(cmd, *path); err != nil {
			return err
		}
		if err := setFormatByName(cmd, "to", *path, wordsOf(exporters)); err != nil {
			return err
		}
		isMPS := strings.EqualFold(cmd.Flag("to").Value.String(), "mps")
		if !isMPS && slices.ContainsFunc([]string{"by", "max-improvement", "limits", "effort", "budget", "goal"}, cmd.Flags().Changed) {
			return errors.New("--by and the flags for limits, effort, budget and goal are only for --to mps")
		}
		if err := refuseTerminal(cmd, *path, "profile.pb.gz"); err != nil && strings.EqualFold(cmd.Flag("to").Value.String(), "pprof") {
			return err
		}
		if err := readLimits(); err != nil {
			return err
		}
		run, err := read()
		if err != nil {
			return err
		}
		return asInputError(writeFile(cmd, *path, func(w io.Writer) error {
			warnings, err := export(w, run, options)
			report.Output{Notes: cmd.ErrOrStderr()}.Warn(slices.Concat(run.Warnings, warnings))
			return err
		}))
	}
	return cmd
}

func withoutOptions(export func(io.Writer, *trace.Run) ([]trace.Warning, error)) exporter {
	return func(w io.Writer, run *trace.Run, _ advisor.Options) ([]trace.Warning, error) { return export(w, run) }
}

func exportJSON(w io.Writer, run *trace.Run, _ advisor.Options) ([]trace.Warning, error) {
	return nil, run.WriteJSON(w)
}

func exportDOT(w io.Writer, run *trace.Run, _ advisor.Options) ([]trace.Warning, error) {
	return nil, export.DOT(w, run)
}

func exportFilter(w io.Writer, run *trace.Run, _ advisor.Options) (warnings []trace.Warning, err error) {
	short := advisor.ShortFunctions(run)
	if len(short) == 0 {
		warnings = append(warnings, trace.Warning{Message: "no function is short and frequent enough to filter"})
	}
	return warnings, export.ScorePFilter(w, short)
}
