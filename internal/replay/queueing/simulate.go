package queueing

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// Queueing names the time for which a job waited although its inputs and its cores were there.
const Queueing = "(queueing)"

// SiteIn returns the site of that time, which it adds if the calls lack it.
func SiteIn(calls *taskgraph.CallTree) int {
	return calls.SiteOf(taskgraph.Function{Name: Queueing, Kind: taskgraph.Overhead, Role: graph.Queueing})
}

// Placed is a workload in the order that its rules give it.
type Placed struct {
	Workload  *taskgraph.Workload
	Placement taskgraph.Placement
	Rules     *Rules
}

// Simulate plays a workload once, under rules that have hosts. The result compiles to the same times, with the launch delays
// and the unexplained time as work named Queueing, and has the rules to match.
func Simulate(workload *taskgraph.Workload, rules *Rules) (Placed, error) {
	system := OfWorkload(workload, rules)
	table := system.NewSimulator().Run(Durations(workload))
	if !table.IsComplete() {
		return Placed{}, system.deadlockIn(table, func(job int32) string { return workload.Jobs[job].ID })
	}

	placed := Placed{Workload: workload, Placement: system.Place(table, Loose), Rules: rules}
	if !rules.hasQueueing() {
		return placed, nil
	}
	idle := system.IdleTimes(table, DirectlyBefore(placed.Placement, system.jobs))
	if rules.Unexplained > 0 {
		idle[system.lastToEnd(table)] += rules.Unexplained
	}
	placed.Workload = withQueueing(workload, rules, idle)
	placed.Rules = rules.clone()
	for job, time := range idle {
		placed.Rules.Claims[job].Unheld = time
	}
	placed.Rules.Unexplained = max(rules.Unexplained, 0) // no graph is shorter than its own order
	return placed, nil
}

// lastToEnd returns a job with work that ends the run.
func (s *System) lastToEnd(table *Timetable) int32 {
	last := table.Order[0]
	for _, job := range table.Order {
		if s.widths[job] > 0 && (s.widths[last] == 0 || table.Finish[job] >= table.Finish[last]) {
			last = job
		}
	}
	return last
}

// SimulatedWaits plays a graph once, under rules without hosts. It returns the waits that put its jobs in the resulting order,
// in place of its queue edges, and the makespan of that order.
func SimulatedWaits(g *taskgraph.Graph, rules *Rules) (waits []taskgraph.Wait, makespan float64, err error) {
	system := OfGraph(g, rules, nil)
	durations := make([]float64, system.jobs)
	for task := range g.Tasks() {
		for work := range g.Work(task) {
			durations[task] += work.Time
		}
	}
	table := system.NewSimulator().Run(durations)
	if !table.IsComplete() {
		return nil, 0, system.deadlockIn(table, func(job int32) string { return g.ID(taskgraph.Task(job)) })
	}

	waits = system.Place(table, Loose).Waits
	for i, wait := range waits {
		waits[i] = taskgraph.Wait{From: g.Job(taskgraph.Task(wait.From)), To: g.Job(taskgraph.Task(wait.To))}
	}
	return waits, table.Makespan, nil
}

// IdleTimes returns for each job with a launch delay how long it waits after its edges, and all in its way, let it start.
func (s *System) IdleTimes(table *Timetable, inTheWay graph.Groups) []float64 {
	idle := make([]float64, s.jobs)
	for job, claim := range s.Claims {
		if claim.LaunchDelay > 0 {
			couldStart := max(s.ReadyTime(table, int32(job)), table.LatestOf(inTheWay.Of(job)))
			idle[job] = max(0, table.Start[job]-couldStart)
		}
	}
	return idle
}

// withQueueing replaces each job's unheld time by the given one.
func withQueueing(original *taskgraph.Workload, rules *Rules, queueing []float64) *taskgraph.Workload {
	workload := original.WithJobs(slices.Clone(original.Jobs))
	site := SiteIn(&workload.Calls)
	for job := range workload.Jobs {
		unheld := UnheldTime(rules.Claims[job].Unheld)
		work := slices.Clone(workload.Jobs[job].Work)
		for i, piece := range work {
			work[i].Time = unheld.TakeFrom(piece.Time, workload.Calls.FunctionAt(piece.Site).Kind)
		}
		if queueing[job] > 0 {
			work = slices.Insert(work, 0, taskgraph.Work{Site: site, Time: queueing[job]})
		}
		workload.Jobs[job].Work = work
	}
	return workload
}

// UnheldTime is what is left of a claim's Unheld, while a job's pieces of work are gone through in order.
type UnheldTime float64

// TakeFrom returns the part of the next piece that the job spends on its cores. Only fixed time can be unheld.
func (u *UnheldTime) TakeFrom(time float64, kind taskgraph.Kind) float64 {
	if *u <= 0 || kind == taskgraph.Code {
		return time
	}
	held := max(time-float64(*u), 0)
	*u = max(*u-UnheldTime(time), 0)
	return held
}
