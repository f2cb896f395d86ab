package reportdata

import (
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/numeric"
)

// All three are judgements.
const (
	// maxMainPoints is how many rows give the shape of a curve at a glance.
	maxMainPoints = 8
	// worthwhileRate is the part of its best gain per percent below which a curve has stopped paying.
	// The page and docs/report.md call it a fifth.
	worthwhileRate = 0.2
	// nearlyAll is the part of its whole gain that a curve must have reached, for the rest not to be worth a word.
	nearlyAll = 0.9
)

// MainPoints picks the few corners that give an exact curve its shape. Starting from the two ends, it keeps adding the
// corner that lies furthest below the lines drawn so far, as the Ramer-Douglas-Peucker algorithm does.
func MainPoints(curve *advisor.Curve) []advisor.CurvePoint {
	tolerance := visibleShare * curve.Makespan
	if len(curve.Points) <= maxMainPoints {
		tolerance = 0 // there is room for all
	}

	picked := []int{0, len(curve.Points) - 1}
	for len(picked) < maxMainPoints {
		corner, isFound := furthestCorner(curve.Points, picked, tolerance)
		if !isFound {
			break
		}
		picked = append(picked, corner)
		slices.Sort(picked)
	}

	points := make([]advisor.CurvePoint, len(picked))
	for i, index := range picked {
		points[i] = curve.Points[index]
	}
	return points
}

// furthestCorner looks only below the lines, since the longest of several straight lines is convex.
func furthestCorner(points []advisor.CurvePoint, picked []int, tolerance float64) (corner int, isFound bool) {
	furthest := tolerance
	for i := 1; i < len(picked); i++ {
		left := points[picked[i-1]]
		right := points[picked[i]]
		slope := (right.Predicted - left.Predicted) / (right.Improvement - left.Improvement)
		for between := picked[i-1] + 1; between < picked[i]; between++ {
			onLine := left.Predicted + slope*(points[between].Improvement-left.Improvement)
			if distance := onLine - points[between].Predicted; distance > furthest {
				furthest = distance
				corner, isFound = between, true
			}
		}
	}
	return corner, isFound
}

// FlatFrom returns the share beyond which an exact curve gains nothing more, if it ends flat.
func FlatFrom(curve *advisor.Curve) (share float64, endsFlat bool) {
	lastCorner := curve.Points[len(curve.Points)-2]
	end := curve.Points[len(curve.Points)-1]
	return lastCorner.Improvement, lastCorner.Predicted-end.Predicted <= numeric.TimeTolerance*curve.Makespan
}

// MostGain returns the largest gain at any of the points. Where the order changes with the times, it need not be at the last.
func MostGain(makespan float64, points []advisor.CurvePoint) float64 {
	shortest := points[0].Predicted
	for _, point := range points {
		shortest = min(shortest, point.Predicted)
	}
	return Gain(makespan, shortest)
}

// Payoff says how far tuning one type alone is worth it.
type Payoff struct {
	Kind PayoffKind
	// Share is where the curve stops paying, and Gain what it gains there. MostGain is what it gains at best.
	Share    float64
	Gain     float64
	MostGain float64
}

// PayoffKind is the shape of a curve.
type PayoffKind int

// The shapes.
const (
	NeverPays    PayoffKind = iota
	StopsPaying             // nearly all of the gain is reached at the Share
	PaysMuchLess            // beyond the Share there is much more to gain, but slowly
	PaysToTheEnd
)

// PayoffOf takes exact corners or samples, from a share of 0 to 1.
func PayoffOf(makespan float64, points []advisor.CurvePoint) Payoff {
	stop := stopsPayingAt(points)
	payoff := Payoff{Share: stop.Improvement, Gain: Gain(makespan, stop.Predicted), MostGain: MostGain(makespan, points)}
	switch {
	case payoff.Share == 0:
		payoff.Kind = NeverPays
	case payoff.Gain < nearlyAll*payoff.MostGain:
		payoff.Kind = PaysMuchLess
	case payoff.Share < 1:
		payoff.Kind = StopsPaying
	default:
		payoff.Kind = PaysToTheEnd
	}
	return payoff
}

// stopsPayingAt returns the first point from which no later one can be reached at a worthwhile rate.
// It looks at all later points, and not just the next, since a sampled curve may pause and then fall again.
func stopsPayingAt(points []advisor.CurvePoint) advisor.CurvePoint {
	worthwhile := worthwhileRate * bestRate(points)
	stop := points[0]
	for _, later := range points[1:] {
		if rateBetween(stop, later) > worthwhile {
			stop = later
		}
	}
	return stop
}

// bestRate returns the most time saved per share taken off, from the first point to any other.
func bestRate(points []advisor.CurvePoint) float64 {
	best := 0.0
	for _, later := range points[1:] {
		best = max(best, rateBetween(points[0], later))
	}
	return best
}

// rateBetween is 0 where no more than rounding is saved.
func rateBetween(start, later advisor.CurvePoint) float64 {
	saved := start.Predicted - later.Predicted
	if saved <= numeric.TimeTolerance*start.Predicted {
		return 0
	}
	return saved / (later.Improvement - start.Improvement)
}

// AreAllProved reports whether the choice for every number of types is proved best.
func AreAllProved(byCount *advisor.GainByCount) bool {
	return !slices.ContainsFunc(byCount.Choices, func(choice advisor.Choice) bool { return !choice.Optimal })
}

// EndsAboveFloor reports whether more types than the last choice has would gain still more. There must be a choice.
func EndsAboveFloor(byCount *advisor.GainByCount) bool {
	last := byCount.Choices[len(byCount.Choices)-1]
	return last.Predicted > byCount.Floor+numeric.TimeTolerance*byCount.Makespan
}
