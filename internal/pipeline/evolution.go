package pipeline

import (
	"fmt"
	"strings"

	"github.com/pathtune/pathtune/sched"
)

// EvolutionFlags are the flags for the settings of EMTS. The genetic algorithm for ranks takes two of them too.
var EvolutionFlags = []string{"mu", "lambda", "generations", "mutation", "shrink", "sigma-shrink", "sigma-grow", "delta"}

func isEMTS(algorithm string) bool { return strings.HasPrefix(algorithm, "emts") }

// evolutionFor completes the settings of EMTS. The defaults of some flags differ among the algorithms, so those come
// from the algorithm's preset.
func evolutionFor(algorithm string, settings sched.Evolution, flags Flags) (*sched.Evolution, error) {
	for _, name := range EvolutionFlags {
		applies := isEMTS(algorithm) || name == "delta" && algorithm == "delta-critical"
		if flags.Has(name) && !applies {
			return nil, fmt.Errorf("--%s is for the algorithms emts, emts5 and emts10", name)
		}
	}

	preset := sched.Preset(algorithm)
	if !flags.Has("mu") {
		settings.Parents = preset.Parents
	}
	if !flags.Has("lambda") {
		settings.Offspring = preset.Offspring
	}
	if !flags.Has("mutation") {
		settings.Mutation = preset.Mutation
	}
	if !flags.Has("generations") {
		settings.Generations = preset.Generations
		settings.UntilStopped = algorithm == "emts" && flags.Has("time-limit")
	}
	return &settings, settings.Check()
}
