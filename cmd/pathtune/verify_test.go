package main

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/pipeline"
	"github.com/pathtune/pathtune/internal/testenv"
)

type verdict struct {
	answer
	PredictedGain float64   `json:"predicted_gain"`
	MeasuredGain  float64   `json:"measured_gain"`
	AssuredGain   float64   `json:"assured_gain"`
	LengthsBefore []float64 `json:"lengths_before"`
	Interval      *struct {
		Low, High     float64
		IsWithinNoise bool `json:"within_noise"`
	}
	Load         *struct{ Gain float64 }
	Improvements []struct {
		Type        string
		Improvement float64
	}
}

func verify(t *testing.T, args ...string) (v verdict) {
	t.Helper()
	decode(t, output(t, append([]string{"verify", "--format", "json"}, args...)...), &v)
	return v
}

// The second trace is a real run with 30% off three functions, which took 0.8667 s against 1.0941.
func TestVerifyFindsWhatWasTuned(t *testing.T) {
	before, after := testenv.Data("climate"), testenv.Data("climate-tuned")
	v := verify(t, before, after)
	var names []string
	for _, c := range v.Improvements {
		names = append(names, c.Type)
		if math.Abs(c.Improvement-0.3) > 0.01 {
			t.Errorf("got %+v", c)
		}
	}
	expect(t, "tuned", names, "[radiation ocean_solve regrid]")
	if math.Abs(v.MeasuredGain-0.208) > 0.005 || math.Abs(v.PredictedGain-v.MeasuredGain) > 0.01 {
		t.Errorf("got %+v", v)
	}
	for least, want := range map[string]int{"20%": 0, "22%": pipeline.StatusCheckFailed} {
		var stdout, stderr bytes.Buffer
		expect(t, least, run(t.Context(), []string{"verify", before, after, "--fail-below", least}, &stdout, &stderr), want)
	}
	if got := refusal(t, "verify", before, testenv.Data("tachyon")); !strings.Contains(got, "not runs of one program") {
		t.Errorf("got %s", got)
	}
}

// twoWays has a and then b on one processor, beside c on another.
func twoWays(t *testing.T, a, b, c float64, renames ...string) string {
	graph := fmt.Sprintf(`{"pathtune": 1, "tasks": [{"id": "a", "duration": %v, "processor": 0},
		{"id": "b", "duration": %v, "processor": 0}, {"id": "c", "duration": %v, "processor": 1}]}`, a, b, c)
	return save(t, "g.json", strings.NewReplacer(renames...).Replace(graph))
}

func TestVerifyByHand(t *testing.T) {
	before := twoWays(t, 8, 8, 12)
	for after, want := range map[string]string{
		twoWays(t, 2, 8, 12):                  "0.25 0.25 [{a 0.75}]",
		twoWays(t, 4, 8, 18):                  "-0.125 -0.125 [{a 0.5} {c -0.5}]",
		twoWays(t, 6, 8, 12, `"a"`, `"fast"`): "0.125 0.125 [{a 1}]",
		before:                                "0 0 []",
	} {
		v := verify(t, before, after)
		expect(t, "verify", fmt.Sprint(v.PredictedGain, v.MeasuredGain, v.Improvements), want)
	}
}

// Only the first processor's f shrinks, by 6 of 8. Evenly, that is 3/8 off both, but the run is no shorter.
func TestVerifyExplainsAnUnevenChange(t *testing.T) {
	same := []string{`"id": "a"`, `"id": "a", "type": "f"`, `"id": "c"`, `"id": "c", "type": "f"`}
	text := strings.ReplaceAll(output(t, "verify", twoWays(t, 8, 0, 8, same...), twoWays(t, 2, 0, 8, same...)), "\n", " ")
	if !strings.Contains(text, "predicts a gain of 37.5%") || !strings.Contains(text, "for each one's own it predicts a gain of 0%") {
		t.Errorf("got %s", text)
	}
}

// On two cores the tasks of 4, 3 and 2 end at 5. With the first halved, the last goes to the other core.
func TestVerifyDispatchesAgain(t *testing.T) {
	table := func(a int) string { return save(t, "t.csv", fmt.Sprintf("id,duration\na,%d\nb,3\nc,2\n", a)) }
	v := verify(t, table(4), table(2), "--processors", "2")
	expect(t, "verify", []any{v.Model, v.PredictedGain, v.MeasuredGain}, "[redispatched 0.2 0.2]")
}

// Alone, the first run wants a (16 to 11) and the second c (20 to 12). Over both, a gives 15.5 and c 14.
func TestAdviceOnAverageByHand(t *testing.T) {
	var got struct {
		answer
		Runs struct {
			Least float64 `json:"least_gain"`
			Most  float64 `json:"most_gain"`
		}
	}
	first := twoWays(t, 10, 6, 4)
	decode(t, output(t, "advise", first, twoWays(t, 6, 6, 20), "--top", "1", "--max-improvement", "50%", "--format", "json"), &got)
	expect(t, "plan", []any{got.Makespan, got.Predicted, got.Optimal, got.Recommendations, got.Runs}, "[18 14 true [{c 0.4}] {0 0.4}]")
	expect(t, "disagreement", got.count("runs_disagree"), 1)
	expect(t, "agreement", ask(t, "advise", first, twoWays(t, 10.2, 6, 4)).count("runs_disagree"), 0)
}

// treeOfFourTypes draws a table of nine tasks, each of which but the first depends on an earlier one.
func treeOfFourTypes(t *rapid.T, firstType int) string {
	table := "id,type,duration,depends_on\n"
	for task := range 9 {
		parent := ""
		if task > 0 {
			parent = fmt.Sprint("t", rapid.IntRange(0, task-1).Draw(t, "parent"))
		}
		table += fmt.Sprintf("t%d,k%d,%d,%s\n", task, (firstType+task)%4, rapid.IntRange(1, 20).Draw(t, "duration"), parent)
	}
	return table
}

// meanAfter returns the mean of what whatif predicts for each run.
func meanAfter(t tester, paths, flags []string, improvements ...string) (mean float64) {
	for _, path := range paths {
		mean += predictedWith(t, append([]string{path}, flags...), improvements) / float64(len(paths))
	}
	return mean
}

func TestAdviceOnAverageAgainstAllPairs(t *testing.T) {
	folder := t.TempDir()
	testenv.Check(t, 10, func(t *rapid.T) {
		firstType := rapid.IntRange(0, 3).Draw(t, "first type")
		var paths []string
		for run := range 3 {
			paths = append(paths, saveIn(t, folder, fmt.Sprint(run, ".csv"), treeOfFourTypes(t, firstType)))
		}
		for _, flags := range [][]string{nil, {"--processors", "2"}} {
			best := math.Inf(1)
			for second := range 4 {
				for first := range second {
					best = min(best, meanAfter(t, paths, flags, fmt.Sprint("k", first, "=30%"), fmt.Sprint("k", second, "=30%")))
				}
			}

			plan := ask(t, slices.Concat([]string{"advise", "--top", "2"}, paths, flags)...)
			got := meanAfter(t, paths, flags, plan.improvements()...)
			expect(t, "the plan, by whatif", got, plan.Predicted)
			keepsOrder := flags == nil
			if plan.Optimal && got > best+1e-6 || keepsOrder && !plan.Optimal {
				t.Errorf("%v: got %+v; the best pair gives %v", flags, plan, best)
			}
		}
	})
}
