package timecost

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
)

func lengthWith(arcs []Arc, savings []float64) float64 {
	earliest := make([]float64, arcs[len(arcs)-1].To+1)
	for i, arc := range arcs {
		earliest[arc.To] = max(earliest[arc.To], earliest[arc.From]+arc.Length-savings[i])
	}
	return earliest[len(earliest)-1]
}

func effortOf(arcs []Arc, savings []float64) float64 {
	effort := 0.0
	for i, arc := range arcs {
		effort += savings[i] * arc.Price
	}
	return effort
}

// The path over the bridge takes 12, and the two others 11. So the bridge saves 1 first, at 1. Then the first and the last arc
// shrink together while the bridge gives that back, at 3 + 3 - 1, and then without it at 6.
func TestABridgeGivesBackWhatItSaved(t *testing.T) {
	arcs := []Arc{
		{From: 0, To: 1, Length: 4, Most: 2, Price: 3},
		{From: 0, To: 2, Length: 7},
		{From: 1, To: 2, Length: 4, Most: 2, Price: 1},
		{From: 1, To: 3, Length: 7},
		{From: 2, To: 3, Length: 4, Most: 2, Price: 3},
	}
	got := Curve(t.Context(), arcs)
	want := []Corner{{}, {Saving: 1, Effort: 1}, {Saving: 2, Effort: 6}, {Saving: 3, Effort: 12}}
	if !slices.Equal(got.Corners, want) || !slices.Equal(got.Savings, []float64{2, 0, 0, 0, 2}) || got.Bound != 12+6*9 {
		t.Errorf("got %+v, want the corners %v", got, want)
	}

	got = Solve(t.Context(), arcs, Limit{Saving: math.Inf(1), Effort: 3.5})
	if want := []float64{0.5, 0, 0.5, 0, 0.5}; !slices.Equal(got.Savings, want) {
		t.Errorf("an effort of 3.5 saves %v, want %v", got.Savings, want)
	}
}

// drawArcs makes small networks with many ties, in which some nodes lead nowhere.
func drawArcs(t *rapid.T) []Arc {
	var arcs []Arc
	for to := range rapid.Int32Range(1, 7).Draw(t, "nodes") {
		for range rapid.IntRange(1, 2).Draw(t, "arcs") {
			length := rapid.IntRange(0, 8).Draw(t, "length")
			arcs = append(arcs, Arc{
				From:   to - rapid.Int32Range(0, to).Draw(t, "back"),
				To:     to + 1,
				Length: float64(length),
				Most:   float64(rapid.IntRange(0, min(length, 2)).Draw(t, "most")),
				Price:  float64(rapid.IntRange(1, 4).Draw(t, "price")),
			})
		}
	}
	return arcs
}

// With whole times, each whole length is reached at least effort by whole savings. So all those are tried.
func TestSolveAgreesWithBruteForce(t *testing.T) {
	testenv.Check(t, 1500, func(t *rapid.T) {
		arcs := drawArcs(t)
		savings := make([]float64, len(arcs))
		saving := float64(rapid.IntRange(1, 6).Draw(t, "saving"))
		target := lengthWith(arcs, savings) - saving
		wantLength, wantEffort := math.Inf(1), 0.0
		var try func(i int, effort float64)
		try = func(i int, effort float64) {
			if i < len(arcs) {
				for savings[i] = 0; savings[i] <= arcs[i].Most; savings[i]++ {
					try(i+1, effort+savings[i]*arcs[i].Price)
				}
			} else if length := max(target, lengthWith(arcs, savings)); length < wantLength || length == wantLength && effort < wantEffort {
				wantLength, wantEffort = length, effort
			}
		}
		try(0, 0)

		got := Solve(t.Context(), arcs, Limit{Saving: saving, Effort: math.Inf(1)})
		effort := effortOf(arcs, got.Savings)
		if lengthWith(arcs, got.Savings) != wantLength || effort != wantEffort || got.Bound != effort+got.Price*wantLength {
			t.Fatalf("got %+v, want a length of %v for %v", got, wantLength, wantEffort)
		}
		checkLeap(t, arcs, Limit{Saving: saving, Effort: math.Inf(1)}, wantLength, wantEffort)
		checkLeap(t, arcs, Limit{Saving: math.Inf(1), Effort: wantEffort}, wantLength, wantEffort)
	})
}

func TestChooseAgreesWithBruteForce(t *testing.T) {
	testenv.Check(t, 1500, func(t *rapid.T) {
		arcs := drawArcs(t)
		count := rapid.IntRange(1, 5).Draw(t, "count")
		lengthOf := func(set uint) float64 {
			savings := make([]float64, len(arcs))
			for i, arc := range arcs {
				savings[i] = arc.Most * float64(set>>i&1)
			}
			return lengthWith(arcs, savings)
		}
		wantLength, wantSize := math.Inf(1), 0
		for set := range uint(1) << len(arcs) {
			if size := bits.OnesCount(set); size <= count {
				if length := lengthOf(set); length < wantLength || length == wantLength && size < wantSize {
					wantLength, wantSize = length, size
				}
			}
		}

		got := Choose(t.Context(), arcs, count, 1e-9)
		var set uint
		for _, arc := range got.Arcs {
			set |= 1 << arc
		}
		if lengthOf(set) != wantLength || len(got.Arcs) != wantSize || got.Bound != wantLength {
			t.Fatalf("got %+v, want a length of %v from %d", got, wantLength, wantSize)
		}
	})
}

// rings has ranks in rings of the given size, without a barrier. After each step a rank waits for its neighbour.
func rings(ranks, ring, steps int32, jitter float64) []Arc {
	random := rand.New(rand.NewPCG(1, 1))
	finishOf := func(step, rank int32) int32 { return max(0, 2*(step*ranks+rank)+2) }
	var arcs []Arc
	for step := range steps {
		for rank := range ranks {
			start := finishOf(step, rank) - 1
			time := 1 + jitter*random.Float64()
			arcs = append(arcs,
				Arc{From: finishOf(step-1, rank), To: start},
				Arc{From: finishOf(step-1, rank-rank%ring+(rank+1)%ring), To: start},
				Arc{From: start, To: start + 1, Length: time, Most: 0.3 * time, Price: 1 / time})
		}
	}
	for rank := range ranks {
		arcs = append(arcs, Arc{From: finishOf(steps-1, rank), To: 2*steps*ranks + 1})
	}
	return arcs
}

func TestWorkGrowsLinearlyWithoutBarriers(t *testing.T) {
	for _, c := range []struct {
		ranks, ring, steps int32
		jitter             float64
	}{{8, 4, 100, 0}, {8, 4, 100, 0.2}, {16, 16, 200, 1}} {
		work := func(steps int32) int {
			goal := Limit{Saving: 0.1 * float64(steps), Effort: math.Inf(1)}
			return Solve(t.Context(), rings(c.ranks, c.ring, steps, c.jitter), goal).Work
		}
		short := work(c.steps)
		long := work(5 * c.steps)
		if short == 0 || long > 8*short {
			t.Errorf("%+v: five times the steps take %d for %d", c, long, short)
		}
	}
}
