package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/timemodel"
	"github.com/pathtune/pathtune/internal/units"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// modelFlags say how tasks scale.
type modelFlags struct {
	cmd     *cobra.Command
	scaling taskgraph.Scaling
	path    string
}

var modelFlagNames = []string{"model", "models", "alpha", "parallelism", "variance", "max-cores"}

func addModels(cmd *cobra.Command) *modelFlags {
	f := &modelFlags{cmd: cmd}
	words := []string{string(taskgraph.Amdahl), string(taskgraph.Model2), string(taskgraph.Model2Prose), string(taskgraph.Downey), timemodel.None}
	addFlag(cmd, &f.scaling.Model, flagSpec{"model", strings.Join(words, "|"), "", "how the tasks without a time model of their own scale with cores"},
		func(text string) (taskgraph.TimeModel, error) {
			if text = strings.Replace(strings.ToLower(text), "model1", words[0], 1); !slices.Contains(words, text) {
				return "", fmt.Errorf("it must be one of %s; a table of times goes in --models", strings.Join(words, ", "))
			}
			return taskgraph.TimeModel(text), nil
		}, words...)
	cmd.Flags().StringVar(&f.path, "models", "", "a `FILE` of time models by type or task, such as pathtune fit writes")
	addShare(cmd, &f.scaling.Alpha, "alpha", "10%", "for --model: the share of a task that stays on one core")
	addFlag(cmd, &f.scaling.Parallelism, flagSpec{"parallelism", "A", "8", "for --model downey: the average parallelism"}, units.ParseNumber)
	addFlag(cmd, &f.scaling.Variance, flagSpec{"variance", "SIGMA", "1", "for --model downey: its variance"}, units.ParseNumber)
	addFlag(cmd, &f.scaling.MaxCores, flagSpec{"max-cores", "N|all", "all", "for --model: the most cores that a task can use"}, parseCountOrAll, "all")
	return f
}

func (f *modelFlags) areGiven() bool {
	return slices.ContainsFunc(modelFlagNames, f.cmd.Flags().Changed)
}

// molding takes a model's parameters to name that model.
func (f *modelFlags) molding() (m advisor.Molding, err error) {
	isGiven := f.cmd.Flags().Changed
	isDowney, scaling := isGiven("parallelism") || isGiven("variance"), f.scaling
	if isDowney {
		scaling.Model = cmp.Or(scaling.Model, taskgraph.Downey)
	} else if isGiven("alpha") || isGiven("max-cores") {
		scaling.Model = cmp.Or(scaling.Model, taskgraph.Amdahl)
	}
	switch {
	case isDowney && scaling.Model != taskgraph.Downey || isGiven("alpha") && !scaling.Model.TakesAlpha():
		return m, errors.New("--alpha is for the models amdahl and model2, and --parallelism and --variance are for downey")
	case scaling.Model == timemodel.None:
		m.Rigid = true
	case scaling.Model != "":
		m.Default, err = &scaling, scaling.Check()
	}
	if err == nil && f.path != "" {
		m.Rules, err = readFile(f.path, advisor.ReadModels)
	}
	return m, err
}

// around returns a reader that gives the run its time models.
func (f *modelFlags) around(read func() (*trace.Run, error)) func() (*trace.Run, error) {
	return func() (*trace.Run, error) {
		molding, err := f.molding()
		if err != nil {
			return nil, err
		}
		run, err := read()
		if err != nil || !f.areGiven() {
			return run, err
		}
		if run, err = advisor.Mold(run, molding); errors.Is(err, advisor.ErrPinned) {
			return nil, aboutInput(f.cmd, err)
		}
		return run, asInputError(err)
	}
}

// addEvolution adds the settings of EMTS, and returns what gives them for an algorithm.
func addEvolution(cmd *cobra.Command) func(algorithm string) (*sched.Evolution, error) {
	var given sched.Evolution
	flags := cmd.Flags()
	flags.IntVar(&given.Parents, "mu", 0, "for emts: how many parents (default 10, or 5 for emts5)")
	flags.IntVar(&given.Offspring, "lambda", 0, "for emts: how many children in a generation (default 100, or 25 for emts5)")
	flags.IntVar(&given.Generations, "generations", 0, "how many (default 10 for emts, 5 for emts5 and 1000 for genetic; emts and genetic run to a given --time-limit)")
	given.Mutation = sched.Preset("").Mutation
	addShare(cmd, &given.Mutation, "mutation", "", "the share of the tasks that change (default 33% at first for emts, and 5% for genetic)")
	addShare(cmd, &given.Shrink, "shrink", "20%", "for emts: the chance that a change takes processors away")
	addFlag(cmd, &given.ShrinkSpread, flagSpec{"sigma-shrink", "SIGMA", "5", "for emts: the spread of how many it takes"}, units.ParseNumber)
	addFlag(cmd, &given.GrowSpread, flagSpec{"sigma-grow", "SIGMA", "5", "for emts: the spread of how many it adds"}, units.ParseNumber)
	addShare(cmd, &given.Delta, "delta", "90%", "for emts and delta-critical: how near to its level's longest path a critical task is")
	return func(algorithm string) (*sched.Evolution, error) {
		for _, name := range []string{"mu", "lambda", "generations", "mutation", "shrink", "sigma-shrink", "sigma-grow", "delta"} {
			if flags.Changed(name) && !strings.HasPrefix(algorithm, "emts") && (name != "delta" || algorithm != "delta-critical") {
				return nil, fmt.Errorf("--%s is for the algorithms emts, emts5 and emts10", name)
			}
		}
		e, preset := given, sched.Preset(algorithm)
		for name, count := range map[string][2]*int{"mu": {&e.Parents, &preset.Parents}, "lambda": {&e.Offspring, &preset.Offspring}, "generations": {&e.Generations, &preset.Generations}} {
			if !flags.Changed(name) {
				*count[0] = *count[1]
			}
		}
		e.UntilStopped = algorithm == "emts" && flags.Changed("time-limit") && !flags.Changed("generations")
		return &e, e.Check()
	}
}
