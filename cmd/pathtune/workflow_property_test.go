package main

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
)

// recordedRun draws the table of a run that keeps to its edges, and to nothing else. Its types are k0 to k3.
func recordedRun(t *rapid.T) string {
	table := "id,type,duration,start,processor,cores,depends_on\n"
	hosts := rapid.IntRange(1, 3).Draw(t, "hosts")
	var ends []float64
	for task := range rapid.IntRange(2, 17).Draw(t, "tasks") {
		start, parents := 0.0, ""
		for earlier, end := range ends {
			if rapid.SampledFrom([]bool{false, false, true, false, false}).Draw(t, "depends") {
				start = max(start, end)
				parents += fmt.Sprint(" t", earlier)
			}
		}
		if task > 0 && rapid.Bool().Draw(t, "waits for a core") {
			start = max(start, rapid.SampledFrom(ends).Draw(t, "free from"))
		}
		start += rapid.SampledFrom([]float64{0, 0, 0.7, 0, 0, 1.4}).Draw(t, "queueing")
		duration := 0.9 * float64(rapid.IntRange(0, 11).Draw(t, "duration"))
		ends = append(ends, start+duration)

		kind := rapid.IntRange(0, 3).Draw(t, "type")
		host := rapid.IntRange(0, hosts-1).Draw(t, "host")
		cores := rapid.IntRange(1, 2).Draw(t, "cores")
		table += fmt.Sprintf("t%d,k%d,%v,%v,h%d,%d,%s\n", task, kind, duration, start, host, cores, parents)
	}
	return table
}

// otherPlan draws up to two of a table's types, and takes up to half off each.
func otherPlan(t *rapid.T, table string) (improvements []string) {
	for _, kind := range rapid.Permutation([]string{"k0", "k1", "k2", "k3"}).Draw(t, "types")[:2] {
		if strings.Contains(table, kind) {
			percent := 50 - rapid.IntRange(0, 50).Draw(t, "percent below the limit")
			improvements = append(improvements, fmt.Sprintf("%s=%d%%", kind, percent))
		}
	}
	return improvements
}

func TestRandomRunsKeepTheirPromises(t *testing.T) {
	folder := t.TempDir()
	proved, unproved := 0, 0
	testenv.Check(t, 120, func(t *rapid.T) {
		table := recordedRun(t)
		input := []string{saveIn(t, folder, "t.csv", table)}
		advise := func(path string) answer { return ask(t, "advise", path, "--top", "2", "--max-improvement", "50%") }
		plan := advise(input[0])
		if plan.Measured == nil { // No task takes any time.
			return
		}
		if plan.Optimal {
			proved++
		} else {
			unproved++
		}

		expect(t, "order", plan.Workflow.Order, "recorded")
		expect(t, "replay", plan.Makespan, *plan.Measured)
		expect(t, "no change", predictedWith(t, input, nil), plan.Makespan)
		expect(t, "the plan", predictedWith(t, input, plan.improvements()), plan.Predicted)
		for range 6 {
			other := otherPlan(t, table)
			if got := predictedWith(t, input, other); got < *plan.Bound-1e-6 || plan.Optimal && got < plan.Predicted-1e-6 {
				t.Errorf("%v reaches %v, below the bound %v", other, got, *plan.Bound)
			}
		}

		exported := saveIn(t, folder, "g.json", output(t, "export", input[0], "--to", "json"))
		expect(t, "exported", advise(exported).Predicted, plan.Predicted)
		goal := ask(t, "advise", input[0], "--goal", "10%")
		if goal.count("goal_out_of_reach") == 0 && goal.Predicted > 0.9*goal.Makespan+1e-5 {
			t.Errorf("the goal is missed with %v of %v", goal.Predicted, goal.Makespan)
		}
	})
	if min(proved, unproved) < 10 {
		t.Errorf("%d plans are proved and %d are not, so one side goes untested", proved, unproved)
	}
}
