package advisor_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testrun"
)

// In the fixture, 1 of setup and 1 of report enclose 6 of heavy on one thread, and 3 each of parse and write on the other.
func TestARangeGoesFromKeptWorkToEvenShares(t *testing.T) {
	var written bytes.Buffer
	if err := testrun.Read(t, testenv.Data("unrecognised-v2.json")).WriteJSON(&written); err != nil {
		t.Fatal(err)
	}
	run := testrun.Parse(t, written.String())

	for name, want := range map[string]advisor.Range{
		"heavy": {Shortest: 2 + 9.0/2, Longest: 8},
		"parse": {Shortest: 2 + 10.5/2, Longest: 8},
		"setup": {Shortest: 7.5, Longest: 7.5},
		"*":     {Shortest: 4, Longest: 4},
	} {
		got, err := advisor.WhatIf(run, advisor.Scenario{Improvements: []advisor.Improvement{{Type: name, Share: 0.5}}})
		if err != nil {
			t.Fatal(err)
		}
		if !testrun.Near(got.Range.Shortest, want.Shortest) || !testrun.Near(got.Range.Longest, want.Longest) ||
			got.Predicted != want.Longest {
			t.Errorf("half of %s: got %v and %v, want %v", name, got.Predicted, *got.Range, want)
		}
	}
}

// In the recorded order only setup and report gain alone, 0.3 each. Heavy gains up to 0.9.
func TestThePlanIsChosenOverTheRange(t *testing.T) {
	plan, err := advisor.Advise(t.Context(), testrun.Read(t, testenv.Data("unrecognised-v2.json")), advisor.Options{Top: 1})
	if err != nil {
		t.Fatal(err)
	}
	if len(plan.Recommendations) != 1 || plan.Recommendations[0].Type != "heavy" || !testrun.Near(plan.Range.Shortest, 7.1) {
		t.Fatalf("got %+v with %v", plan.Recommendations, plan.Range)
	}
	if plan.Predicted != 8 || plan.Optimal || !testrun.Near(*plan.Bound, 7.7) || len(plan.Warnings) > 0 {
		t.Errorf("in the recorded order it takes %v, with the bound %v, optimal %v and %v",
			plan.Predicted, *plan.Bound, plan.Optimal, plan.Warnings)
	}
}

// dealJobs gives each job to the thread that is free first, and returns each thread's time in each function.
func dealJobs(threads int, functions []int, times []float64) (loads [][2]float64, makespan float64) {
	loads = make([][2]float64, threads)
	ends := make([]float64, threads)
	for _, function := range functions {
		thread := slices.Index(ends, slices.Min(ends))
		ends[thread] += times[function]
		loads[thread][function] += times[function]
	}
	return loads, slices.Max(ends)
}

// Whoever takes jobs from a counter ends within one job of an even share, and a range knows nothing of single jobs.
func TestARangeHoldsTheRunOfACounter(t *testing.T) {
	testenv.Check(t, 100, func(r *rapid.T) {
		threads := rapid.IntRange(2, 6).Draw(r, "threads")
		functions := rapid.SliceOfN(rapid.IntRange(0, 1), 60, 200).Draw(r, "functions")
		functions[0] = 0
		times := []float64{rapid.Float64Range(1, 3).Draw(r, "f"), 1}
		loads, _ := dealJobs(threads, functions, times)
		tasks, names := "", ""
		for thread, load := range loads {
			tasks += fmt.Sprintf(`,{"id": %d, "processor": "t%[1]d", "work": {"f": %v, "g": %v}}`, thread, load[0], load[1])
			names += fmt.Sprintf(`,"t%d"`, thread)
		}
		run := testrun.Parse(t, `{"pathtune": 2, "unrecognised": [{"processors": [`+names[1:]+`]}], "tasks": [`+tasks[1:]+`]}`)

		share := rapid.Float64Range(0, 0.9).Draw(r, "share")
		got, err := advisor.WhatIf(run, advisor.Scenario{Improvements: []advisor.Improvement{{Type: "f", Share: share}}})
		if err != nil {
			r.Fatal(err)
		}
		_, truth := dealJobs(threads, functions, []float64{times[0] * (1 - share), 1})
		if truth < got.Range.Shortest-times[0] || truth > got.Range.Shortest+times[0] || got.Range.Longest < got.Predicted {
			r.Errorf("it takes %v, and the range is %v", truth, *got.Range)
		}
	})
}
