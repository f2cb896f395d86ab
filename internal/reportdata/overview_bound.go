package reportdata

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
)

// How many settings of the sliders are tried. All are judgements.
const (
	minBoundSweeps = 32 // even past the budget
	maxBoundSweeps = 1000
	maxBoundChecks = 16
	minBoundChecks = 4 // even past the budget and the time limit
)

// Bound stands in for a run that is too large for a page to replay. It is some paths, the longest of which no run can beat.
type Bound struct {
	// Paths each have their length, and then the time that each slider can take off them.
	Paths [][]float64
	// Shortfall is the most by which it lay below the truth in so many Checks, as a share of the unchanged run.
	Shortfall float64
	Checks    int
	// AtPlan is the true makespan with the leaders as planned.
	AtPlan float64
}

// setting has the share of each leader's slider, and then that of the slider for the rest of the plan if there is one.
type setting []float64

// findBound gathers the longest paths at many settings of the sliders, and then tries them at others.
func (o *Overview) findBound(ctx context.Context) {
	planned := make(setting, len(o.Leaders))
	for i, leader := range o.Leaders {
		planned[i] = o.Planned[leader.Type]
	}
	if len(o.RestOfPlan) > 0 {
		planned = append(planned, 1)
	}
	checks := min(max(replay.Affordable(o.model, sideBudget), minBoundChecks), maxBoundChecks)
	o.Bound = &Bound{AtPlan: o.model.Makespan(o.sharesOf(planned, o.Types))}
	if len(o.Leaders) < 2 {
		return // the samples have every setting of one slider
	}

	random := rand.New(rand.NewPCG(1, 1)) // fixed, so that a report repeats
	o.gatherPaths(ctx, planned, random)
	for ; o.Bound.Checks < checks && (o.Bound.Checks < minBoundChecks || ctx.Err() == nil); o.Bound.Checks++ {
		sliders := randomSetting(len(planned), random)
		truth := o.model.Makespan(o.sharesOf(sliders, o.Types))
		shortfall := o.gainAt(o.Bound.longestAt(sliders)) - o.gainAt(truth)
		o.Bound.Shortfall = max(o.Bound.Shortfall, shortfall)
	}
}

// gatherPaths takes its paths from a graph that no order beats, so that they hold even where the order changes.
func (o *Overview) gatherPaths(ctx context.Context, planned setting, random *rand.Rand) {
	allOff := slices.Repeat(setting{1}, len(planned))
	relaxed := o.model.Relax(slices.Repeat([]float64{1}, o.Types.Len()))
	sweeper := relaxed.NewSweeper()

	alwaysTried := []setting{make(setting, len(planned)), planned, allOff}
	affordable := replay.Affordable(o.model, replayBudget/2)
	for i := range min(max(affordable, minBoundSweeps), maxBoundSweeps) {
		sliders := randomSetting(len(planned), random)
		if i < len(alwaysTried) {
			sliders = alwaysTried[i]
		} else if ctx.Err() != nil {
			return
		}
		_, path := sweeper.Longest(o.sharesOf(sliders, relaxed))
		o.Bound.add(o.rowOf(path, len(planned)))
	}
}

// sharesOf returns a share for each of the types. Those of a relaxed graph may be one more than the run's own.
func (o *Overview) sharesOf(sliders setting, types *taskgraph.Types) []float64 {
	shares := make([]float64, types.Len())
	for i, leader := range o.Leaders {
		shares[leader.Type] = sliders[i]
	}
	for _, k := range o.RestOfPlan {
		shares[k] = sliders[len(o.Leaders)] * o.Planned[k]
	}
	return shares
}

// randomSetting guesses at what users try: mostly they move only some of the sliders, and not far.
func randomSetting(count int, random *rand.Rand) setting {
	const leastChanceToMove = 0.3
	reaches := []float64{0.3, 0.6, 1}

	reach := reaches[random.IntN(len(reaches))]
	chanceToMove := leastChanceToMove + random.Float64()
	sliders := make(setting, count)
	for i := range sliders {
		if random.Float64() <= chanceToMove {
			sliders[i] = reach * random.Float64()
		}
	}
	return sliders
}

// rowOf returns a path as Bound.Paths has it.
func (o *Overview) rowOf(path taskgraph.Path, sliders int) []float64 {
	row := make([]float64, 1+sliders)
	row[0] = path.Length(nil)
	for _, part := range path.Times {
		i := slices.IndexFunc(o.Leaders, func(leader Leader) bool { return leader.Type == part.Type })
		switch {
		case i >= 0:
			row[1+i] = part.Time
		case part.Type < len(o.Planned) && o.Planned[part.Type] > 0:
			row[sliders] += part.Time * o.Planned[part.Type]
		}
	}
	return row
}

// add keeps a path, unless one with the same times is known.
func (b *Bound) add(row []float64) {
	if !slices.ContainsFunc(b.Paths, func(known []float64) bool { return slices.Equal(known, row) }) {
		b.Paths = append(b.Paths, row)
	}
}

// longestAt works out what the page's script does.
func (b *Bound) longestAt(sliders setting) float64 {
	longest := 0.0
	for _, path := range b.Paths {
		length := path[0]
		for i, share := range sliders {
			length -= path[1+i] * share
		}
		longest = max(longest, length)
	}
	return longest
}
