package timecost

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
)

// checkLeap holds the plan that leaps find, from any first price, to the right one and to its own bound.
func checkLeap(t *rapid.T, arcs []Arc, limit Limit, wantLength, wantEffort float64) {
	firstPrice := rapid.SampledFrom([]float64{0, 1, 2.5, 1000}).Draw(t, "first price")
	got := newLeaper(t.Context(), arcs, limit.Saving, firstPrice).reach(t.Context(), limit.Effort)
	length, effort := lengthWith(arcs, got.Savings), effortOf(arcs, got.Savings)
	noise := 1e-10 * longestOf(arcs)
	isRight := math.Abs(length-wantLength) <= noise && math.Abs(effort-wantEffort) <= noise*got.Price
	if !isRight || math.Abs(effort+got.Price*length-got.Bound) > noise*got.Price {
		t.Fatalf("%+v: got a length of %v for %v, and the bound %v at a price of %v; want %v for %v",
			limit, length, effort, got.Bound, got.Price, wantLength, wantEffort)
	}
}

// drawTangle makes networks in which arcs reach back some way, with tied or very unequal times and prices.
func drawTangle(t *rapid.T) []Arc {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1))
	numbers := []func() float64{
		func() float64 { return 1 + random.Float64() },
		func() float64 { return 0.1 * float64(1+random.IntN(3)) },
		func() float64 { return math.Pow(10, 6*random.Float64()-3) },
	}
	time := numbers[rapid.IntRange(0, 2).Draw(t, "times")]
	price := numbers[rapid.IntRange(0, 2).Draw(t, "prices")]
	reach := rapid.SampledFrom([]int32{3, 10, 40}).Draw(t, "reach")

	var arcs []Arc
	for node := range rapid.SampledFrom([]int32{30, 200, 1000}).Draw(t, "nodes") {
		for range 1 + random.IntN(4) {
			length := time()
			most := 0.3 * length * float64(random.IntN(4))
			arcs = append(arcs, Arc{From: max(0, node-random.Int32N(reach)), To: node + 1, Length: length, Most: most, Price: price()})
		}
	}
	return arcs
}

// The two share no pivots, and the walk is held to brute force and to CLP.
func TestLeapsAgreeWithTheWalk(t *testing.T) {
	testenv.Check(t, 60, func(t *rapid.T) {
		arcs := drawTangle(t)
		whole := walk(t.Context(), arcs, noLimit, walking{})
		if curve := Curve(t.Context(), arcs); math.Abs(curve.Effort-whole.Effort) > 1e-9*whole.Effort {
			t.Fatalf("the curve ends at %+v, and section by section at %+v", curve.Corner, whole.Corner)
		}
		part := rapid.SampledFrom([]float64{0.01, 0.3, 0.9, 2}).Draw(t, "part")
		goal := Limit{Saving: part * whole.Saving, Effort: math.Inf(1)}
		budget := Limit{Saving: math.Inf(1), Effort: part * whole.Effort}
		for _, limit := range []Limit{goal, budget} {
			want := walk(t.Context(), arcs, limit, walking{})
			checkLeap(t, arcs, limit, lengthWith(arcs, want.Savings), want.Effort)
		}
	})
}

// endingContext ends after so many looks.
type endingContext struct {
	context.Context
	looksLeft int
}

func (c *endingContext) Err() error {
	c.looksLeft--
	if c.looksLeft < 0 {
		return context.Canceled
	}
	return nil
}

// effortOn reads a curve between its corners.
func effortOn(corners []Corner, saving float64) float64 {
	next := slices.IndexFunc(corners[1:], func(c Corner) bool { return c.Saving >= saving })
	if next < 0 {
		return corners[len(corners)-1].Effort
	}
	left, right := corners[next], corners[next+1]
	return left.Effort + (right.Effort-left.Effort)*(saving-left.Saving)/(right.Saving-left.Saving)
}

func TestStoppedLeapsKeepTheBudgetAndBoundTheBest(t *testing.T) {
	arcs := rings(16, 16, 90, 1)
	limit := Limit{Saving: math.Inf(1), Effort: 30}
	best := walk(t.Context(), arcs, limit, walking{})
	spentAll := false
	for looks := 1; ; looks += 1 + looks/2 {
		got := newLeaper(t.Context(), arcs, limit.Saving, 0).reach(&endingContext{t.Context(), looks}, limit.Effort)
		if !got.IsCutShort {
			break
		}
		effort := effortOf(arcs, got.Savings)
		spentAll = spentAll || effort > 0.999*limit.Effort
		isTooLong := lengthWith(arcs, got.Savings) > longestOf(arcs)-got.Saving+1e-9
		if effort > limit.Effort+1e-9 || isTooLong || got.Bound > best.Effort+got.Price*(longestOf(arcs)-best.Saving)+1e-6 {
			t.Errorf("after %d looks got %+v for %v, with the bound %v", looks, got.Corner, effort, got.Bound)
		}
	}
	if !spentAll {
		t.Error("no stopped search spent its budget")
	}
}

func TestAStoppedCurveHasCornersAllAlong(t *testing.T) {
	arcs := rings(16, 16, 90, 1)
	counter := &endingContext{t.Context(), math.MaxInt}
	whole := Curve(counter, arcs)
	got := Curve(&endingContext{t.Context(), (math.MaxInt - counter.looksLeft) * 9 / 10}, arcs)
	if whole.LacksCorners || !got.LacksCorners || got.IsCutShort || math.Abs(got.Saving-whole.Saving) > 1e-8 {
		t.Fatalf("got %+v, lacking corners: %v; want the end %+v", got.Corner, got.LacksCorners, whole.Corner)
	}
	for _, c := range got.Corners {
		if want := effortOn(whole.Corners, c.Saving); math.Abs(c.Effort-want) > 1e-6 {
			t.Errorf("the corner %+v is off the curve, which has %v", c, want)
		}
	}
}
