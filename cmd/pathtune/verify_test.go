package main

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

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
	v, names := verify(t, before, after), ""
	for _, c := range v.Improvements {
		if names += c.Type + " "; math.Abs(c.Improvement-0.3) > 0.01 {
			t.Errorf("got %+v", c)
		}
	}
	if names != "radiation ocean_solve regrid " || math.Abs(v.MeasuredGain-0.208) > 0.005 || math.Abs(v.PredictedGain-v.MeasuredGain) > 0.01 {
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
	return save(t, "g.json", strings.NewReplacer(renames...).Replace(fmt.Sprintf(`{"pathtune": 1, "tasks": [{"id": "a", "duration": %v, "processor": 0},
		{"id": "b", "duration": %v, "processor": 0}, {"id": "c", "duration": %v, "processor": 1}]}`, a, b, c)))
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
	expect(t, "plan", []any{got.Makespan, got.Predicted, got.Optimal, got.Recommendations, got.Runs, got.count("runs_disagree")}, "[18 14 true [{c 0.4}] {0 0.4} 1]")
	expect(t, "agreement", ask(t, "advise", first, twoWays(t, 10.2, 6, 4)).count("runs_disagree"), 0)
}

func TestAdviceOnAverageAgainstAllPairs(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 5))
		var paths []string
		for range 3 {
			text := "id,type,duration,depends_on\n"
			for task := range 9 {
				text += fmt.Sprintf("t%d,k%d,%d,%s\n", task, (task+int(seed))%4, 1+random.IntN(20), strings.Repeat(fmt.Sprint("t", random.IntN(max(task, 1))), min(task, 1)))
			}
			paths = append(paths, save(t, "t.csv", text))
		}
		for _, more := range [][]string{nil, {"--processors", "2"}} {
			meanAt := func(improvements string) (mean float64) {
				for _, path := range paths {
					mean += ask(t, append([]string{"whatif", path, "--improve", improvements}, more...)...).Predicted / 3
				}
				return mean
			}
			best := math.Inf(1)
			for pair := range 16 {
				if pair/4 < pair%4 {
					best = min(best, meanAt(fmt.Sprintf("k%d=30%%,k%d=30%%", pair/4, pair%4)))
				}
			}
			a, plan := ask(t, append(append([]string{"advise", "--top", "2"}, paths...), more...)...), []string(nil)
			for _, r := range a.Recommendations {
				plan = append(plan, fmt.Sprintf("%s=%v", r.Type, r.Improvement))
			}
			if got := meanAt(strings.Join(plan, ",")); math.Abs(got-a.Predicted) > 1e-6 || a.Optimal && got > best+1e-6 || more == nil && !a.Optimal {
				t.Errorf("seed %d %v: got %+v, which gives %v; the best pair gives %v", seed, more, a, got, best)
			}
		}
	}
}
