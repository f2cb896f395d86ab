package workflow

import (
	"slices"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// placeAsRecorded makes a graph that repeats the recorded run, and rules under which the simulator takes as long.
// A prediction simulates the run with shorter tasks, so with nothing changed it must gain nothing.
func (r *record) placeAsRecorded(rules *queueing.Rules, recorded *queueing.Timetable) {
	system := queueing.OfWorkload(r.Workload, rules)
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
	r.Queues = r.fitRules(system, replayed, queueWaits)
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

// An engine takes some time to launch any task, and will in the next run too. A longer wait had a cause that is not known,
// and would not hit the same task for as long again. The numbers that tell the two apart are judgements.
const (
	// promptShare is the share of the tasks that are taken to have waited for nothing but the engine.
	promptShare = 0.25
	// launchSpread is how many times as long as for those the engine may take for others.
	launchSpread = 3
)

// fitRules returns rules under which the simulator takes as long as the replayed times, which it changes.
// A task holds its cores while the engine launches it. The rest of its wait is left out of a replay, and what the run is
// then too short is unexplained time of the whole run.
func (r *record) fitRules(system *queueing.System, replayed *queueing.Timetable, queueWaits []float64) *queueing.Rules {
	longestLaunch := r.longestLaunch(queueWaits)
	for job, wait := range queueWaits {
		unheld := max(wait-longestLaunch, 0)
		system.Claims[job].Unheld = unheld
		replayed.Start[job] = min(replayed.Start[job]+unheld, replayed.Finish[job])
	}
	system.RankAsIn(replayed)

	system = onFittingHosts(system, replayed)
	system.Calibrate(queueing.Durations(r.Workload), replayed.End())
	return system.Rules
}

func (r *record) longestLaunch(queueWaits []float64) float64 {
	waits := make([]float64, 0, len(queueWaits))
	for job, wait := range queueWaits {
		if !r.tasks[job].isJoin {
			waits = append(waits, wait)
		}
	}
	if len(waits) == 0 {
		return 0
	}
	slices.Sort(waits)
	return launchSpread * waits[int(promptShare*float64(len(waits)))]
}

// leastGainOfKeepingHosts is how much more waiting the rules must explain to be allowed to keep tasks on their machines.
// It is for the mean task, as a share of the run's length, and is a judgement.
const leastGainOfKeepingHosts = 0.01

// onFittingHosts lets a task take any host's cores, unless the record shows that tasks stayed on their machines beside idle ones.
func onFittingHosts(onOwnHost *queueing.System, table *queueing.Timetable) *queueing.System {
	if len(onOwnHost.Hosts) <= 1 {
		return onOwnHost
	}
	onAnyHost := onOwnHost.Under(onOwnHost.OnOneHost(onOwnHost.Cores()))
	explained := onAnyHost.UnexplainedWaiting(table) - onOwnHost.UnexplainedWaiting(table)
	if explained <= leastGainOfKeepingHosts*table.Makespan*float64(onOwnHost.Len()) {
		return onAnyHost
	}
	return onOwnHost
}
