package accuracy

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

// rerun has a program's times before and after some of its functions were really sped up.
type rerun struct {
	program string
	faster  string // such as "radiation=0.5,regrid=0.3"
	before  float64
	after   float64
}

func readReruns(t *testing.T, path string) []rerun {
	t.Helper()
	var reruns []rerun
	for _, row := range testenv.Rows(t, path) {
		reruns = append(reruns, rerun{program: row[0], faster: row[2], before: number(t, row[3]), after: number(t, row[4])})
	}
	return reruns
}

// errorInPoints predicts the re-run from a trace of the run before. A point is a hundredth of the time before.
func (r rerun) errorInPoints(t *testing.T, run *trace.Run) float64 {
	t.Helper()
	var scenario advisor.Scenario
	for item := range strings.SplitSeq(r.faster, ",") {
		name, share, _ := strings.Cut(item, "=")
		scenario.Improvements = append(scenario.Improvements, advisor.Improvement{Type: name, Share: number(t, share)})
	}
	prediction, err := advisor.WhatIf(run, scenario)
	check(t, err)

	predictedSaving := prediction.Makespan - prediction.Predicted
	points := 100 * (predictedSaving - (r.before - r.after)) / r.before
	t.Logf("%s %s: off by %+.2f points", r.program, r.faster, points)
	return math.Abs(points)
}

func TestPredictionsMatchReruns(t *testing.T) {
	byProgram := map[string][]float64{}
	var all []float64
	for _, rerun := range readReruns(t, testenv.Shared(t, "reruns/TRUTH.tsv")) {
		run := read(t, testenv.Shared(t, "reruns/"+rerun.program), trace.Options{})
		if len(run.Warnings) > 0 {
			t.Errorf("%s: got the warnings %v", rerun.program, run.Warnings)
		}
		points := rerun.errorInPoints(t, run)
		byProgram[rerun.program] = append(byProgram[rerun.program], points)
		all = append(all, points)
	}

	expectWorst := func(kind string, published string, reruns int, programs ...string) {
		t.Helper()
		var errors []float64
		for _, program := range programs {
			errors = append(errors, byProgram[program]...)
		}
		expectCount(t, "re-runs of "+kind, len(errors), reruns)
		expectFigure(t, "the worst error for "+kind, slices.Max(errors), published)
	}
	expectWorst("message passing", messagePassingError, messagePassingReruns, "climate", "halo", "pipeline", "polling", "bulk")
	expectWorst("threads", threadsError, threadsReruns, "hybrid")
	expectWorst("a task farm", farmError, farmReruns, "farm")

	expectCount(t, "re-runs", len(all), messagePassingReruns+threadsReruns+farmReruns)
	if worst := slices.Max(all); worst > number(t, headlineError) {
		t.Errorf("the worst error is %v points, and the README says within %s", worst, headlineError)
	}
}

// These are five of the re-runs above. They are in the project, so they are checked without the reference data too.
func TestPredictionsMatchClimateReruns(t *testing.T) {
	run := read(t, testenv.Data("climate"), trace.Options{})
	var errors []float64
	for _, rerun := range readReruns(t, testenv.Data("climate-reruns.tsv")) {
		errors = append(errors, rerun.errorInPoints(t, run))
	}
	expectFigure(t, "the worst error for climate", slices.Max(errors), climateError)
}
