package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/sched"
)

var (
	evolutionFlagNames = []string{"mu", "lambda", "generations", "mutation", "shrink", "sigma-shrink", "sigma-grow", "delta"}
	// The genetic algorithm for ranks takes these of them too.
	sharedEvolutionFlagNames = []string{"generations", "mutation"}
)

// addEvolution adds the settings of EMTS, and returns what gives them for an algorithm.
func addEvolution(cmd *cobra.Command) func(algorithm string) (*sched.Evolution, error) {
	var given sched.Evolution
	flags := cmd.Flags()
	flags.IntVar(&given.Parents, "mu", 0, "for emts: how many parents (default 10, or 5 for emts5)")
	flags.IntVar(&given.Offspring, "lambda", 0, "for emts: how many children in a generation (default 100, or 25 for emts5)")
	flags.IntVar(&given.Generations, "generations", 0, "how many generations (default 10 for emts, 5 for emts5 and 1000 for genetic; emts and genetic run to a given --time-limit)")
	given.Mutation = sched.Preset("").Mutation
	addShare(cmd, &given.Mutation, "mutation", "", "the share of the tasks that change (default 33% at first for emts, and 5% for genetic)")
	addShare(cmd, &given.Shrink, "shrink", "20%", "for emts: the chance that a change takes processors away")
	addFlag(cmd, &given.ShrinkSpread, flagSpec{"sigma-shrink", "SIGMA", "5", "for emts: the spread of how many it takes"}, units.ParseNumber)
	addFlag(cmd, &given.GrowSpread, flagSpec{"sigma-grow", "SIGMA", "5", "for emts: the spread of how many it adds"}, units.ParseNumber)
	addShare(cmd, &given.Delta, "delta", "90%", "for emts and delta-critical: how near to its level's longest path a critical task is")
	return func(algorithm string) (*sched.Evolution, error) {
		for _, name := range evolutionFlagNames {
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
