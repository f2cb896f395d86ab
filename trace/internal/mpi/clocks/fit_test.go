package clocks

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

func TestFitLine(t *testing.T) {
	// The readings are a million ticks apart.
	for name, c := range map[string]struct {
		ahead []int64
		shift int64
		drift float64
	}{
		"one reading":                {ahead: []int64{40}, shift: 40},
		"a rank that was held up":    {ahead: []int64{40, 40, 9000, 40, 40, 40, 40}, shift: 40},
		"scatter around no shift":    {ahead: []int64{5, -5, 1, 5, -5, 1, 5, -5, 1}},
		"a drift":                    {ahead: []int64{7, 1007, 2007, 3007, 4007, 5007}, shift: 7, drift: 0.001},
		"a drift that no clock has":  {ahead: []int64{-500_000, 0, 500_000}},
		"a slope within the scatter": {ahead: []int64{500, 530, 470, 531, 501, 471, 472, 532, 502}, shift: 501},
	} {
		var all []reading
		for i, ahead := range c.ahead {
			all = append(all, reading{time: int64(i) * 1_000_000, ahead: ahead})
		}
		got := fitLine(all)
		if math.Abs(float64(got.Shift-c.shift)) > 1 || math.Abs(got.Drift-c.drift) > 1e-9 {
			t.Errorf("%s: got %+v, want a shift of %d and a drift of %v", name, got, c.shift, c.drift)
		}
	}
}

func TestCorrectionsComposeAndInvert(t *testing.T) {
	const rounding = 3 // a tick for each correction that is applied
	ticks := rapid.Int64Range(-1e12, 1e12)
	corrections := rapid.Custom(func(t *rapid.T) timeline.Correction {
		drift := rapid.Float64Range(-mostDrift, mostDrift).Draw(t, "drift")
		return timeline.Correction{Origin: ticks.Draw(t, "origin"), Shift: ticks.Draw(t, "shift"), Drift: drift}
	})

	testenv.Check(t, 200, func(t *rapid.T) {
		first := corrections.Draw(t, "first")
		second := corrections.Draw(t, "second")
		time := ticks.Draw(t, "time")
		want := second.Apply(first.Apply(time))
		if got := compose(first, second).Apply(time); max(got-want, want-got) > rounding {
			t.Fatalf("composed they give %d, and in turn %d", got, want)
		}
		if got := inverse(first).Apply(first.Apply(time)); max(got-time, time-got) > rounding {
			t.Fatalf("there and back gives %d", got)
		}
	})
}

// Rank 2 is 100 behind rank 0 by messages, but 1 + 2 by the collectives through rank 1. Only messages reach rank 3.
func TestTheFirstKindOfReadingsIsPreferred(t *testing.T) {
	collectives := readings{{0, 1}: {{ahead: 1}}, {1, 2}: {{ahead: 2}}}
	messages := readings{{0, 2}: {{ahead: 100}}, {2, 3}: {{ahead: 10}}}
	want := []int64{0, 1, 3, 13, 0}
	for rank, got := range chain(len(want), collectives, messages) {
		if got.Shift != want[rank] {
			t.Errorf("rank %d: got %+v, want a shift of %d", rank, got, want[rank])
		}
	}
}
