package unrecognised

import (
	"maps"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// When threads are taken to have evened out their work. All are judgements.
const (
	// mostUnevenness is how far a thread's load may be from the mean, as a share of that. Whoever takes jobs ends within one
	// job of the others.
	mostUnevenness = 0.15
	// leastDifference is how far some thread's time in some function must be from the mean, as a share of the mean load.
	// With less, it hardly matters whether work moves.
	leastDifference = 0.03
	// leastErrors is the same in standard errors of sampling. Chance exceeds it once in 16,000 times.
	leastErrors = 4
	// mostLeftOver is how much of the differences by function may be left in the differences of the loads, both as sums of
	// squares. In a fixed split nothing makes up for them, and all is left.
	mostLeftOver = 0.2
)

// haveEvenedOut reports whether threads that have more of one function than the others have less of another, and so end together.
func (s *search) haveEvenedOut(siblings []*load) bool {
	mean := load{byFunction: map[int]float64{}}
	for _, sibling := range siblings {
		mean.total += sibling.total / float64(len(siblings))
		for function, time := range sibling.byFunction {
			mean.byFunction[function] += time / float64(len(siblings))
		}
	}

	functions := slices.Sorted(maps.Keys(mean.byFunction))
	var ofLoads, ofFunctions float64
	doMixesDiffer := false
	for _, sibling := range siblings {
		excess := sibling.total - mean.total
		if math.Abs(excess) > mostUnevenness*mean.total {
			return false
		}
		ofLoads += excess * excess
		for _, function := range functions {
			difference := math.Abs(sibling.byFunction[function] - mean.byFunction[function])
			ofFunctions += difference * difference
			standardError := math.Sqrt(mean.byFunction[function] * s.variance)
			doMixesDiffer = doMixesDiffer || difference > max(leastDifference*mean.total, leastErrors*standardError)
		}
	}
	return doMixesDiffer && ofLoads < mostLeftOver*ofFunctions
}

// variancePerSecond returns what sampling adds to each second of a function. Sleeps count as code, and are timed exactly.
func variancePerSecond(run *ingest.Result) float64 {
	calls := run.Graph.Calls()
	var all, sampled float64
	for site := range calls.Sites {
		if calls.FunctionAt(site).Kind == taskgraph.Code {
			all += graph.Of(run.Graph).Work.SiteTotal(site)
		}
	}
	for _, times := range run.CPUTimes {
		sampled += times.Code
	}
	if len(run.CPUTimes) == 0 || sampled >= all {
		return run.SamplePeriod
	}
	share := sampled / all
	return run.SamplePeriod * share * share // The period is the time of all code for each sample.
}
