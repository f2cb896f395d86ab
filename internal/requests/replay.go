package requests

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// turns is an order in which an engine may serve the waiting tasks that have the same priority.
type turns int

const (
	asRecorded turns = iota // as in every other prediction
	firstCome
	againstRecord
)

// under returns the jobs and rules under settings that have been resolved.
func (w *workflow) under(settings Settings, order turns) (*taskgraph.Workload, *queueing.Rules) {
	workload := w.workload.WithJobs(slices.Clone(w.workload.Jobs))
	rules := w.onHost(settings)
	rules.Claims = slices.Clone(rules.Claims)
	rules.Unexplained = max(rules.Unexplained, 0) // Where the record beat its own replay, other settings need not.

	for _, request := range settings.Requests {
		for _, job := range w.stepNamed[request.Step].jobs {
			if request.Resource == Cores {
				workload.Jobs[job] = w.onCores(job, request.Units)
			} else {
				rules.Claims[job].Needs = withNeed(rules, job, request.Amount)
			}
		}
	}
	w.rank(rules.Claims, settings.First, order)
	return workload, rules
}

// withNeed returns a job's needs with another amount of one resource.
func withNeed(rules *queueing.Rules, job int, amount Amount) []queueing.Need {
	claim := rules.Claims[job]
	pool := int32(slices.IndexFunc(rules.Pools, func(pool queueing.Pool) bool {
		return isOf(pool, amount.Resource) && (!pool.IsLocal || pool.Host == claim.Host)
	}))
	if pool < 0 { // nothing asked for it on this host, so no limit is known there
		return claim.Needs
	}
	needs := slices.Clone(claim.Needs)
	held := slices.IndexFunc(needs, func(need queueing.Need) bool { return need.Pool == pool })
	if held < 0 {
		return append(needs, queueing.Need{Pool: pool, Amount: amount.Units})
	}
	needs[held].Amount = amount.Units
	return needs
}

// onCores returns a job on another number of cores. Where nothing shows how its time would follow, that stays.
func (w *workflow) onCores(job, cores int) taskgraph.Job {
	alone := taskgraph.Workload{Calls: w.workload.Calls, Jobs: []taskgraph.Job{w.workload.Jobs[job]}}
	scaling := w.scalingOf(job, cores)
	alone.Jobs[0].Scaling = scaling
	usable := cores
	if scaling != nil && scaling.MaxCores > 0 {
		usable = min(cores, scaling.MaxCores)
	}

	changed := alone.OnCores(0, usable)
	changed.Cores = cores
	changed.Scaling = w.workload.Jobs[job].Scaling
	return changed
}

// scalingOf returns a job's time model for a change to so many cores, or nil.
//
// Without a model of its own, its use of the CPU gives one for fewer cores. The worst case is that it used either one core or
// all that it had, which is Amdahl's law. So a task that kept 2 of 4 cores busy ran on all 4 for a third of its time, and on
// 2 cores it takes a third longer.
func (w *workflow) scalingOf(job, cores int) *taskgraph.Scaling {
	if own := w.workload.Jobs[job].Scaling; own != nil {
		return own
	}
	had := float64(w.askedBy(job, Cores))
	used := w.usedBy(job, Cores)
	if used == 0 || float64(cores) >= had {
		return nil
	}
	used = min(max(used, 1), had)
	serialTime := (had - used) / (had - 1)
	return &taskgraph.Scaling{Model: taskgraph.Amdahl, Alpha: serialTime / used}
}

// rank puts the jobs that go first before all others.
func (w *workflow) rank(claims []queueing.Claim, first []string, order turns) {
	if order == asRecorded && first == nil {
		return
	}
	// A graph file may have any ranks, so they are replaced by their places.
	ranks := make([]int32, len(claims))
	for job, claim := range claims {
		ranks[job] = claim.Rank
	}
	slices.Sort(ranks)

	goesFirst := w.withAncestors(first)
	for job := range claims {
		place, _ := slices.BinarySearch(ranks, claims[job].Rank)
		switch order {
		case firstCome:
			place = 0
		case againstRecord:
			place = len(claims) - 1 - place
		}
		if !goesFirst[job] {
			place += len(claims)
		}
		claims[job].Rank = int32(place)
	}
}

// withAncestors marks the jobs of some steps, and all that they depend on.
func (w *workflow) withAncestors(steps []string) []bool {
	edges := w.workload.Dependencies
	edgesInto := graph.GroupBy(len(w.workload.Jobs), len(edges), func(edge int) int { return edges[edge].To })
	var pending []int
	for _, name := range steps {
		pending = append(pending, w.stepNamed[name].jobs...)
	}

	isMarked := make([]bool, len(w.workload.Jobs))
	for len(pending) > 0 {
		job := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if isMarked[job] {
			continue
		}
		isMarked[job] = true
		for _, edge := range edgesInto.Of(job) {
			pending = append(pending, edges[edge].From)
		}
	}
	return isMarked
}

// predict gives the run's own length if nothing changes.
func (w *workflow) predict(settings Settings) float64 {
	if settings.IsEmpty() {
		return w.run.Graph.Makespan()
	}
	replayed := w.makespan(settings, asRecorded)
	if w.losesOnlyTheLead(settings, replayed) {
		return w.run.Graph.Makespan()
	}
	return replayed
}

// losesOnlyTheLead reports whether a replay under settings is longer than the run just because the engine's order beat the
// simulator's. That is no loss by the settings, or even the run's own host would be one.
func (w *workflow) losesOnlyTheLead(settings Settings, replayed float64) bool {
	lead := -w.rules.Unexplained
	loss := replayed - w.run.Graph.Makespan()
	if lead <= 0 || loss <= 0 {
		return false
	}
	return math.Abs(loss-lead) <= numeric.TimeTolerance*replayed || w.onlyMakesRoom(settings)
}

// onlyMakesRoom reports whether the settings allow the order that the run had, with the same times.
func (w *workflow) onlyMakesRoom(settings Settings) bool {
	if settings.First != nil {
		return false
	}
	limits := w.limitsUnder(Settings{})
	takesRoom := func(limit Amount) bool {
		had := unitsOf(limits, limit.Resource)
		return had == 0 || limit.Units < had
	}
	needsRoomOrTime := func(request Request) bool {
		return slices.ContainsFunc(w.stepNamed[request.Step].jobs, func(job int) bool {
			had := w.askedBy(job, request.Resource)
			return request.Units > had || request.Resource == Cores && request.Units != had
		})
	}
	return !slices.ContainsFunc(settings.Host, takesRoom) && !slices.ContainsFunc(settings.Requests, needsRoomOrTime)
}

// makespan is infinite if the run ends in a deadlock.
func (w *workflow) makespan(settings Settings, order turns) float64 {
	workload, rules := w.under(settings, order)
	table := queueing.OfWorkload(workload, rules).NewSimulator().Run(queueing.Durations(workload))
	if !table.IsComplete() {
		return math.Inf(1)
	}
	return table.Makespan
}
