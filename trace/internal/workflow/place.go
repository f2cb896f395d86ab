package workflow

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// negligible is a time in seconds that is only rounding.
const negligible = 1e-9

// place gives the tasks their processors and order: as recorded where the times fit, and otherwise as simulated.
func (r *record) place(order []int) error {
	rules := r.declaredRules()
	if r.hasStarts {
		table := r.timetable(order)
		misfits := r.misfits(table)
		if misfits == 0 || len(r.machines) == 0 {
			r.widen(rules, table)
		}
		if err := rules.Check(); err != nil {
			return err
		}
		if misfits == 0 {
			r.replay(rules, table)
			return nil
		}
		r.Warn(warning.TimesIgnored, misfits, "the start of %s comes before the end of a dependency, so the order is simulated", units.Count(misfits, "task"))
	}
	if err := rules.Check(); err != nil || rules.Cores() == 0 {
		r.Workflow.Order = ingest.Unknown
		return err
	}
	r.Workflow.Order = ingest.Simulated
	placed, err := queueing.Simulate(r.Workload, rules)
	r.Workload = placed.Workload
	r.Placement = placed.Placement
	r.Queues = placed.Rules
	return err
}

// declaredRules has a pool for each machine. Tasks that name none share the only machine, or all if none names one.
func (r *record) declaredRules() *queueing.Rules {
	rules := &queueing.Rules{Hosts: slices.Clone(r.machines), Claims: make([]queueing.Claim, len(r.tasks))}
	index := map[string]int32{}
	for i, machine := range r.machines {
		index[machine.Name] = int32(i)
	}
	if len(r.machines) == 1 {
		index[""] = 0
	}
	isPlaced := false
	for i, t := range r.tasks {
		pool, known := index[t.machine]
		if !known && !t.isJoin {
			pool, rules.Hosts = int32(len(rules.Hosts)), append(rules.Hosts, queueing.Host{Name: t.machine})
			index[t.machine] = pool
		}
		rules.Claims[i], isPlaced = queueing.Claim{Host: pool}, isPlaced || t.machine != ""
	}
	if len(r.machines) > 1 && !isPlaced {
		return rules.OnOneHost(rules.Cores())
	}
	return rules
}

// timetable returns the recorded times from the run's origin. An end that rounding has put just after a start comes before it.
func (r *record) timetable(order []int) *queueing.Timetable {
	table := &queueing.Timetable{Start: make([]float64, len(r.tasks)), Finish: make([]float64, len(r.tasks))}
	origin := *cmp.Or(r.origin, new(math.Inf(1)))
	for _, t := range r.tasks {
		if !t.isJoin {
			origin = min(origin, t.start)
		}
	}
	var starts []float64
	for i, t := range r.tasks {
		if !t.isJoin {
			table.Start[i] = sinceOrigin(t.start, origin)
			table.Finish[i], starts = table.Start[i]+t.length, append(starts, table.Start[i])
			table.Makespan = max(table.Makespan, table.Finish[i])
		}
	}
	r.Measured = cmp.Or(r.Measured, table.Makespan)
	slices.Sort(starts)
	for i, t := range r.tasks {
		earliest := max(table.Finish[i]-t.rounding-clockStep, math.Nextafter(table.Start[i], math.Inf(1)))
		if at, _ := slices.BinarySearch(starts, earliest); at < len(starts) && !t.isJoin {
			table.Finish[i] = min(table.Finish[i], starts[at])
		}
	}
	r.timeJoins(table, order)
	for _, job := range order {
		table.Order = append(table.Order, int32(job))
	}
	slices.SortStableFunc(table.Order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(table.Start[a], table.Start[b]), cmp.Compare(min(table.Finish[a]-table.Start[a], negligible), min(table.Finish[b]-table.Start[b], negligible)))
	})
	return table
}

// clockStep is about the precision of a float64 that holds the seconds since 1970.
const clockStep = 1e-6

func sinceOrigin(moment, origin float64) float64 {
	if math.Abs(origin) > 1/clockStep {
		return math.Round((moment-origin)/clockStep) / (1 / clockStep)
	}
	return moment - origin
}

// timeJoins ends each task by the start of those that depend on it, as far as its rounding allows, and puts joins at the last end.
func (r *record) timeJoins(table *queueing.Timetable, order []int) {
	engine := queueing.OfWorkload(r.Workload, queueing.Unlimited(len(r.tasks), nil))
	needed := slices.Repeat([]float64{math.Inf(1)}, len(r.tasks))
	for _, job := range slices.Backward(order) {
		t := &r.tasks[job]
		if !t.isJoin {
			if needed[job] >= max(table.Start[job], table.Finish[job]-t.rounding-clockStep) {
				table.Finish[job] = min(table.Finish[job], needed[job])
			}
			needed[job] = table.Start[job]
		}
		for edge := range engine.EdgesInto(int32(job)) {
			needed[edge.From] = min(needed[edge.From], needed[job])
		}
	}
	for _, job := range order {
		if r.tasks[job].isJoin {
			table.Start[job] = engine.ReadyTime(table, int32(job))
			table.Finish[job] = table.Start[job]
		}
	}
}

// misfits counts the tasks that start too early.
func (r *record) misfits(table *queueing.Timetable) (count int) {
	last := taskgraph.None
	for _, d := range r.Workload.Dependencies { // which are in order of To
		if table.Finish[d.From] > table.Start[d.To] && d.To != last {
			count, last = count+1, d.To
		}
	}
	return count
}

// widen gives each pool at least the cores that were in use at once.
func (r *record) widen(rules *queueing.Rules, table *queueing.Timetable) {
	inUse := peaks(table, len(rules.Hosts), func(job int32) (pool, cores int) {
		if r.tasks[job].isJoin {
			return 0, 0
		}
		return int(rules.Claims[job].Host), max(r.tasks[job].cores, 1)
	})
	for p, cores := range inUse {
		rules.Hosts[p].Cores = max(rules.Hosts[p].Cores, cores)
	}
}

// peaks returns for each group the most weight that its jobs have at once.
func peaks(table *queueing.Timetable, groups int, weigh func(job int32) (group, weight int)) []int {
	now, most := make([]int, groups), make([]int, groups)
	running := priority.NewQueue(func(a, b int32) int { return cmp.Compare(table.Finish[a], table.Finish[b]) })
	for _, job := range table.Order {
		for running.Len() > 0 && table.Finish[running.First()] <= table.Start[job] {
			group, weight := weigh(running.Next())
			now[group] -= weight
		}
		group, weight := weigh(job)
		now[group] += weight
		most[group] = max(most[group], now[group])
		running.Add(job)
	}
	return most
}
