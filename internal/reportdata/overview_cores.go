package reportdata

import (
	"context"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace"
)

// Both are judgements. Each number of cores costs a replay.
const (
	countsPerDoubling = 3
	// coarseHalvings is how far below the numbers that matter a very large run is played, at one number for each doubling.
	coarseHalvings = 2
)

// CoreCurve is the untuned run time of a workflow against its cores, where any task may have any core.
type CoreCurve struct {
	Counts    []int
	Makespans []float64
	// Own is the run's number, or 0 if it has no limit.
	Own int
	// Enough comes within WorthMoreProcessors of the Shortest, on which any number ends. It is 0 if none does.
	Enough             int
	AtEnough, Shortest float64
	// WithoutLimits is the run time if no task waited for memory or anything else either.
	WithoutLimits float64
}

// coreCurveOf returns nil unless the run's tasks share cores, and if the context ends.
func coreCurveOf(ctx context.Context, run *trace.Run) *CoreCurve {
	if ctx.Err() != nil {
		return nil
	}
	reach := replay.BottlenecksOf(run)
	makespan := run.Graph.Makespan()
	if reach == nil || makespan == 0 {
		return nil
	}

	curve := &CoreCurve{Own: replay.TraitsOf(run).Cores, Shortest: min(makespan, reach.UnlimitedCores), WithoutLimits: reach.WithoutQuotas}
	sizer := replay.NewCoreSizer(run)
	makespanOn := func(cores int) float64 {
		if curve.Own > 0 && cores >= curve.Own { // The engine's own order may be better than its replay, and more cores allow it too.
			return min(makespan, sizer.MakespanOn(cores))
		}
		return sizer.MakespanOn(cores)
	}
	curve.Enough, _ = sizer.Enough(ctx, reach.UnlimitedCores)
	if curve.Own > 0 && curve.Own < curve.Enough && isNear(makespan, curve.Shortest) {
		curve.Enough = curve.Own
	}
	if curve.Enough > 0 {
		curve.AtEnough = makespanOn(curve.Enough)
	}

	curve.chooseCounts(sizer)
	if err := sizer.PlayAll(ctx, curve.Counts); err != nil {
		return nil
	}
	for _, cores := range curve.Counts {
		curve.Makespans = append(curve.Makespans, makespanOn(cores))
	}
	return curve
}

// chooseCounts goes in equal ratios from the widest task's cores to past those that matter.
func (c *CoreCurve) chooseCounts(sizer *replay.CoreSizer) {
	counts := slices.DeleteFunc([]int{c.Own, c.Enough}, func(cores int) bool { return cores == 0 })
	if len(counts) == 0 {
		counts = []int{queueing.MaxCores}
	}
	least := sizer.Widest
	most := min(2*max(slices.Max(counts), least), queueing.MaxCores)
	steps := countsPerDoubling
	if sizer.IsCoarse() {
		least = max(least, slices.Min(counts)>>coarseHalvings)
		steps = 1
	}

	for step := 0; ; step++ {
		cores := int(math.Round(float64(least) * math.Exp2(float64(step)/float64(steps))))
		if cores > most {
			break
		}
		counts = append(counts, cores)
	}
	slices.Sort(counts)
	c.Counts = slices.Compact(counts)
}
