package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/timemodel"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func adviseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "advise INPUT...",
		Short: "Say which functions to speed up, by how much, for what gain",
		Long: `Finds the functions whose tuning shortens the run most, and the least share to take off each.
--malus, --budget, --goal and --method path lift the default of --top.
Given several runs of one program, it finds the plan that is best on average.
Ctrl-C during the search prints the best plan so far.`,
		Example: `  pathtune advise testdata/climate
  pathtune advise testdata/climate --goal 20% --top 4 --format json
  pathtune advise testdata/detour.json --max-improvement 50% --method path --iterate all
  pathtune advise testdata/nextflow --processors 8 --reschedule emts --model amdahl`,
	}
	var options advisor.Options
	var findSolver func() (lp.Solver, error)
	input, output, readLimits, startSearch := addScopedInput(cmd), addOutput(cmd), addLimits(cmd, &options), addTimeLimit(cmd)
	addEffort(cmd, &options)
	addFlag(cmd, &options.Top, flagSpec{"top", "N|all", "3", "how many functions to tune at most"}, parseCountOrAll, "all")
	addShare(cmd, &options.Malus, "malus", "", "the gain that each further function must bring")
	addWord(cmd, &options.Method, "method", "optimise over all paths, or keep the critical path critical", word("exact", advisor.ExactMethod), word("path", advisor.PathMethod))
	addWord(cmd, &options.Ties, "ties", "how the path method treats several critical paths", word("coupled", advisor.Coupled), word("separate", advisor.Separate))
	addFlag(cmd, &options.Rounds, flagSpec{"iterate", "N|all", "1", "how many rounds of the path method"}, parseCountOrAll, "all")
	addWord(cmd, &findSolver, "solver", "auto takes CLP where it is installed", word("auto", always(lp.Auto())), word("gonum", always(lp.Gonum())), word("clp", lp.CLP))
	algorithm := new("")
	addAlgorithm(cmd, algorithm, flagSpec{"reschedule", "ALGORITHM", "", "take turns with scheduling anew, by this algorithm of the schedule command"})
	path := cmd.Flags().StringP("output", "o", "", "with --reschedule, write the graph with its new schedule to this `FILE`")
	models, evolutionFor := addModels(cmd), addEvolution(cmd)
	input.asWritten = models.around(input.asWritten)
	forbidScope(cmd, "reschedule")
	cmd.Args = atLeastOneInput
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		if models.areGiven() && models.scaling.Model != timemodel.None && !cmd.Flags().Changed("reschedule") {
			if slices.ContainsFunc(scopeFlags, cmd.Flags().Changed) {
				return errors.New("time models are for scheduling anew, which takes no phase")
			}
			cobra.CheckErr(cmd.Flags().Set("reschedule", sched.Algorithms()[0]))
		}
		if len(args) > 1 && (cmd.Flags().Changed("reschedule") || options.By == taskgraph.ByTask) {
			return errors.New("several runs go neither with scheduling anew nor with --by task")
		}
		evolution, err := evolutionFor(*algorithm)
		if err != nil {
			return err
		}
		read, advise, err := chooseAdvisor(input, *algorithm, evolution, *path)
		if err != nil {
			return err
		}
		if err := checkGraphOutput(*path, args[0], input.platform.path, models.path, cmd.Flag("limits").Value.String()); err != nil {
			return err
		}
		applyImpliedOptions(&options, cmd.Flags().Changed)
		if err := options.Check(); err != nil {
			return err
		}
		if options.Solver, err = findSolver(); err != nil {
			return inputError{err}
		}
		if err := readLimits(); err != nil {
			return err
		}
		if len(args) > 1 {
			return adviseOnAverage(input, args, options, startSearch, output())
		}
		run, err := read()
		if err != nil {
			return err
		}
		ctx, stop := startSearch()
		defer stop()
		plan, err := advise(ctx, run, options)
		if errors.Is(err, advisor.ErrPinned) {
			return aboutInput(cmd, err)
		} else if err != nil {
			return inputError{err}
		}
		if plan.Loop != nil {
			if err := writeGraph(cmd, *path, plan.Loop.Run); err != nil {
				return err
			}
		}
		return asInputError(report.Advice(output(), run, options, plan))
	}
	return cmd
}

func adviseOnAverage(input *scopedInput, paths []string, options advisor.Options, startSearch func() (context.Context, context.CancelFunc), out report.Output) error {
	runs, err := input.readEach(paths)
	if err != nil {
		return err
	}
	ctx, stop := startSearch()
	defer stop()
	plan, err := advisor.AdviseOnAverage(ctx, runs, options)
	if err != nil {
		return inputError{err}
	}
	return asInputError(report.AverageAdvice(out, paths, runs, options, plan))
}

type adviseFunc func(context.Context, *trace.Run, advisor.Options) (*advisor.Plan, error)

// chooseAdvisor returns how to read and how to advise. The loop places the run itself.
func chooseAdvisor(input *scopedInput, algorithm string, evolution *sched.Evolution, outputPath string) (func() (*trace.Run, error), adviseFunc, error) {
	switch {
	case !input.cmd.Flags().Changed("reschedule") && outputPath == "":
		return input.read, advisor.Advise, nil
	case !input.cmd.Flags().Changed("reschedule"):
		return nil, nil, errors.New("-o writes the schedule of --reschedule; redirect the output to keep the advice")
	}
	r, err := input.platform.rescheduling(algorithm)
	return func() (*trace.Run, error) {
			run, err := input.asWritten()
			if err != nil {
				return nil, err
			}
			return input.platform.staged(input.cmd, run, algorithm)
		}, func(ctx context.Context, run *trace.Run, options advisor.Options) (*advisor.Plan, error) {
			r.Platform, r.Scheduler.Evolution = input.platform.suited(r.Platform, run), evolution
			return advisor.AdviseAndReschedule(ctx, run, options, r)
		}, err
}

func always(solver lp.Solver) func() (lp.Solver, error) {
	return func() (lp.Solver, error) { return solver, nil }
}

func applyImpliedOptions(options *advisor.Options, isGiven func(flag string) bool) {
	if options.Rounds == 0 {
		options.Rounds = advisor.AllRounds
	}
	if !isGiven("method") && (isGiven("iterate") || options.Ties == advisor.Separate) {
		options.Method = advisor.PathMethod
	}
	if !isGiven("top") && (options.Method == advisor.PathMethod || slices.ContainsFunc([]string{"malus", "budget", "goal"}, isGiven)) {
		options.Top = 0
	}
}
