package diagnose

import (
	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/transform"
)

// In a data-parallel run, most processors spend their time in the same functions as the critical path does. There are
// then many near-identical critical paths, and balance matters beside tuning. The thresholds are judgements.
const (
	// commonShare is the share of the processors that run a function, for it to be common.
	commonShare = 0.75
	// alikeLoad is the share of the mean load that a processor needs to count as alike.
	alikeLoad = 0.5
	// alikeInCommon is the share of its load that such a processor has in common functions.
	alikeInCommon = 0.8
	// alikeProcessors is the share of the processors that must be alike.
	alikeProcessors = 0.75
	// criticalInCommon is the share of the critical path's code that must be in common functions.
	criticalInCommon = 0.5
)

func isCommon(load transform.Load) bool {
	return float64(load.Runners) >= commonShare*float64(len(load.Time))
}

func countAlike(loads *transform.Loads) int {
	inCommon := make([]float64, len(loads.Code))
	for _, load := range loads.Functions {
		if isCommon(load) {
			for p, time := range load.Time {
				inCommon[p] += time
			}
		}
	}

	mean := numeric.Mean(loads.Code)
	alike := 0
	for p, code := range loads.Code {
		if code >= alikeLoad*mean && inCommon[p] >= alikeInCommon*code {
			alike++
		}
	}
	return alike
}

func (s *spread) isDataParallel() bool {
	inCommon := 0.0
	for _, load := range s.loads.Functions {
		if isCommon(load) {
			inCommon += s.criticalByFunction[load.Function]
		}
	}
	mostAreAlike := s.alike >= 2 && float64(s.alike) >= alikeProcessors*float64(len(s.loads.Code))
	return mostAreAlike && inCommon >= criticalInCommon*s.criticalCode
}
