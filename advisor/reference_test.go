package advisor_test

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

func read(t testing.TB, path string, options trace.Options) *trace.Run {
	t.Helper()
	run, err := trace.Read(t.Context(), path, options)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func number(t testing.TB, text string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// checkRerun holds a prediction against a row of times that were measured after really speeding functions up.
func checkRerun(t *testing.T, run *trace.Run, row []string) {
	t.Helper()
	var scenario advisor.Scenario
	for item := range strings.SplitSeq(row[2], ",") {
		name, share, _ := strings.Cut(item, "=")
		scenario.Improvements = append(scenario.Improvements, advisor.Improvement{Type: name, Share: number(t, share)})
	}
	p, err := advisor.WhatIf(run, scenario)
	if err != nil {
		t.Fatal(err)
	}
	before, after := number(t, row[3]), number(t, row[4])
	points := 100 * ((p.Makespan - p.Predicted) - (before - after)) / before
	t.Logf("%s %s: off by %+.2f points", row[0], row[2], points)
	if math.Abs(points) > 1.5 {
		t.Errorf("%s %s: the prediction is off by more than 1.5 points", row[0], row[2])
	}
}

func TestPredictionsMatchClimateReruns(t *testing.T) {
	run := read(t, testenv.Data("climate"), trace.Options{})
	for _, row := range testenv.Rows(t, testenv.Data("climate-reruns.tsv")) {
		checkRerun(t, run, row)
	}
}

func TestPredictionsMatchReruns(t *testing.T) {
	for _, row := range testenv.Rows(t, testenv.Shared(t, "reruns/TRUTH.tsv")) {
		run := read(t, testenv.Shared(t, "reruns/"+row[0]), trace.Options{})
		if got := codes(run.Warnings); got != "" {
			t.Errorf("%s: got warnings %v", row[0], run.Warnings)
		}
		checkRerun(t, run, row)
	}
}

func codes(warnings []trace.Warning) string {
	var list []string
	for _, w := range warnings {
		list = append(list, w.Code)
	}
	return strings.Join(list, " ")
}

func TestCriticalTimesMatchScalasca(t *testing.T) {
	var path *advisor.CriticalPath
	var length float64
	for _, row := range testenv.Rows(t, testenv.Shared(t, "traces/otf2/SCALASCA.tsv")) {
		archive, function, want := row[0], row[1], number(t, row[2])
		if strings.HasPrefix(function, "MPI_") {
			continue
		}
		if function == "total" {
			run := read(t, testenv.Shared(t, "traces/otf2/"+archive), trace.Options{WholeRun: true})
			path, length = advisor.FindCriticalPath(run, advisor.PathOptions{}), want
			continue
		}
		got := math.Inf(1)
		for _, entry := range path.Profile {
			if entry.Type == function {
				got = entry.Critical
			}
		}
		t.Logf("%s %s: off by %+.2f%% of the run", archive, function, 100*(got-want)/length)
		if math.Abs(got-want) > 0.02*length {
			t.Errorf("%s: %s has critical time %v, and Scalasca %v", archive, function, got, want)
		}
	}
}
