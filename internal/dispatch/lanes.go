package dispatch

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// Fit says which of the free lanes a job takes, after those of the job that it waited for.
type Fit bool

const (
	// Loose takes the lane that has been idle longest, which ties the job to as little as can be.
	Loose Fit = false
	// Snug takes the last one that was idle when the job was ready. That leaves the others to jobs that have waited longer,
	// so that a recorded wait is not put down to a lack of cores while some were idle.
	Snug Fit = true
)

// Place puts a timetable on lanes, one for each core. It must keep within the pools and quotas.
// If a Dispatcher made it under Greedy rules, the placement compiles to the same times.
func (e *Engine) Place(table *Timetable, fit Fit) taskgraph.Placement {
	var placement taskgraph.Placement
	var pools, quotas []*lanes
	for _, pool := range e.Pools {
		pools = append(pools, newLanes(len(placement.Processors), pool.Cores))
		for core := range pool.Cores {
			placement.Processors = append(placement.Processors, taskgraph.Processor{Name: pool.laneName(core, len(placement.Processors))})
		}
	}
	for _, quota := range e.Quotas {
		quotas = append(quotas, newLanes(0, quota.Jobs))
	}
	var taken []lane
	for _, job := range table.Order {
		if e.Held[job] == 0 {
			continue
		}
		ready, claim := e.readiness(table, job), e.Claims[job]
		taken = pools[claim.Pool].take(taken[:0], int(e.Held[job]), table, job, ready, fit)
		if claim.Quota != taskgraph.None {
			taken = quotas[claim.Quota].take(taken, 1, table, job, ready, fit)
		}
		own, covered := &placement.Processors[taken[0].index], int32(taskgraph.None)
		if len(own.Jobs) > 0 {
			covered = int32(own.Jobs[len(own.Jobs)-1])
		}
		own.Jobs, own.Starts = append(own.Jobs, int(job)), append(own.Starts, table.Start[job])
		for i, l := range taken {
			if l.job != taskgraph.None && l.job != covered && (i == 0 || l.job != taken[i-1].job) {
				placement.Waits = append(placement.Waits, taskgraph.Wait{From: int(l.job), To: int(job)})
			}
		}
	}
	return placement
}

// InTheWay lists for each job those that a placement puts directly before it.
func InTheWay(placement taskgraph.Placement, jobs int) graph.Groups {
	waits := append(make([]taskgraph.Wait, 0, jobs+len(placement.Waits)), placement.Waits...)
	for _, p := range placement.Processors {
		for i := 1; i < len(p.Jobs); i++ {
			waits = append(waits, taskgraph.Wait{From: p.Jobs[i-1], To: p.Jobs[i]})
		}
	}
	return graph.GroupBy(jobs, len(waits), func(i int) int { return waits[i].To }).Mapped(func(i int) int { return waits[i].From })
}

func (p Pool) laneName(core, overall int) string {
	switch {
	case p.Name == "":
		return "p" + strconv.Itoa(overall)
	case p.Cores == 1:
		return p.Name
	}
	return p.Name + "/" + strconv.Itoa(core)
}

// readiness returns when a job's last dependency ended, and which that was.
func (e *Engine) readiness(table *Timetable, job int32) timedJob {
	ready := timedJob{job: taskgraph.None}
	for _, before := range e.Before.Of(int(job)) {
		if table.Finish[before] >= ready.time {
			ready = timedJob{table.Finish[before], before}
		}
	}
	return ready
}

// lane is a core, with its latest job and when that ends.
type lane struct {
	timedJob
	index int
}

func byEnd(a, b lane) int { return cmp.Or(byTime(a.timedJob, b.timedJob), a.index-b.index) }

type lanes struct {
	idle []lane // in the order of byEnd
	busy *priority.Queue[lane]
}

func newLanes(first, count int) *lanes {
	l := &lanes{idle: make([]lane, count), busy: priority.NewQueue(byEnd)}
	for i := range l.idle {
		l.idle[i] = lane{timedJob{job: taskgraph.None}, first + i}
	}
	return l
}

// take appends count lanes as they were before the job. The first is the one that came free last.
func (l *lanes) take(taken []lane, count int, table *Timetable, job int32, ready timedJob, fit Fit) []lane {
	for l.busy.Len() > 0 && (l.busy.First().time <= table.Start[job] || len(l.idle) < count) {
		freed := l.busy.Next()
		at, _ := slices.BinarySearchFunc(l.idle, freed, byEnd)
		l.idle = slices.Insert(l.idle, at, freed)
	}
	first := len(taken)
	for range count {
		at, isInherited := slices.BinarySearchFunc(l.idle, ready, func(a lane, b timedJob) int { return byTime(a.timedJob, b) })
		if !isInherited && fit == Snug {
			at = max(at-1, 0)
		} else if !isInherited {
			at = 0
		}
		taken = append(taken, l.idle[at])
		l.busy.Add(lane{timedJob{table.Finish[job], job}, l.idle[at].index})
		if at == 0 {
			l.idle = l.idle[1:]
		} else {
			l.idle = slices.Delete(l.idle, at, at+1)
		}
	}
	slices.SortStableFunc(taken[first:], func(a, b lane) int { return byTime(b.timedJob, a.timedJob) })
	return taken
}
