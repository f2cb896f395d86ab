package advisor_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/trace"
)

// Five functions of 1 each run in a row, so each that is tuned takes its improvement off the 5.
func fiveInARow(t *testing.T) *trace.Run { return testrun.Serial(t, "a", "b", "c", "d", "e") }

func TestOnlyOptionsWithoutAnyLimitTakeTheDefaults(t *testing.T) {
	onlyA := []advisor.Limit{{Type: "a", MaxImprovement: new(0.5)}}
	for name, c := range map[string]struct {
		options   advisor.Options
		runLimits map[string]float64
		saved     float64
	}{
		"zero":                  {saved: 3 * 0.3},
		"a top":                 {options: advisor.Options{Top: 1}, saved: 0.3},
		"a budget":              {options: advisor.Options{Budget: new(120.0)}, saved: 1.2},
		"the path method":       {options: advisor.Options{Method: advisor.PathMethod}, saved: 5 * 0.3},
		"the run fixes a type":  {runLimits: map[string]float64{"a": 0}, saved: 3 * 0.3},
		"top 0 is all":          {options: advisor.Options{MaxImprovement: 0.1}, saved: 5 * 0.1},
		"0 beside limits":       {options: advisor.Options{Limits: onlyA}, saved: 0.5},
		"0 beside the run's":    {runLimits: map[string]float64{"a": 0.2}, saved: 0.2},
		"0 with no defaults":    {options: advisor.Options{NoDefaults: true}},
		"a top and no defaults": {options: advisor.Options{Top: 3, NoDefaults: true}},
	} {
		run := fiveInARow(t)
		run.Limits = c.runLimits
		plan := advise(t, run, c.options)
		if math.Abs(plan.Predicted-(5-c.saved)) > 1e-6 || !plan.Optimal {
			t.Errorf("%s: got %v, want a proved %v", name, plan.Predicted, 5-c.saved)
		}
	}
}

func TestEveryEntryPointTakesTheDefaults(t *testing.T) {
	ctx, run, zero := t.Context(), fiveInARow(t), advisor.Options{}
	check := func(name string, predicted float64) {
		if !testrun.Near(predicted, 5-3*0.3) {
			t.Errorf("%s: got %v, want 30%% off three functions", name, predicted)
		}
	}

	average, err := advisor.AdviseOnAverage(ctx, []*trace.Run{run, run}, zero)
	if err != nil {
		t.Fatal(err)
	}
	check("AdviseOnAverage", average.Predicted)

	rescheduled, err := advisor.AdviseAndReschedule(ctx, run, zero, advisor.Rescheduling{})
	if err != nil {
		t.Fatal(err)
	}
	check("AdviseAndReschedule", rescheduled.Predicted)

	gains, err := advisor.FindGainByCount(ctx, run, zero)
	if err != nil {
		t.Fatal(err)
	}
	check("FindGainByCount", gains.Choices[len(gains.Choices)-1].Predicted)

	verification, err := advisor.Verify(ctx, run, run, zero)
	if err != nil {
		t.Fatal(err)
	}
	check("Verify", verification.Next.Predicted)
}

func TestTheLinearProgramTakesTheDefaultLimitAndNoTop(t *testing.T) {
	var got, want bytes.Buffer
	if _, err := advisor.WriteMPS(&got, fiveInARow(t), advisor.Options{}); err != nil {
		t.Fatal(err)
	}
	if _, err := advisor.WriteMPS(&want, fiveInARow(t), advisor.Options{MaxImprovement: 0.3}); err != nil {
		t.Fatal(err)
	}
	if got.String() != want.String() {
		t.Errorf("got\n%s\nwant\n%s", &got, &want)
	}
}
