package dispatch

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// Queueing names the time for which a job waited although its inputs and its cores were there.
const Queueing = "(queueing)"

// QueueingSite returns the site of that time, which it adds if the calls lack it.
func QueueingSite(calls *taskgraph.CallTree) int {
	return calls.SiteOf(taskgraph.Function{Name: Queueing, Kind: taskgraph.Overhead, Role: graph.Queueing})
}

// Idleness returns for each patient job how long it waits after its dependencies and all in its way have ended.
func (e *Engine) Idleness(table *Timetable, inTheWay graph.Groups) []float64 {
	idle := make([]float64, len(e.Claims))
	for job, claim := range e.Claims {
		if claim.Patience > 0 {
			idle[job] = max(0, table.Start[job]-max(table.LatestOf(e.Before.Of(job)), table.LatestOf(inTheWay.Of(job))))
		}
	}
	return idle
}

// Simulate dispatches a workload once. What it returns compiles to the same times, with patience as queueing, and has
// the rules to match.
func Simulate(w *taskgraph.Workload, rules *Rules) (*taskgraph.Workload, taskgraph.Placement, *Rules) {
	e := NewEngine(w, rules)
	table := e.NewDispatcher().Run(Durations(w))
	placement := e.Place(table, Loose)
	if !rules.hasPatience() {
		return w, placement, rules
	}
	idle, claims := e.Idleness(table, InTheWay(placement, len(w.Jobs))), slices.Clone(rules.Claims)
	for job := range claims {
		claims[job].Unheld = idle[job]
	}
	return requeued(w, rules, func(job int) float64 { return idle[job] }), placement, &Rules{Pools: rules.Pools, Quotas: rules.Quotas, Claims: claims}
}

func (r *Rules) hasPatience() bool {
	return slices.ContainsFunc(r.Claims, func(c Claim) bool { return c.Patience+c.Unheld > 0 })
}

// WithPatience returns the workload with each job's patience as fixed time, which no schedule then takes away.
func WithPatience(w *taskgraph.Workload, rules *Rules) *taskgraph.Workload {
	if rules == nil || !rules.hasPatience() {
		return w
	}
	return requeued(w, rules, func(job int) float64 { return rules.Claims[job].Patience })
}

// requeued replaces each job's unheld time.
func requeued(w *taskgraph.Workload, rules *Rules, queueing func(job int) float64) *taskgraph.Workload {
	w = w.WithJobs(slices.Clone(w.Jobs))
	site := QueueingSite(&w.Calls)
	for job := range w.Jobs {
		unheld, work := rules.Claims[job].Unheld, slices.Clone(w.Jobs[job].Work)
		for i, piece := range work {
			if w.Calls.FunctionAt(piece.Site).Kind != taskgraph.Code {
				work[i].Time, unheld = max(piece.Time-unheld, 0), max(unheld-piece.Time, 0)
			}
		}
		if time := queueing(job); time > 0 {
			work = slices.Insert(work, 0, taskgraph.Work{Site: site, Time: time})
		}
		w.Jobs[job].Work = work
	}
	return w
}
