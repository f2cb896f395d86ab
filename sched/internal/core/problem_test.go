package core_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/coretest"
)

// fork is a task of 1 with two successors of 4, over edges of 3.
func fork() *core.Problem {
	p := coretest.New(2, 1, 4, 4)
	coretest.Connect(p, 0, 1, 3)
	coretest.Connect(p, 0, 2, 3)
	return p
}

func TestLevelsAndTailsByHand(t *testing.T) {
	p := fork()
	for name, c := range map[string]struct{ got, want []float64 }{
		"bottom levels": {p.BottomLevels(p.Means()), []float64{8, 4, 4}},
		"static levels": {p.BottomLevels(p.Means().WithoutEdges()), []float64{5, 4, 4}},
		"top levels":    {p.TopLevels(p.Means()), []float64{0, 4, 4}},
		"tails":         {p.Tails(), []float64{8, 4, 4}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

// The three links have the bandwidths 1, 1 and 2, so a unit takes (1 + 1 + 0.5) / 3 on average.
func TestEstimatesOnUnequalProcessors(t *testing.T) {
	p := coretest.New(3, 12)
	p.Speed = []float64{1, 2, 4}
	p.Bandwidth = []float64{4, 1, 2}

	if means := p.Means(); means.Cost[0] != 7 || means.PerVolume != 2.5/3 {
		t.Errorf("the means are %+v", means)
	}
	if minima := p.Minima(); minima.Cost[0] != 3 || minima.PerVolume > 0.5 {
		t.Errorf("the minima are %+v", minima)
	}
}

func TestLoadSlowsANode(t *testing.T) {
	node := core.Node{Load: []core.Load{{From: 4, Share: 0.5}, {From: 10, Share: 0}}}
	for _, c := range []struct{ start, time, want float64 }{
		{start: 0, time: 4, want: 4},
		{start: 0, time: 6, want: 8},
		{start: 6, time: 1, want: 8},
		{start: 0, time: 9, want: 12},
	} {
		if got := node.After(c.start, c.time); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestBoundAndReversalAgainstBruteForce(t *testing.T) {
	testenv.Check(t, 200, func(t *rapid.T) {
		p := coretest.Draw(t, coretest.DrawEvenly(t, 1, 6, "tasks"), coretest.DrawEvenly(t, 1, 3, "processors"))
		p.Speed[0] = float64(coretest.DrawEvenly(t, 1, 2, "speed"))

		optimum := coretest.Optimum(p)
		if bound := p.LowerBound(); bound > optimum+1e-9 {
			t.Errorf("the bound is %v, and the optimum %v", bound, optimum)
		}
		if reversed := coretest.Optimum(p.Reversed()); math.Abs(reversed-optimum) > 1e-9 {
			t.Errorf("the optimum is %v, and backwards %v", optimum, reversed)
		}
	})
}
