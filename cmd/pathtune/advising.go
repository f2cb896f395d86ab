package main

import (
	"context"
	"errors"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/timemodel"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
	"github.com/spf13/cobra"
)

// advising is the flags that lead to a plan, which advise and report share.
type advising struct {
	cmd          *cobra.Command
	input        *scopedInput
	options      advisor.Options
	algorithm    string
	rescheduling advisor.Rescheduling
	models       *modelFlags
	findSolver   func() (lp.Solver, error)
	readLimits   func() error
	startSearch  func() (context.Context, context.CancelFunc)
	evolutionFor func(algorithm string) (*sched.Evolution, error)
}

func addAdvising(cmd *cobra.Command) *advising {
	a := &advising{cmd: cmd, input: addScopedInput(cmd), startSearch: addTimeLimit(cmd)}
	options := &a.options
	a.readLimits = addLimits(cmd, options)
	addEffort(cmd, options)
	addFlag(cmd, &options.Top, flagSpec{"top", "N|all", "3", "how many functions to tune at most"}, parseCountOrAll, "all")
	addShare(cmd, &options.Malus, "malus", "", "the gain that each further function must bring")
	addWord(cmd, &options.Method, "method", "optimise over all paths, or keep the critical path critical", word("exact", advisor.ExactMethod), word("path", advisor.PathMethod))
	addWord(cmd, &options.Ties, "ties", "how the path method treats several critical paths", word("coupled", advisor.Coupled), word("separate", advisor.Separate))
	addFlag(cmd, &options.Rounds, flagSpec{"iterate", "N|all", "1", "how many rounds of the path method"}, parseCountOrAll, "all")
	addWord(cmd, &a.findSolver, "solver", "auto takes CLP where it is installed", word("auto", always(lp.Auto())), word("gonum", always(lp.Gonum())), word("clp", lp.CLP))
	addAlgorithm(cmd, &a.algorithm, flagSpec{"reschedule", "ALGORITHM", "", "take turns with scheduling anew, by this algorithm of the schedule command"})
	a.models, a.evolutionFor = addModels(cmd), addEvolution(cmd)
	a.input.asWritten = a.models.around(a.input.asWritten)
	forbidScope(cmd, "reschedule")
	return a
}

func always(solver lp.Solver) func() (lp.Solver, error) {
	return func() (lp.Solver, error) { return solver, nil }
}

func (a *advising) reschedules() bool { return a.cmd.Flags().Changed("reschedule") }
func (a *advising) isConfined() bool  { return slices.ContainsFunc(scopeFlags, a.cmd.Flags().Changed) }

// prepare checks the flags, and reads all but the runs.
func (a *advising) prepare() (err error) {
	flags := a.cmd.Flags()
	if a.models.areGiven() && a.models.scaling.Model != timemodel.None && !a.reschedules() {
		if a.isConfined() {
			return errors.New("time models are for scheduling anew, which takes no phase")
		}
		cobra.CheckErr(flags.Set("reschedule", sched.Algorithms()[0]))
	}
	if a.reschedules() {
		if a.rescheduling, err = a.input.platform.rescheduling(a.algorithm); err != nil {
			return err
		}
	}
	if a.rescheduling.Scheduler.Evolution, err = a.evolutionFor(a.algorithm); err != nil {
		return err
	}
	applyImpliedOptions(&a.options, flags.Changed)
	if err := a.options.Check(); err != nil {
		return err
	}
	if a.options.Solver, err = a.findSolver(); err != nil {
		return inputError{err}
	}
	return a.readLimits()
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

// read leaves the placing to the loop, if there is one.
func (a *advising) read() (*trace.Run, error) {
	if !a.reschedules() {
		return a.input.read()
	}
	run, err := a.input.asWritten()
	if err != nil {
		return nil, err
	}
	return a.input.platform.staged(a.cmd, run, a.algorithm)
}

// advise reads the one run, and finds its plan.
func (a *advising) advise() (run *trace.Run, plan *advisor.Plan, err error) {
	if run, err = a.read(); err != nil {
		return nil, nil, err
	}
	ctx, stop := a.startSearch()
	defer stop()
	if a.reschedules() {
		a.rescheduling.Platform = a.input.platform.suited(a.rescheduling.Platform, run)
		plan, err = advisor.AdviseAndReschedule(ctx, run, a.options, a.rescheduling)
	} else {
		plan, err = advisor.Advise(ctx, run, a.options)
	}
	if errors.Is(err, advisor.ErrPinned) {
		return nil, nil, aboutInput(a.cmd, err)
	}
	return run, plan, asInputError(err)
}
