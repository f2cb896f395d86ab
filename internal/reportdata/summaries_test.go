package reportdata

import (
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/sched"
)

func TestAPathIsSummarisedInAFewParts(t *testing.T) {
	for _, c := range []struct {
		times []float64
		named int
		rest  float64
	}{
		{[]float64{30, 20, 20, 10, 10, 10}, 4, 20},
		{[]float64{98.5, 0.75, 0.75}, 1, 1.5},
		{[]float64{99.5, 0.5}, 1, 0},
	} {
		var path advisor.Breakdown
		for _, time := range c.times {
			path.Types = append(path.Types, advisor.Usage{Critical: time})
		}
		if got := SummarisePath(path, 100); len(got.Main) != c.named || got.Rest != c.rest {
			t.Errorf("%v: got %d parts and a rest of %v", c.times, len(got.Main), got.Rest)
		}
	}
}

func TestEnoughProcessorsComeWithinFivePercent(t *testing.T) {
	var all []Scheduled
	for _, makespan := range []float64{200, 106, 104, 100, 101} {
		all = append(all, Scheduled{Schedule: &sched.Schedule{Makespan: makespan}})
	}
	if got := Enough(all).Makespan; got != 104 {
		t.Errorf("got %v, want 104", got)
	}
}

func TestSmallImbalancesAreLeftOut(t *testing.T) {
	balance := &advisor.Balance{Functions: []advisor.UnevenFunction{{Gain: 0.1}, {Gain: 0.004}, {Gain: 0.0004}, {Gain: -0.01}}}
	if got := WorthEveningOut(balance); len(got) != 1 {
		t.Errorf("advice mentions %v", got)
	}
	if got := VisiblyUneven(balance); len(got) != 2 || got[1].Gain != 0.004 {
		t.Errorf("the table has %v", got)
	}
	if got := BetterUneven(balance); len(got) != 1 || got[0].Gain != -0.01 {
		t.Errorf("the losses are %v", got)
	}
}
