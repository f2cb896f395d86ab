package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/placement"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

// scheduling is the schedule command's flags.
type scheduling struct {
	cmd             *cobra.Command
	algorithm, path string
	read            func(path string) (*trace.Run, error)
	output          func() report.Output
	startSearch     func() (context.Context, context.CancelFunc)
	platform        *platformFlags
	models          *modelFlags
	evolutionFor    func(algorithm string) (*sched.Evolution, error)
	ranks           *rankFlags
}

func scheduleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schedule INPUT...",
		Short: "Place a graph's tasks on processors, or the ranks of MPI programs on nodes",
		Long: `Any schedule that a graph has is ignored. Without --processors or --platform, it keeps its number of processors.
MPI traces, one for each program, have their ranks placed on the nodes of --platform.

` + algorithmHelp() + "\n  For ranks: " + strings.Join(placement.Algorithms[1:], ", "),
		Example: `  pathtune schedule testdata/pipeline.dot --processors 2 --algorithm exact
  pathtune schedule testdata/pipeline.dot --processors 1,2,4,8 -o gantt.html
  pathtune schedule testdata/strassen.json --platform grelon --algorithm emts10 --model model2
  pathtune schedule testdata/sweep.json --algorithm duration+readiness
  pathtune schedule testdata/climate testdata/tachyon --platform testdata/cluster-v1.json --rankfile ranks`,
		Args: cobra.MinimumNArgs(1),
	}
	s := &scheduling{cmd: cmd, read: addReading(cmd), output: addOutput(cmd), startSearch: addTimeLimit(cmd)}
	s.platform = addPlatform(cmd, "schedule on this many equal processors; a list such as 2,4,8 compares them")
	addAlgorithm(cmd, &s.algorithm, flagSpec{"algorithm", "NAME", sched.Algorithms()[0], "how to schedule"}, placement.Algorithms[1:]...)
	s.models, s.evolutionFor, s.ranks = addModels(cmd), addEvolution(cmd), addRankFlags(cmd)
	cmd.Flags().StringVarP(&s.path, "output", "o", "", "write the scheduled graph to this `FILE` as JSON, or by its name as .dot, or a page with its Gantt chart as .html")
	cmd.RunE = func(_ *cobra.Command, inputs []string) error { return s.run(inputs) }
	return cmd
}

func (s *scheduling) run(inputs []string) error {
	if err := checkSideOutput(s.cmd, s.path); err != nil {
		return err
	}
	if _, err := formatByName(s.path, slices.Concat(graphFormats, []string{"html"})...); err != nil {
		return err
	}
	platforms, err := s.platform.platforms()
	if err != nil {
		return err
	}
	if slices.Contains(placement.Algorithms[1:], s.algorithm) || firstGiven(s.cmd, rankFlagNames...) != "" || len(inputs) > 1 {
		return s.placeRanks(inputs, nil, platforms)
	}
	run, err := s.read(inputs[0])
	switch {
	case err != nil:
		return err
	case run.Pinned && s.platform.path != "" && s.algorithm == placement.Algorithms[0]:
		return s.placeRanks(inputs, []*trace.Run{run}, platforms)
	case run.Pinned:
		return aboutInput(s.cmd, fmt.Errorf("%w; with --platform and the default algorithm, whole ranks are placed on its nodes", advisor.ErrPinned))
	}
	run, err = s.models.around(func() (*trace.Run, error) { return s.platform.staged(s.cmd, run, s.algorithm) })()
	if err != nil {
		return err
	}
	return s.scheduleTasks(run, platforms)
}

// placeRanks reads the inputs that are not among the runs yet.
func (s *scheduling) placeRanks(inputs []string, runs []*trace.Run, platforms []sched.Platform) error {
	if err := s.ranks.check(s.algorithm, inputs, len(platforms)); err != nil {
		if len(inputs) > 1 {
			return fmt.Errorf("several inputs are programs whose ranks are placed: %w", err)
		}
		return err
	}
	for _, path := range inputs[len(runs):] {
		run, err := s.read(path)
		if err != nil {
			return err
		} else if replay.TraitsOf(run).SharesCores {
			return inputError{errors.New(path + ": a workflow has no ranks to place")}
		}
		runs = append(runs, run)
	}
	if err := s.ranks.setUp(s.platform.suited(platforms[0], runs[0]), runs); err != nil {
		return asInputError(err)
	}
	advice, err := s.ranks.place(s.startSearch, s.algorithm, s.platform.seed, runs)
	if err != nil {
		return inputError{err}
	}
	return s.write(func(out report.Output) error { return report.Ranks(out, s.algorithm, runs[0].Unit, advice) })
}

func (s *scheduling) scheduleTasks(run *trace.Run, platforms []sched.Platform) error {
	evolution, err := s.evolutionFor(s.algorithm)
	if err != nil {
		return err
	}
	if platforms == nil {
		own, err := advisor.PlatformOf(run)
		if platforms = append(platforms, own); err != nil {
			return aboutInput(s.cmd, err)
		}
	}
	var all []reportdata.Scheduled
	var stopped []trace.Warning
	for _, platform := range platforms {
		platform = s.platform.suited(platform, run)
		ctx, stop := s.startSearch()
		schedule, next, err := advisor.Reschedule(ctx, run, advisor.Rescheduling{Platform: platform, Scheduler: sched.Options{Algorithm: s.algorithm, Seed: s.platform.seed, Evolution: evolution}})
		if ctx.Err() != nil && err == nil && !schedule.Optimal {
			stopped = []trace.Warning{{Code: "search_stopped", Count: 1, Message: "the search was stopped; this is the best schedule found until then"}}
		}
		if stop(); err != nil {
			return aboutInput(s.cmd, err)
		}
		all = append(all, reportdata.Scheduled{Schedule: schedule, Platform: platform, Placed: next})
	}
	chosen := reportdata.Enough(all).Placed
	if !isPage(s.path) {
		if err := writeGraph(s.cmd, s.path, chosen); err != nil {
			return err
		}
	}
	return s.write(func(out report.Output) error {
		return report.Schedules(out, run, s.algorithm, all, slices.Concat(chosen.Warnings, stopped))
	})
}

// write gives the result to standard output, and before that to the page of -o if there is one.
func (s *scheduling) write(result func(report.Output) error) error {
	if isPage(s.path) {
		if err := writeFile(s.cmd, s.path, func(w io.Writer) error {
			out := s.output()
			out.Results, out.Notes, out.Format = w, io.Discard, report.HTML
			return result(out)
		}); err != nil {
			return inputError{err}
		}
	}
	return asInputError(result(s.output()))
}
