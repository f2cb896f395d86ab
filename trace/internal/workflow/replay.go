package workflow

import (
	"slices"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// replay places the tasks as recorded, and finds the rules under which an engine would do the same.
func (r *record) replay(rules *queueing.Rules, table *queueing.Timetable) {
	engine := queueing.OfWorkload(r.Workload, rules)
	r.Placement = engine.Place(table, queueing.Snug)
	waits, replayed := r.queueing(engine, table)
	if len(rules.Hosts) == 1 && r.findQuotas(rules, table, waits) {
		engine = engine.Under(rules)
		r.Placement = engine.Place(table, queueing.Snug)
		waits, replayed = r.queueing(engine, table)
	}
	site := taskgraph.None
	for job, time := range waits {
		if time == 0 {
			continue
		}
		if site == taskgraph.None {
			site = queueing.SiteIn(&r.Workload.Calls)
		}
		r.Workload.Jobs[job].Work = slices.Insert(r.Workload.Jobs[job].Work, 0, taskgraph.Work{Site: site, Time: time})
	}
	r.Workflow.Order = ingest.Recorded
	r.Queues = imitate(engine, replayed, waits)
}

// imitate returns the simplest rules under which dispatching gives the timetable, in which jobs hold cores while they queue.
// That is right for an engine's delay in launching. Where it leaves tasks waiting beside idle cores, as a batch system does,
// queueing holds none. Tasks stay on their machines only if a free choice would leave more of their waiting unexplained.
func imitate(engine *queueing.System, table *queueing.Timetable, waits []float64) *queueing.Rules {
	const little, clearlyMore = 0.002, 0.01 // mean patience as a share of the run
	choose := func(unheld []float64) (_ *queueing.Rules, patience float64) {
		imitated := func(rules *queueing.Rules) (*queueing.Rules, float64) {
			for job, time := range unheld {
				rules.Claims[job].Unheld = time
			}
			return rules, engine.Under(rules).FitToRecord(table)
		}
		pinned, patience := imitated(engine.WithoutLaunchDelays())
		if len(engine.Hosts) > 1 {
			if free, more := imitated(engine.OnOneHost(engine.Cores())); more <= patience+clearlyMore*table.Makespan {
				return free, more
			}
		}
		return pinned, patience
	}
	rules, patience := choose(nil)
	if patience <= little*table.Makespan {
		return rules
	}
	for job, time := range waits {
		table.Start[job] = min(table.Start[job]+time, table.Finish[job])
	}
	rules, _ = choose(waits)
	return rules
}

// queueing returns how long each job waited although its inputs and its cores were there. With that, the graph replays the run,
// at the times that it returns too.
func (r *record) queueing(engine *queueing.System, table *queueing.Timetable) ([]float64, *queueing.Timetable) {
	inTheWay := queueing.DirectlyBefore(r.Placement, len(r.tasks))
	waits, finish := make([]float64, len(r.tasks)), make([]float64, len(r.tasks))
	replayed := &queueing.Timetable{Start: make([]float64, len(r.tasks)), Finish: finish, Order: table.Order, Makespan: table.Makespan}
	for _, job := range table.Order {
		replayed.Start[job] = max(engine.ReadyTime(replayed, job), replayed.LatestOf(inTheWay.Of(int(job))))
		finish[job] = replayed.Start[job] + r.Workload.Jobs[job].Time()
		if gap := table.Start[job] + r.tasks[job].length - finish[job]; gap > negligible && !r.tasks[job].isJoin {
			waits[job], finish[job] = gap, finish[job]+gap
		}
	}
	return waits, replayed
}

// findQuotas looks for types whose tasks waited beside idle cores, each until one of its own kind ended.
// That is how a limit on forks or memory shows, or threads that were not recorded.
func (r *record) findQuotas(rules *queueing.Rules, table *queueing.Timetable, waits []float64) bool {
	const leastWaits, leastShareOfTime, mostLeftOver = 2, 0.1, 0.2
	type evidence struct {
		name                      string
		ends                      []float64 // in order
		started, waits            int
		time, explained, leftOver float64
	}
	var kinds []evidence
	index, kindOf := map[string]int{}, make([]int, len(r.tasks))
	for job, t := range r.tasks {
		if _, known := index[t.kind]; !known {
			index[t.kind], kinds = len(kinds), append(kinds, evidence{name: t.kind})
		}
		kindOf[job] = index[t.kind]
		k := &kinds[kindOf[job]]
		k.ends, k.time = append(k.ends, table.Finish[job]), k.time+t.length
	}
	most := peaks(table, len(kinds), func(job int32) (kind, count int) { return kindOf[job], 1 })
	for _, job := range table.Order {
		k, start := &kinds[kindOf[job]], table.Start[job]
		if k.started == 0 {
			slices.Sort(k.ends)
		}
		if k.started++; k.started > most[kindOf[job]] {
			allowed := k.ends[k.started-1-most[kindOf[job]]]
			if explained := allowed - (start - waits[job]); explained > negligible {
				k.waits, k.explained, k.leftOver = k.waits+1, k.explained+explained, k.leftOver+start-allowed
			}
		}
	}
	quotaOf := slices.Repeat([]int32{taskgraph.None}, len(kinds))
	for i, k := range kinds {
		if k.name != "" && most[i] < rules.Cores() && k.waits >= leastWaits && k.explained > leastShareOfTime*k.time && k.leftOver < mostLeftOver*k.explained {
			quotaOf[i] = int32(len(rules.Pools))
			rules.Pools = append(rules.Pools, queueing.Pool{Name: k.name, Size: most[i], IsQuota: true})
		}
	}
	for job, kind := range kindOf {
		if quotaOf[kind] != taskgraph.None {
			rules.Claims[job].Needs = []queueing.Need{{Pool: quotaOf[kind], Amount: 1}}
		}
	}
	return len(rules.Pools) > 0
}
