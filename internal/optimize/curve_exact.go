package optimize

// The exact curve of a run in a fixed order.
//
// A long run has corners in proportion to its tasks, so a sweep of all of it for each would be quadratic work. But the makespan
// is the sum of the sections between barriers, and so is the curve. Each corner is found by sweeps of its own section alone:
//
//  1. Find the longest path of each section at the shares 0 and 1.
//  2. Sweep where two known paths cross. Either that is a corner, or a third path is longer there.
//  3. Go on with the most doubtful crossing of any section, so that an early end leaves a good curve.
//  4. Add up the sections' curves (curve_sum.go).

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// curveSearch is what the sections share.
type curveSearch struct {
	types      *taskgraph.Types
	isImproved []bool // by type
	spans      *priority.Queue[span]

	times    []float64        // scratch, by task of a section
	pathSums graph.SparseSums // scratch, by type
}

// sectionCurve is what is known of the curve of one section.
type sectionCurve struct {
	graph.Section
	tasks     []splitTime
	tolerance float64 // its share of the whole run's
	corners   []corner
	doubt     float64 // the most of any span that is left unexplored
}

// splitTime is a task's time in the improved types, and in all others.
type splitTime struct{ improved, fixed float64 }

// tangent is the longest path at one improvement. The curve touches it there, and lies above it elsewhere.
type tangent struct {
	share    float64
	makespan float64
	fall     float64 // how much the path shrinks from a share of 0 to 1
	path     taskgraph.Path
}

// span is a stretch of a curve between two tangents. The curve lies between them and the chord.
type span struct {
	section     *sectionCurve
	left, right tangent
	crossing    float64 // the share at which the tangents cross
	doubt       float64 // how far the chord is above them there
}

func (p *pool) exactCurve(ctx context.Context, types []int) Curve {
	search := newCurveSearch(p.types, types)
	var sections []*sectionCurve
	for _, section := range graph.Of(p.types.Graph()).Sections() {
		sections = append(sections, search.begin(section))
	}
	for search.spans.Len() > 0 && ctx.Err() == nil {
		search.explore(search.spans.Next())
	}
	for search.spans.Len() > 0 {
		search.spans.Next().leaveUnexplored()
	}

	curve := Curve{Makespan: p.makespan}
	for _, section := range sections {
		curve.MaxError += section.doubt
	}
	curve.IsCutShort = curve.MaxError > 0
	for _, c := range sumOfCurves(sections) {
		curve.Points = append(curve.Points, CurvePoint{Improvement: c.share, Predicted: c.makespan, Takeover: c.takeover(p.types)})
	}
	curve.Points[0].Predicted = p.makespan // which the sum matches but for rounding
	return curve
}

func newCurveSearch(types *taskgraph.Types, improved []int) *curveSearch {
	c := &curveSearch{
		types:      types,
		isImproved: make([]bool, types.Len()),
		spans:      priority.NewQueue(func(a, b span) int { return cmp.Compare(b.doubt, a.doubt) }),
		pathSums:   graph.NewSparseSums(types.Len()),
	}
	for _, k := range improved {
		c.isImproved[k] = true
	}
	return c
}

// begin is step 1.
func (c *curveSearch) begin(section graph.Section) *sectionCurve {
	first, count := section.Tasks()
	s := &sectionCurve{Section: section, tasks: make([]splitTime, count)}
	for i := range s.tasks {
		for k, work := range c.types.Work(taskgraph.Task(int(first) + i)) {
			if c.isImproved[k] {
				s.tasks[i].improved += work.Time
			} else {
				s.tasks[i].fixed += work.Time
			}
		}
	}

	unchanged := c.tangentAt(s, 0)
	gone := c.tangentAt(s, 1)
	s.tolerance = numeric.TimeTolerance * unchanged.makespan
	s.corners = []corner{{share: 0, makespan: unchanged.makespan}, {share: 1, makespan: gone.makespan}}
	c.spans.Add(newSpan(s, unchanged, gone))
	return s
}

func (c *curveSearch) tangentAt(s *sectionCurve, share float64) tangent {
	c.times = slices.Grow(c.times[:0], len(s.tasks))[:len(s.tasks)]
	for i, task := range s.tasks {
		c.times[i] = task.fixed + float64(task.improved*(1-share)) // The conversion forbids a fused multiply-add.
	}

	t := tangent{share: share}
	first, _ := s.Tasks()
	t.makespan = s.Longest(c.times, func(task int32) {
		t.fall += s.tasks[task-first].improved
		for k, work := range c.types.Work(taskgraph.Task(task)) {
			c.pathSums.Add(k, work.Time)
		}
	})
	t.path.Times = c.takeSums()
	return t
}

// takeSums returns the pathSums in order of type, and clears them.
func (c *curveSearch) takeSums() []taskgraph.TypeTime {
	defer c.pathSums.Clear()
	slices.Sort(c.pathSums.Used)
	sums := make([]taskgraph.TypeTime, len(c.pathSums.Used))
	for i, k := range c.pathSums.Used {
		sums[i] = taskgraph.TypeTime{Type: k, Time: c.pathSums.Sum[k]}
	}
	return sums
}

func newSpan(section *sectionCurve, left, right tangent) span {
	s := span{section: section, left: left, right: right, crossing: left.share}
	width := right.share - left.share
	if left.fall > right.fall && width > 0 {
		offset := (left.makespan - right.makespan - right.fall*width) / (left.fall - right.fall)
		offset = min(max(offset, 0), width)
		chordSlope := (right.makespan - left.makespan) / width
		s.crossing = left.share + offset
		s.doubt = (left.fall + chordSlope) * offset
	}
	return s
}

// explore is step 2.
func (c *curveSearch) explore(s span) {
	section := s.section
	atCrossing := s.left.makespan - s.left.fall*(s.crossing-s.left.share)
	if s.doubt > section.tolerance {
		if middle := c.tangentAt(section, s.crossing); middle.makespan > atCrossing+section.tolerance {
			c.spans.Add(newSpan(section, s.left, middle))
			c.spans.Add(newSpan(section, middle, s.right))
			return
		}
	}

	isBent := s.left.fall > s.right.fall+section.tolerance
	isInside := s.crossing > numeric.TimeTolerance && s.crossing < 1-numeric.TimeTolerance
	if isBent && isInside {
		section.corners = append(section.corners, corner{share: roundShare(s.crossing, 1), makespan: atCrossing, growth: s.growth()})
	}
}

// leaveUnexplored takes the chord for the curve.
func (s span) leaveUnexplored() {
	s.section.doubt = max(s.section.doubt, s.doubt)
	for _, end := range []tangent{s.left, s.right} {
		s.section.corners = append(s.section.corners, corner{share: end.share, makespan: end.makespan})
	}
}

// growth returns how much more of each type the right path has than the left.
func (s span) growth() []taskgraph.TypeTime {
	parts := slices.Clone(s.right.path.Times)
	for _, part := range s.left.path.Times {
		parts = append(parts, taskgraph.TypeTime{Type: part.Type, Time: -part.Time})
	}
	return netTimes(parts)
}
