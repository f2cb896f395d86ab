package pools

import (
	"cmp"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// poller finds what the main thread's loops of sleeps have waited for.
type poller struct {
	*process
	main *timeline.Thread
	// batch has the jobs that no loop has waited for yet, as they began.
	batch []*job
	// ends has those of the other threads in order, and awaited is how many of them some loop has waited for.
	ends    []timeline.Point
	awaited int
}

// linkPolling makes a wait of each loop of sleeps that ends at its first look after the jobs, or the threads, are done.
// It changes the main thread's times, so it comes last.
func (p *process) linkPolling() {
	if len(p.threads[0].Meetings.Naps) == 0 {
		return
	}
	q := &poller{process: p, main: p.threads[0], batch: slices.Concat(p.rounds...)}
	slices.SortStableFunc(q.batch, func(a, b *job) int { return cmp.Compare(p.run.Exit(a.Begin), p.run.Exit(b.Begin)) })
	for _, thread := range p.threads[1:] {
		for _, end := range thread.Meetings.Ends {
			q.ends = append(q.ends, thread.Point(end.Call))
		}
	}
	slices.SortStableFunc(q.ends, func(a, b timeline.Point) int { return cmp.Compare(p.run.Entry(a), p.run.Entry(b)) })

	var waits []timeline.Naps
	for _, loop := range p.loopsOf(q.main) {
		if p.seemsToPoll(q.main, loop) && (q.linkToJobs(loop) || q.linkToThreads(loop)) {
			q.main.CutOut(loop, loop.last().Call)
			waits = append(waits, loop...)
		} else {
			q.plan.SleptTicks += loop.ticks()
		}
	}
	if waits != nil {
		q.main.Work = q.main.Work.Without(waits)
	}
}

// linkToJobs reports whether the last job of a batch has ended during a loop's last sleep, or has left the queue then.
func (q *poller) linkToJobs(loop pollingLoop) bool {
	call := q.main.Point(loop.last().Call)
	woke := q.run.Exit(call)
	begun := sort.Search(len(q.batch), func(i int) bool { return q.run.Exit(q.batch[i].Begin) > woke })
	if begun == 0 || begun < len(q.batch) && !q.isPutAfter(q.batch[begun], call) {
		return false
	}

	batch := q.batch[:begun]
	q.batch = q.batch[begun:]
	lastEvent := q.run.Exit(batch[begun-1].Begin)
	lastJob := slices.MaxFunc(batch, func(a, b *job) int { return cmp.Compare(q.run.Entry(a.End), q.run.Entry(b.End)) })
	if end := q.run.Entry(lastJob.End); end <= woke {
		lastEvent = end
	}
	if lastEvent < loop.last().LastLook {
		return false
	}
	for _, done := range batch {
		q.plan.After(call, done.End, graph.JobEdge) // It has no effect for those that still run.
	}
	return true
}

// isPutAfter reports whether a job belongs to a later batch than one that ends at a call of the main thread.
func (q *poller) isPutAfter(later *job, call timeline.Point) bool {
	if source := later.channel.sourceOf(later.ask); source != nil {
		return source.begin.Thread == call.Thread && source.begin.Call >= call.Call
	}
	return q.run.Threads[later.Begin.Thread].Exit(0) > q.run.Exit(call)
}

// linkToThreads reports whether the last of the threads that were running has ended during a loop's last sleep.
func (q *poller) linkToThreads(loop pollingLoop) bool {
	call := q.main.Point(loop.last().Call)
	woke := q.run.Exit(call)
	ended := sort.Search(len(q.ends), func(i int) bool { return q.run.Entry(q.ends[i]) > woke })
	created := sort.Search(len(q.main.Meetings.Creates), func(i int) bool { return q.main.Meetings.Creates[i].Call >= call.Call })
	if ended <= q.awaited || ended < created || q.run.Entry(q.ends[ended-1]) < loop.last().LastLook {
		return false
	}
	for _, end := range q.ends[q.awaited:ended] {
		q.plan.After(call, end, graph.ThreadEdge)
	}
	q.awaited = ended
	return true
}
