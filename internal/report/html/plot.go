package html

import "slices"

// Axis is a quantity: "share", "count", or "time" in a unit.
type Axis struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	Unit string `json:"unit"`
}

// Plot is lines through points.
type Plot struct {
	Title string    `json:"-"`
	Note  string    `json:"-"`
	XAxis Axis      `json:"xAxis"`
	YAxis Axis      `json:"yAxis"`
	X     []float64 `json:"x"`
	Lines []Line    `json:"lines"`
	// Mark is a point to ring, and Limit an x to draw a dashed line at.
	Mark  *[2]float64 `json:"mark"`
	Limit *float64    `json:"limit"`
}

// Line has a value for each of its plot's X.
type Line struct {
	Key
	Y []float64 `json:"y"`
}

// Thinned keeps, of a plot with one line and very many points, the lowest and the highest of each run of them.
func (p Plot) Thinned() Plot {
	const mostRuns = 2048
	size, line := (len(p.X)+mostRuns-1)/mostRuns, p.Lines[0]
	thin := p
	thin.X, thin.Lines = nil, []Line{{Key: line.Key}}
	for first := 0; first < len(p.X); first += size {
		run := line.Y[first:min(first+size, len(p.X))]
		low, high := slices.Index(run, slices.Min(run)), slices.Index(run, slices.Max(run))
		for _, i := range slices.Compact([]int{min(low, high), max(low, high)}) {
			thin.X, thin.Lines[0].Y = append(thin.X, p.X[first+i]), append(thin.Lines[0].Y, run[i])
		}
	}
	return thin
}
