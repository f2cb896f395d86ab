package workflow

import (
	"slices"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// placeAsRecorded makes a graph that repeats the recorded run, and rules under which the simulator repeats it too.
// A prediction simulates the run with shorter tasks, so with nothing changed it must gain nothing.
func (r *record) placeAsRecorded(rules *queueing.Rules, recorded *queueing.Timetable) {
	system := queueing.OfWorkload(r.Workload, rules)
	if len(rules.Pools) > 0 {
		system = inferLimits(system, recorded)
	}
	r.Placement = system.Place(recorded, queueing.Snug)
	queueWaits, replayed := r.findQueueWaits(system, recorded)

	// A limit on one type would explain some of that waiting. With it the tasks are placed again.
	if len(rules.Hosts) == 1 && r.addQuotas(rules, recorded, queueWaits) {
		system = system.Under(rules)
		r.Placement = system.Place(recorded, queueing.Snug)
		queueWaits, replayed = r.findQueueWaits(system, recorded)
	}

	r.addAsFixedTime(queueWaits)
	r.Workflow.Order = ingest.Recorded
	r.Queues = fitRules(system, replayed, queueWaits)
}

// findQueueWaits returns how long each job waited although its inputs and its cores were there.
// It also returns the times of the graph, in which a job starts as soon as it could have, and its wait is part of it.
func (r *record) findQueueWaits(system *queueing.System, recorded *queueing.Timetable) ([]float64, *queueing.Timetable) {
	jobs := len(r.tasks)
	placedBefore := queueing.DirectlyBefore(r.Placement, jobs)
	waits := make([]float64, jobs)
	replayed := &queueing.Timetable{
		Start:    make([]float64, jobs),
		Finish:   make([]float64, jobs),
		Order:    recorded.Order,
		Makespan: recorded.Makespan,
	}

	for _, job := range recorded.Order {
		hasRoomAt := replayed.LatestOf(placedBefore.Of(int(job)))
		replayed.Start[job] = max(system.ReadyTime(replayed, job), hasRoomAt)
		replayed.Finish[job] = replayed.Start[job] + r.Workload.Jobs[job].Time()

		// The timetable's own ends were moved for rounding, so the end is taken from the task's length.
		wait := recorded.Start[job] + r.tasks[job].length - replayed.Finish[job]
		if wait > negligible && !r.tasks[job].isJoin {
			waits[job] = wait
			replayed.Finish[job] += wait
		}
	}
	return waits, replayed
}

// addAsFixedTime puts each job's wait before its other work.
func (r *record) addAsFixedTime(queueWaits []float64) {
	site := taskgraph.None // a run without waits gets no function for them
	for index, wait := range queueWaits {
		if wait == 0 {
			continue
		}
		if site == taskgraph.None {
			site = queueing.SiteIn(&r.Workload.Calls)
		}
		job := &r.Workload.Jobs[index]
		job.Work = slices.Insert(job.Work, 0, taskgraph.Work{Site: site, Time: wait})
	}
}

// Rules are judged by the mean launch delay that they need to repeat the record, since that is the waiting which they do
// not explain. Both limits are shares of the run's length, and are judgements.
const (
	// tolerableLaunchDelay is as much as may come of an engine's small irregularities.
	tolerableLaunchDelay = 0.002
	// leastGainOfKeepingHosts is how much more the rules must explain to be allowed to keep tasks on their machines.
	leastGainOfKeepingHosts = 0.01
)

// fitRules returns the simplest rules under which the simulator gives the replayed times, which it may change.
//
// In those times a job holds its cores while it waits. That is right for an engine that is slow to launch a task. But a
// batch system leaves tasks waiting beside idle cores, which others may take. If the first reading explains too little,
// the second is taken.
func fitRules(system *queueing.System, replayed *queueing.Timetable, queueWaits []float64) *queueing.Rules {
	rules, meanDelay := fitHosts(system, replayed, nil)
	if meanDelay <= tolerableLaunchDelay*replayed.Makespan {
		return rules
	}

	for job, wait := range queueWaits {
		replayed.Start[job] = min(replayed.Start[job]+wait, replayed.Finish[job])
	}
	rules, _ = fitHosts(system, replayed, queueWaits)
	return rules
}

// fitHosts lets a task take any host's cores, unless the record shows that tasks stayed on their machines beside idle ones.
// Unheld is the time of each job that it spends without its cores, or nil.
func fitHosts(system *queueing.System, table *queueing.Timetable, unheld []float64) (_ *queueing.Rules, meanDelay float64) {
	fit := func(rules *queueing.Rules) (meanDelay float64) {
		for job, time := range unheld {
			rules.Claims[job].Unheld = time
		}
		return system.Under(rules).FitToRecord(table)
	}

	onOwnHost := system.WithoutLaunchDelays()
	ownHostDelay := fit(onOwnHost)
	if len(system.Hosts) <= 1 {
		return onOwnHost, ownHostDelay
	}

	onAnyHost := system.OnOneHost(system.Cores())
	anyHostDelay := fit(onAnyHost)
	if anyHostDelay <= ownHostDelay+leastGainOfKeepingHosts*table.Makespan {
		return onAnyHost, anyHostDelay
	}
	return onOwnHost, ownHostDelay
}
