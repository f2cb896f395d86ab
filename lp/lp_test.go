package lp_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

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
		}{
			{row: row(12, 0, 2), want: [3]float64{4, 6, 2}},
			{row: row(18, 3, 2), want: [3]float64{2, 6, 2}},
			{row: row(-3, -1), want: [3]float64{3, 4.5, 2}},
		} {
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

// halfPlane is the points with x*X + y*Y <= Limit.
type halfPlane struct{ X, Y, Limit float64 }

// hundredths keeps coefficients near 1, as the package asks of its callers.
func hundredths(least, most int) *rapid.Generator[float64] {
	return rapid.Map(rapid.IntRange(least, most), func(n int) float64 { return float64(n) / 100 })
}

// In two variables the optimum is at a crossing of two lines, and all of those can be tried.
func TestOptimumIsTheBestVertex(t *testing.T) {
	coefficients := hundredths(-300, 300)
	aroundOrigin := rapid.Custom(func(t *rapid.T) halfPlane {
		return halfPlane{X: coefficients.Draw(t, "x"), Y: coefficients.Draw(t, "y"), Limit: hundredths(1, 100).Draw(t, "limit")}
	})
	unitSquare := []halfPlane{{X: 1, Limit: 1}, {Y: 1, Limit: 1}, {X: -1}, {Y: -1}}

	testenv.OnEachSolver(t, func(t *testing.T, solver lp.Solver) {
		testenv.Check(t, 200, func(t *rapid.T) {
			costX := coefficients.Draw(t, "cost of x")
			costY := coefficients.Draw(t, "cost of y")
			planes := rapid.SliceOfN(aroundOrigin, 1, 6).Draw(t, "rows")
			p := solver.NewProgram([]lp.Column{{Cost: costX, Upper: 1}, {Cost: costY, Upper: 1}})
			defer p.Close()
			for _, plane := range planes {
				p.Add(row(plane.Limit, plane.X, plane.Y))
			}

			x, err := p.Solve(t.Context())
			want := bestVertex(costX, costY, append(planes, unitSquare...))
			if err != nil || math.Abs(costX*x[0]+costY*x[1]-want) > 1e-8 {
				t.Fatalf("got %v, %v, want the value %v", x, err, want)
			}
		})
	})
}

func bestVertex(costX, costY float64, planes []halfPlane) float64 {
	best := math.Inf(1)
	for i, a := range planes {
		for _, b := range planes[:i] {
			determinant := a.X*b.Y - a.Y*b.X
			x := (a.Limit*b.Y - a.Y*b.Limit) / determinant
			y := (a.X*b.Limit - a.Limit*b.X) / determinant
			isInside := determinant != 0
			for _, c := range planes {
				isInside = isInside && c.X*x+c.Y*y <= c.Limit+1e-12
			}
			if isInside {
				best = min(best, costX*x+costY*y)
			}
		}
	}
	return best
}

func TestMPSHasEverySection(t *testing.T) {
	columns := []lp.Column{{Cost: -3, Upper: 4}, {Upper: math.Inf(1)}}
	var text strings.Builder
	err := lp.WriteMPS(&text, columns, []lp.Row{row(18, 3, 2), row(0, 1)}, func(j int) string { return "xy"[j : j+1] })

	const want = "NAME pathtune FREE\nROWS\n N cost\n L r0\n L r1\n" +
		"COLUMNS\n x cost -3\n x r0 3\n x r1 1\n y r0 2\n" +
		"RHS\n rhs r0 18\nBOUNDS\n UP bound x 4\nENDATA\n"
	if err != nil || text.String() != want {
		t.Errorf("got %q, %v, want %q", &text, err, want)
	}
}
