package lp_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/lp"
)

func row(limit float64, coefficients ...float64) lp.Row {
	r := lp.Row{Limit: limit}
	for j, c := range coefficients {
		r.Terms = append(r.Terms, lp.Term{Column: j, Coefficient: c})
	}
	return r
}

func TestRowsArriveOneByOne(t *testing.T) {
	testenv.OnEachSolver(t, func(t *testing.T, solver lp.Solver) {
		p := solver.NewProgram([]lp.Column{{Cost: -3, Upper: 4}, {Cost: -5, Upper: math.Inf(1)}, {Cost: -1, Upper: 2}})
		defer p.Close()
		if _, err := p.Solve(t.Context()); !errors.Is(err, lp.ErrUnbounded) {
			t.Errorf("got %v, want it unbounded", err)
		}
		for _, step := range []struct {
			row  lp.Row
			want [3]float64
		}{{row(12, 0, 2), [3]float64{4, 6, 2}}, {row(18, 3, 2), [3]float64{2, 6, 2}}, {row(-3, -1), [3]float64{3, 4.5, 2}}} {
			p.Add(step.row)
			x, err := p.Solve(t.Context())
			if err != nil || math.Abs(x[0]-step.want[0])+math.Abs(x[1]-step.want[1])+math.Abs(x[2]-step.want[2]) > 1e-9 {
				t.Errorf("got %v, %v, want %v", x, err, step.want)
			}
		}
		p.Add(row(1, 1))
		if _, err := p.Solve(t.Context()); !errors.Is(err, lp.ErrInfeasible) {
			t.Errorf("got %v, want it infeasible", err)
		}
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := p.Solve(ended); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want it cancelled", err)
		}
	})
}

// In two variables the optimum is at a crossing of two lines, and all of those can be tried.
func TestOptimumIsTheBestVertex(t *testing.T) {
	testenv.OnEachSolver(t, func(t *testing.T, solver lp.Solver) {
		random := rand.New(rand.NewPCG(1, 2))
		for range 200 {
			cost := [2]float64{random.NormFloat64(), random.NormFloat64()}
			p := solver.NewProgram([]lp.Column{{Cost: cost[0], Upper: 1}, {Cost: cost[1], Upper: 1}})
			lines := [][3]float64{{1, 0, 1}, {0, 1, 1}, {-1, 0, 0}, {0, -1, 0}}
			for range 4 {
				line := [3]float64{random.NormFloat64(), random.NormFloat64(), random.Float64()}
				lines = append(lines, line)
				p.Add(row(line[2], line[0], line[1]))
			}
			x, err := p.Solve(t.Context())
			p.Close()
			if want := bestVertex(cost, lines); err != nil || math.Abs(cost[0]*x[0]+cost[1]*x[1]-want) > 1e-8 {
				t.Fatalf("cost %v, lines %v: got %v, %v, want the value %v", cost, lines, x, err, want)
			}
		}
	})
}

func bestVertex(cost [2]float64, lines [][3]float64) float64 {
	best := math.Inf(1)
	for i, a := range lines {
		for _, b := range lines[:i] {
			determinant := a[0]*b[1] - a[1]*b[0]
			x, y := (a[2]*b[1]-a[1]*b[2])/determinant, (a[0]*b[2]-a[2]*b[0])/determinant
			isInside := determinant != 0
			for _, c := range lines {
				isInside = isInside && c[0]*x+c[1]*y <= c[2]+1e-12
			}
			if isInside {
				best = min(best, cost[0]*x+cost[1]*y)
			}
		}
	}
	return best
}
