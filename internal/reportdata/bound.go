package reportdata

import (
	"math/rand/v2"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// Bound is some paths, the longest of which no run can beat.
type Bound struct {
	// Paths have their length, and then the time of each leader on them.
	Paths [][]float64
	// Shortfall is the most by which it lay below the truth in so many Checks, as a share of the unchanged run.
	Shortfall float64
	Checks    int
	// AtPlan is the true makespan with the leaders as planned.
	AtPlan float64
}

// findBound gathers the longest paths at many settings of the leaders, and then tries them at others.
func (s *Overview) findBound() {
	const fewestSweeps, mostSweeps, checks = 32, 1000, 16
	relaxed := s.Replay.Relax(slices.Repeat([]float64{1}, s.Types.Len()))
	sweeper, random := relaxed.NewSweeper(), rand.New(rand.NewPCG(1, 1))
	setting := func(share func(leader Leader) float64) []float64 {
		improvement := make([]float64, relaxed.Len()) // it may have one type more
		for _, leader := range s.Leaders {
			improvement[leader.Type] = share(leader)
		}
		return improvement
	}
	// Users mostly move a few sliders, and not far.
	anySetting := func() []float64 {
		reach, moved := [...]float64{0.3, 0.6, 1}[random.IntN(3)], 0.3+random.Float64()
		return setting(func(Leader) float64 {
			if random.Float64() > moved {
				return 0
			}
			return reach * random.Float64()
		})
	}
	planned := setting(func(l Leader) float64 { return s.Planned[l.Type] })
	s.Bound = &Bound{Checks: checks, AtPlan: s.Replay.Makespan(planned[:s.Types.Len()])}
	if len(s.Leaders) < 2 { // the samples have every setting of one slider
		return
	}
	settings := [][]float64{nil, planned, setting(func(Leader) float64 { return 1 })}
	for i := range min(max(replayBudget/2/s.Subject.Graph.Len(), fewestSweeps), mostSweeps) {
		improvement := anySetting()
		if i < len(settings) {
			improvement = settings[i]
		}
		_, path := sweeper.Longest(improvement)
		s.Bound.add(path, s.Leaders)
	}
	for range checks {
		improvement := anySetting()
		truth := s.Replay.Makespan(improvement[:s.Types.Len()])
		s.Bound.Shortfall = max(s.Bound.Shortfall, s.gainAt(s.Bound.at(improvement, s.Leaders))-s.gainAt(truth))
	}
}

func (b *Bound) add(path taskgraph.Path, leaders []Leader) {
	row := make([]float64, 1+len(leaders))
	row[0] = path.Length(nil)
	for _, part := range path.Times {
		if i := slices.IndexFunc(leaders, func(l Leader) bool { return l.Type == part.Type }); i >= 0 {
			row[1+i] = part.Time
		}
	}
	if !slices.ContainsFunc(b.Paths, func(known []float64) bool { return slices.Equal(known, row) }) {
		b.Paths = append(b.Paths, row)
	}
}

func (b *Bound) at(improvement []float64, leaders []Leader) (longest float64) {
	for _, path := range b.Paths {
		length := path[0]
		for i, leader := range leaders {
			length -= path[1+i] * improvement[leader.Type]
		}
		longest = max(longest, length)
	}
	return longest
}
