package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/timemodel"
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
	addFlag(cmd, &f.scaling.Model, flagSpec{"model", "NAME", "", "how the tasks without a time model of their own scale with cores; one of " + strings.Join(words, ", ")},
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
