package bench

import (
	"math"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/sharing"
)

// instanceWith gives each heuristic a makespan of 10, except those that are named.
func instanceWith(heuristics []sharing.Heuristic, makespans map[string]float64) filesInstance {
	ones := slices.Repeat([]float64{1}, len(heuristics))
	instance := filesInstance{seconds: ones}
	for _, heuristic := range heuristics {
		makespan, isNamed := makespans[heuristic.Name]
		if !isNamed {
			makespan = 10
		}
		instance.makespans = append(instance.makespans, makespan)
	}
	return instance
}

// "duration" leads where the lists are scored, but "payoff" is chosen. Its ratios to sufferage are 1.2, 0.9 and 1.2.
func TestTheBestListIsChosenOnOtherInstances(t *testing.T) {
	training := []filesInstance{
		instanceWith(sharing.SortedLists, map[string]float64{"payoff": 5}),
		instanceWith(sharing.SortedLists, map[string]float64{"duration": 9}),
	}
	var scored []filesInstance
	for _, payoff := range []float64{12, 9, 12} {
		scored = append(scored, instanceWith(sharing.All, map[string]float64{"payoff": payoff, "duration": 5}))
	}

	got := summariseFiles(scored, bestList(training))
	if got.BestList != "payoff" || got.Scores[0].Heuristic != "duration" || got.Shorter != 1 || got.Longer != 2 {
		t.Errorf("%s leads; %s is chosen, shorter on %d and longer on %d", got.Scores[0].Heuristic, got.BestList, got.Shorter, got.Longer)
	}
	// The standard error is 0.1.
	if math.Abs(got.MakespanRatio-1.1) > 1e-9 || math.Abs(got.MakespanRatioMargin-0.196) > 1e-3 {
		t.Errorf("got %v ± %v, want 1.1 ± 0.196", got.MakespanRatio, got.MakespanRatioMargin)
	}
}

func TestTrainingInstancesAreAlikeButNeverScored(t *testing.T) {
	rules := FilesRules{Instances: 14, Tasks: 10, Workers: 2, Seed: 1}
	seeds := map[uint64]bool{}
	for i := range rules.Instances {
		scored, training := rules.sweep(i), rules.trainingSweep(i)
		seeds[scored.Seed] = true
		seeds[training.Seed] = true
		if training.Family != scored.Family || training.Ratio != scored.Ratio {
			t.Errorf("got %+v beside %+v", training, scored)
		}
	}
	if len(seeds) != 2*rules.Instances {
		t.Errorf("%d instances have %d seeds", 2*rules.Instances, len(seeds))
	}
}
