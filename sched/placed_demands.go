package sched

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// lot is some units of a resource, with the job that had them last, or taskgraph.None.
type lot struct {
	job, amount int
	freeAt      float64
}

// waitsForResources has each job wait for those whose units it takes over, which are the ones that came free first.
// The order then keeps within the resources at any times.
func (s *Schedule) waitsForResources(w *taskgraph.Workload, order []int) (waits []taskgraph.Wait) {
	lotsOf := make([]*priority.Queue[lot], len(w.Resources))
	for i, resource := range w.Resources {
		lotsOf[i] = priority.NewQueue(func(a, b lot) int { return cmp.Or(cmp.Compare(a.freeAt, b.freeAt), a.job-b.job) })
		lotsOf[i].Add(lot{job: taskgraph.None, amount: resource.Size})
	}

	for _, job := range order {
		slot := s.Slots[job]
		for _, hold := range w.Jobs[job].Holds {
			if slot.Finish == slot.Start || hold.Amount == 0 {
				continue
			}
			for _, before := range takeLots(lotsOf[hold.Resource], hold.Amount) {
				waits = append(waits, taskgraph.Wait{From: before, To: job})
			}
			lotsOf[hold.Resource].Add(lot{job: job, amount: hold.Amount, freeAt: slot.Finish})
		}
	}
	return waits
}

// takeLots returns the jobs that had the units.
func takeLots(lots *priority.Queue[lot], amount int) (jobs []int) {
	for amount > 0 && lots.Len() > 0 {
		next := lots.Next()
		if next.job != taskgraph.None {
			jobs = append(jobs, next.job)
		}
		taken := min(amount, next.amount)
		amount -= taken
		next.amount -= taken
		if next.amount > 0 {
			lots.Add(next)
		}
	}
	return jobs
}

// addLaunchDelays turns them into fixed time, since a graph starts a task as soon as it can.
// A delay of 5 from time 0 becomes a fixed time of 2 if the job's processor is busy until 3.
func (s *Schedule) addLaunchDelays(timed *taskgraph.Workload, placement taskgraph.Placement, order []int) {
	if !slices.ContainsFunc(timed.Jobs, func(job taskgraph.Job) bool { return job.LaunchDelay > 0 }) {
		return
	}
	site := queueing.SiteIn(&timed.Calls)
	inTheWay := queueing.DirectlyBefore(placement, len(timed.Jobs))
	inputs := graph.GroupBy(len(timed.Jobs), len(timed.Dependencies), func(edge int) int { return timed.Dependencies[edge].To })

	finish := make([]float64, len(timed.Jobs))
	for _, index := range order {
		ready := 0.0
		for _, edge := range inputs.Of(index) {
			d := timed.Dependencies[edge]
			ready = max(ready, finish[d.From]+s.delayOf(d))
		}
		couldStart := ready
		for _, other := range inTheWay.Of(index) {
			couldStart = max(couldStart, finish[other])
		}

		job := &timed.Jobs[index]
		if left := ready + job.LaunchDelay - couldStart; left > 0 {
			job.Work = slices.Concat([]taskgraph.Work{{Site: site, Time: left}}, job.Work)
		}
		job.LaunchDelay = 0
		finish[index] = couldStart + job.Time()
	}
}

// delayOf returns the time of a timed workload's edge in this schedule.
func (s *Schedule) delayOf(d taskgraph.Dependency) float64 {
	if s.Slots[d.From].Processors[0] == s.Slots[d.To].Processors[0] {
		return 0
	}
	return d.Delay
}
