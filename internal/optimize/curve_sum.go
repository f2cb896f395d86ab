package optimize

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// corner is a point of a curve that is straight between its points.
type corner struct {
	share    float64
	makespan float64
	// growth is how much more of each type the path after it has than the one before. A type may come several times.
	growth []taskgraph.TypeTime
}

// takeover names the type that grows most, or none.
func (c corner) takeover(types *taskgraph.Types) string {
	name, most := "", 0.0
	for _, part := range netTimes(c.growth) {
		if part.Time > most {
			most = part.Time
			name = types.Name(part.Type)
		}
	}
	return name
}

// netTimes sorts the parts by type, and returns the sum for each type where that is not 0.
func netTimes(parts []taskgraph.TypeTime) (sums []taskgraph.TypeTime) {
	slices.SortStableFunc(parts, func(a, b taskgraph.TypeTime) int { return a.Type - b.Type })
	for len(parts) > 0 {
		sum := taskgraph.TypeTime{Type: parts[0].Type}
		for ; len(parts) > 0 && parts[0].Type == sum.Type; parts = parts[1:] {
			sum.Time += parts[0].Time
		}
		if sum.Time != 0 {
			sums = append(sums, sum)
		}
	}
	return sums
}

// sumOfCurves adds them in halves, so that each corner is passed only a few times.
func sumOfCurves(sections []*sectionCurve) []corner {
	if len(sections) > 1 {
		half := len(sections) / 2
		return addCurves(sumOfCurves(sections[:half]), sumOfCurves(sections[half:]))
	}
	corners := sections[0].corners
	slices.SortStableFunc(corners, func(a, b corner) int { return cmp.Compare(a.share, b.share) })
	return slices.CompactFunc(corners, func(a, b corner) bool { return a.share == b.share })
}

// addCurves takes two that run from a share of 0 to 1. The sum has the corners of both.
func addCurves(a, b []corner) []corner {
	sum := make([]corner, 0, len(a)+len(b))
	for i, j := 0, 0; i < len(a); {
		share := min(a[i].share, b[j].share)
		ofA := cornerAt(a, i, share)
		ofB := cornerAt(b, j, share)
		sum = append(sum, corner{share: share, makespan: ofA.makespan + ofB.makespan, growth: slices.Concat(ofA.growth, ofB.growth)})
		if a[i].share == share {
			i++
		}
		if b[j].share == share {
			j++
		}
	}
	return sum
}

// cornerAt returns the corner of some index if that has the share, and else the point on the straight piece before it.
func cornerAt(curve []corner, next int, share float64) corner {
	right := curve[next]
	if right.share == share {
		return right
	}
	left := curve[next-1]
	part := (share - left.share) / (right.share - left.share)
	return corner{share: share, makespan: left.makespan + float64(part*(right.makespan-left.makespan))}
}
