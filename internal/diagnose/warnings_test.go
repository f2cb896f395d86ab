package diagnose_test

import (
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/trace"
)

func TestShortFunctions(t *testing.T) {
	// A call of solve takes 5 µs with the io below it, which is not under the threshold.
	run := testrun.Parse(t, testrun.Nested)
	short := diagnose.ShortFunctions(run)
	if len(short) != 1 || short[0].Function.Name != "io" || !testrun.Near(short[0].PerVisit, 5.0/2000001) {
		t.Errorf("got %+v", short)
	}

	warnings := diagnose.Warnings(run)
	if got := testrun.Codes(warnings); got != "short_functions" {
		t.Fatalf("got warnings %q", got)
	}
	// The warning of few samples sends users to hooks, so this one must not send them back.
	if remedy := warnings[0].Message; strings.Contains(remedy, "sampl") || !strings.Contains(remedy, "exclude-function-list") {
		t.Errorf("got %q", remedy)
	}
}

func TestAnObstacleIsNamedIfItIsLargeOrBeatsThePlan(t *testing.T) {
	// Of a run of 100, overhead costs 15, capacity 30 and the quota 5.
	bottlenecks := &replay.Bottlenecks{WithoutOverhead: 85, UnlimitedCores: 70, WithoutQuotas: 65}
	for predicted, want := range map[float64]string{60: "limited_by_capacity", 99: "limited_by_capacity limited_by_overhead"} {
		if got := testrun.Codes(diagnose.Obstacles(testrun.Serial(t, "a"), bottlenecks, 100, predicted)); got != want {
			t.Errorf("beside a plan for %v: got %q, want %q", predicted, got, want)
		}
	}

	unreliable := &trace.Run{Warnings: []trace.Warning{{Code: trace.Unreliable}}}
	if got := testrun.Codes(diagnose.Obstacles(unreliable, bottlenecks, 100, 99)); got != "limited_by_overhead" {
		t.Errorf("with edges missing: got %q", got)
	}
}

func TestANameMakesNoMaster(t *testing.T) {
	run := testrun.Parse(t, `{"pathtune": 2, "tasks": [{"id": "a", "duration": 1, "processor": "(master)"}]}`)
	if link := diagnose.FindLink(run); link != nil {
		t.Errorf("got %+v", link)
	}
}
