package diagnose

import (
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/taskgraph"
)

// The paths that matter for a type are those that its tuning must shorten. The first is the critical path once the rest of
// the plan is done. If tuning only the lines on that one leaves much of the gain behind, the path that then leads matters too.
//
// Say f runs 10 s in line 1 on rank 0, 9 s in line 2 on rank 1, and 6 s in line 3 on rank 2, and the plan takes off 30%.
// Lines 1 and 2 must then be tuned to reach 7 s, and line 3 need not.

// Both are judgements. Each path costs a sweep.
const (
	mostBindingPaths = 4
	// leftBehind is the part of a type's gain that is not worth a further path.
	leftBehind = 0.1
)

// piece is one entry of the graph's work.
type piece struct {
	task  int32
	entry uint32
}

// tunedRun is a run with a plan's changes, of which those to one type can be taken back.
type tunedRun struct {
	*analysis
	changes  optimize.Changes
	piecesOf map[int][]piece // by type, for those that are looked into
	tuned    graph.Work
	reached  float64
	// The latest sweep leaves its finish times or, where the graph is only an outline, its path.
	finish          []float64
	pathOfStretches *graph.Critical
}

func newTunedRun(types *taskgraph.Types, changes optimize.Changes, lookedInto []int) *tunedRun {
	a := newAnalysis(types.Graph())
	r := &tunedRun{analysis: a, changes: changes, piecesOf: map[int][]piece{}, tuned: *a.work}
	r.tuned.Time = slices.Clone(a.work.Time)
	r.finish = make([]float64, len(a.edges.Processor))

	shares := changes.Shares(types)
	isLookedInto := make([]bool, types.Len())
	for _, k := range lookedInto {
		isLookedInto[k] = true
	}
	var entry uint32
	for task := range a.graph.Tasks() {
		for k := range types.Work(task) {
			r.tuned.Time[entry] *= 1 - shares[k]
			if isLookedInto[k] {
				r.piecesOf[k] = append(r.piecesOf[k], piece{task: int32(task), entry: entry})
			}
			entry++
		}
	}
	r.reached = r.sweep()
	return r
}

func (r *tunedRun) sweep() float64 {
	stretches := graph.Of(r.graph).Stretches
	if stretches == nil {
		return graph.Sweep(r.edges, &r.tuned, r.work.Unscaled(), r.finish)
	}
	scale := r.work.Unscaled()
	for entry, key := range r.work.Key {
		scale[key] = r.tuned.Time[entry] / r.work.Time[entry]
	}
	r.pathOfStretches = stretches.Longest(scale)
	return r.pathOfStretches.Makespan
}

func (r *tunedRun) siteOf(p piece) int { return r.work.Key[p.entry].Site() }

// bindingShares divides a type's time on the paths that matter among its sites.
func (r *tunedRun) bindingShares(k int) []siteShare {
	calls := r.graph.Calls()
	timeBySite := map[int]float64{}
	isLineTuned := map[source.Line]bool{}
	gain := 0.0
	for path := range mostBindingPaths {
		r.tuneOnly(k, func(site int) bool { return isLineTuned[calls.ChargedAt(site).Line] })
		toGain := r.sweep() - r.reached
		if path == 0 {
			gain = toGain
		} else if toGain <= leftBehind*gain {
			break
		}
		r.addCriticalTime(k, timeBySite)
		for site := range timeBySite {
			isLineTuned[calls.ChargedAt(site).Line] = true
		}
	}
	r.tuneOnly(k, func(int) bool { return true })

	if len(timeBySite) == 0 { // Where tasks wait in queues, a type may help without being on a path of this one order.
		for _, p := range r.piecesOf[k] {
			timeBySite[r.siteOf(p)] += r.work.Time[p.entry]
		}
	}
	return sharesOf(timeBySite)
}

// tuneOnly applies a type's change at some of its sites, and takes it back at the others.
func (r *tunedRun) tuneOnly(k int, isTuned func(site int) bool) {
	left := 1 - r.changes.ShareOf(k)
	for _, p := range r.piecesOf[k] {
		r.tuned.Time[p.entry] = r.work.Time[p.entry]
		if isTuned(r.siteOf(p)) {
			r.tuned.Time[p.entry] *= left
		}
	}
}

// addCriticalTime adds a type's original time on the critical path of the latest sweep.
func (r *tunedRun) addCriticalTime(k int, timeBySite map[int]float64) {
	if r.pathOfStretches != nil {
		for _, p := range r.piecesOf[k] { // The outline's last task has every key once.
			if time := r.pathOfStretches.Times[r.work.Key[p.entry]]; p.task == r.edges.Sink()-1 && time > 0 {
				timeBySite[r.siteOf(p)] += time
			}
		}
		return
	}

	isCritical := make([]bool, len(r.finish))
	graph.WalkBack(r.edges, &r.tuned, r.work.Unscaled(), r.finish, func(task int32) { isCritical[task] = true })
	for _, p := range r.piecesOf[k] {
		if time := r.work.Time[p.entry]; isCritical[p.task] && time > 0 {
			timeBySite[r.siteOf(p)] += time
		}
	}
}

// sharesOf goes in order of site, so that sums have the same bits each time.
func sharesOf(timeBySite map[int]float64) (shares []siteShare) {
	sites := slices.Sorted(maps.Keys(timeBySite))
	total := 0.0
	for _, site := range sites {
		total += timeBySite[site]
	}
	for _, site := range sites {
		shares = append(shares, siteShare{site: site, share: timeBySite[site] / total})
	}
	return shares
}
