package reportdata

import (
	"testing"

	"github.com/pathtune/pathtune/advisor"
)

// predictingTwenty is a run of 100 for which the model predicts 80.
func predictingTwenty(measured float64) advisor.Verification {
	return advisor.Verification{Prediction: advisor.Prediction{Makespan: 100, Predicted: 80}, MeasuredBefore: 100, MeasuredAfter: measured}
}

func TestWhyAPredictionMissed(t *testing.T) {
	for name, c := range map[string]struct {
		measured, fixedGrowth float64
		margin, byProcessor   *float64
		want                  Agreement
	}{
		"1.5 points":                        {measured: 81.5, want: Agrees},
		"2.5 points":                        {measured: 82.5, want: MissIsUnexplained},
		"within the margin":                 {measured: 90, margin: new(0.11), want: MissIsNoise},
		"beyond the margin":                 {measured: 90, margin: new(0.09), want: MissIsUnexplained},
		"processors explain 6 of 10":        {measured: 90, byProcessor: new(86.0), want: MissIsByProcessor},
		"processors explain 4 of 10":        {measured: 90, byProcessor: new(84.0), want: MissIsUnexplained},
		"fixed time grew by 6 of 10":        {measured: 90, fixedGrowth: 6, want: MissIsFixedTime},
		"fixed time shrank, as the run did": {measured: 70, fixedGrowth: -6, want: MissIsFixedTime},
		"fixed time went the other way":     {measured: 70, fixedGrowth: 6, want: MissIsUnexplained},
	} {
		v := predictingTwenty(c.measured)
		v.Margin = c.margin
		v.ByProcessor = c.byProcessor
		v.FixedGrowth = c.fixedGrowth
		if got := AgreementOf(&v); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestAnIntervalEndsAtTheWholeRun(t *testing.T) {
	v := predictingTwenty(50)
	if got := IntervalOf(&v); got != nil {
		t.Errorf("single runs have the interval %v", got)
	}
	for margin, want := range map[float64]Interval{
		0.25: {Low: 0.25, High: 0.75},
		0.75: {Low: -0.25, High: 1, IsWithinNoise: true},
	} {
		v.Margin = &margin
		if got := *IntervalOf(&v); got != want {
			t.Errorf("a margin of %v gives %v, want %v", margin, got, want)
		}
	}
}

func TestTheEffectOfLoad(t *testing.T) {
	for _, c := range []struct {
		loadGain float64
		changes  int
		want     LoadEffect
	}{
		{0.004, 0, LoadHadLittleEffect},
		{0.1, 0, LoadIsPart},
		{0.198, 0, LoadIsAll},
		{0.198, 1, LoadIsPart},
	} {
		v := predictingTwenty(80)
		v.Load = &advisor.LoadChange{Gain: c.loadGain}
		v.Changes = make([]advisor.Change, c.changes)
		if got := LoadEffectOf(&v); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
