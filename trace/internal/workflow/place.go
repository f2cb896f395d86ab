package workflow

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// place gives the tasks their processors and order: as recorded where their times fit the edges, and otherwise as simulated.
func (r *record) place(topologicalOrder []int) error {
	rules := r.declaredRules()
	r.addRequests(rules)
	if !r.hasStarts {
		return r.placeBySimulation(rules)
	}

	table := r.recordedTimetable(topologicalOrder)
	if r.spansSeveralRuns() {
		r.Measured = 0
		r.addCoresInUse(rules, table)
		r.inferLimits(rules, table)
		return r.placeBySimulation(rules)
	}
	tooEarly := r.countEarlyStarts(table)

	// Times that contradict the edges still show how many cores there were, if nothing else does.
	if tooEarly == 0 || len(r.machines) == 0 {
		r.addCoresInUse(rules, table)
		r.inferLimits(rules, table)
	}
	if tooEarly > 0 {
		r.Warn(warning.TimesIgnored, tooEarly, "the start of %s comes before the end of a dependency, so the order is simulated",
			units.Count(tooEarly, "task"))
		return r.placeBySimulation(rules)
	}

	if err := rules.Check(); err != nil {
		return err
	}
	r.placeAsRecorded(rules, table)
	return nil
}

// placeBySimulation lets an ideal engine run the tasks. Where no cores are known, each task keeps a processor to itself.
func (r *record) placeBySimulation(rules *queueing.Rules) error {
	if err := rules.Check(); err != nil {
		return err
	}
	if rules.Cores() == 0 {
		r.Workflow.Order = ingest.Unknown
		if len(rules.Pools) > 0 {
			r.Queues = rules.OnOneHost(0)
			r.Queues.Hosts = nil
		}
		return nil
	}

	placed, err := queueing.Simulate(r.Workload, rules)
	if err != nil {
		return err
	}
	r.Workflow.Order = ingest.Simulated
	r.Workload = placed.Workload
	r.Placement = placed.Placement
	r.Queues = placed.Rules
	return nil
}

// declaredRules has a host for each machine that is declared, or that a task names.
func (r *record) declaredRules() *queueing.Rules {
	rules := &queueing.Rules{Hosts: slices.Clone(r.machines), Claims: make([]queueing.Claim, len(r.tasks))}
	hostNamed := map[string]int32{}
	for host, machine := range r.machines {
		hostNamed[machine.Name] = int32(host)
	}
	if len(r.machines) == 1 {
		hostNamed[""] = 0 // a task that names no machine ran on the only one
	}

	anyNamesAMachine := false
	for job := range r.tasks {
		t := &r.tasks[job]
		if _, isKnown := hostNamed[t.machine]; !isKnown && !t.isJoin {
			hostNamed[t.machine] = int32(len(rules.Hosts))
			rules.Hosts = append(rules.Hosts, queueing.Host{Name: t.machine})
		}
		rules.Claims[job].Host = hostNamed[t.machine]
		anyNamesAMachine = anyNamesAMachine || t.machine != ""
	}

	// With several machines and no word on which ran what, any task may take any core.
	if len(r.machines) > 1 && !anyNamesAMachine {
		return rules.OnOneHost(rules.Cores())
	}
	return rules
}

// countEarlyStarts counts the tasks that start before one of their dependencies has ended.
func (r *record) countEarlyStarts(table *queueing.Timetable) int {
	count := 0
	lastCounted := taskgraph.None
	for _, edge := range r.Workload.Dependencies { // the edges into one task come together
		if table.Finish[edge.From] > table.Start[edge.To] && edge.To != lastCounted {
			count++
			lastCounted = edge.To
		}
	}
	return count
}

// addCoresInUse gives each host at least the cores that were in use there at once.
func (r *record) addCoresInUse(rules *queueing.Rules, table *queueing.Timetable) {
	inUse := peakUse(table, len(rules.Hosts), func(job int32, use func(host, cores int)) {
		if !r.tasks[job].isJoin {
			use(int(rules.Claims[job].Host), max(r.tasks[job].cores, 1))
		}
	})
	for host, cores := range inUse {
		rules.Hosts[host].Cores = max(rules.Hosts[host].Cores, cores)
	}
}
