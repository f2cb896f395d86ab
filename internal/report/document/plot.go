package document

import "slices"

// Plots are shown side by side.
type Plots []Plot

// Plot is lines through points. Its JSON is what the page's script reads.
type Plot struct {
	Title string    `json:"-"`
	Note  string    `json:"-"`
	XAxis Axis      `json:"xAxis"`
	YAxis Axis      `json:"yAxis"`
	X     []float64 `json:"x"`
	Lines []Line    `json:"lines"`
	// Mark is a point to ring, or nil.
	Mark *[2]float64 `json:"mark"`
	// Limit is an x to draw a dashed line at, or nil. Ceiling is such a y.
	Limit   *float64 `json:"limit"`
	Ceiling *float64 `json:"ceiling"`
	// IsStepped keeps each value until the next x. ShowsPoints is for a few samples, between which nothing is known.
	IsStepped   bool `json:"isStepped"`
	ShowsPoints bool `json:"showsPoints"`
}

// Axis is a named quantity. Only a Time has a Unit.
type Axis struct {
	Name string   `json:"name"`
	Kind AxisKind `json:"kind"`
	Unit string   `json:"unit"`
	// IsLogarithmic needs all values to be above 0.
	IsLogarithmic bool `json:"isLogarithmic"`
}

// wideRange is the ratio of values beyond which the small ones would crowd into a corner. It is a judgement.
const wideRange = 16

// Spanning returns the axis, made logarithmic if the values lie far apart. There must be some.
func (a Axis) Spanning(values ...[]float64) Axis {
	all := slices.Concat(values...)
	least := slices.Min(all)
	a.IsLogarithmic = least > 0 && slices.Max(all) > wideRange*least
	return a
}

// AxisKind says how the values on an axis are written.
type AxisKind string

// The kinds of axis.
const (
	Share AxisKind = "share"
	Count AxisKind = "count"
	Time  AxisKind = "time"
	// Memory is in mebibytes.
	Memory AxisKind = "memory"
)

// Line has a value for each of its plot's X.
type Line struct {
	Key
	Y []float64 `json:"y"`
}

// maxPlotGroups is more than a plot is wide in pixels, so thinning loses nothing that could be seen.
const maxPlotGroups = 2048

// Thinned returns a plot of one line with few enough points for a page.
// It cuts the points into groups of neighbours, and keeps the lowest and the highest of each, so that no outlier is lost.
func (p Plot) Thinned() Plot {
	line := p.Lines[0]
	groupSize := (len(p.X) + maxPlotGroups - 1) / maxPlotGroups

	var keptX, keptY []float64
	for first := 0; first < len(p.X); first += groupSize {
		group := line.Y[first:min(first+groupSize, len(p.X))]
		lowest := slices.Index(group, slices.Min(group))
		highest := slices.Index(group, slices.Max(group))
		for _, i := range slices.Compact([]int{min(lowest, highest), max(lowest, highest)}) {
			keptX = append(keptX, p.X[first+i])
			keptY = append(keptY, group[i])
		}
	}

	p.X = keptX
	p.Lines = []Line{{Key: line.Key, Y: keptY}}
	return p
}
