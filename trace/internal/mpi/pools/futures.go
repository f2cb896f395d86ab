package pools

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// submission is a job, and the call in which a thread's own code put it.
type submission struct {
	job *job
	put timeline.Point
}

// futureWait is a wait of a thread's own code that a job ended.
type futureWait struct {
	call timeline.Point
	job  *job
}

// linkFutures adds the futures that were ready, and so made no call. A thread that waits for one of its jobs is taken to
// collect them in the order in which it put them. If all were done before it put more, it has waited for the whole batch.
func (p *process) linkFutures() {
	waits := map[int32][]futureWait{}
	for _, wake := range timeline.WakesOf(p.threads) {
		setter := p.jobAt(wake.Call)
		for _, call := range wake.Woken {
			if setter != nil && p.jobAt(call) == nil {
				waits[call.Thread] = append(waits[call.Thread], futureWait{call: call, job: setter})
			}
		}
	}
	for _, wait := range p.batchWaits() {
		waits[wait.call.Thread] = append(waits[wait.call.Thread], wait)
	}
	for _, thread := range p.threads {
		if own := waits[thread.Index]; own != nil {
			slices.SortFunc(own, func(a, b futureWait) int { return byCall(a.call, b.call) })
			submissions := p.submissionsOf(thread.Index)
			p.linkCollector(collectionsOf(own, submissions), submissions)
		}
	}
}

func (p *process) submissionsOf(thread int32) (submissions []submission) {
	for _, dealt := range slices.Concat(p.rounds...) {
		if source := dealt.channel.sourceOf(dealt.ask); source != nil && source.begin.Thread == thread && p.jobAt(source.release) == nil {
			submissions = append(submissions, submission{job: dealt, put: source.section.grant})
		}
	}
	slices.SortStableFunc(submissions, func(a, b submission) int { return cmp.Compare(a.put.Call, b.put.Call) })
	return submissions
}

// batchWaits returns those for a condition or a semaphore that only a few jobs signal, as the last of each batch does when
// they count down an atomic variable. The others leave no more of a record than a future that was ready.
func (p *process) batchWaits() (waits []futureWait) {
	jobs := len(slices.Concat(p.rounds...))
	for _, sections := range p.waits() {
		o := sections[0].operation
		var found []futureWait
		signals := 0
		if o == nil {
			found, signals = p.endedByPosts(sections)
		} else if o.hasWaited {
			found, signals = p.endedBySignals(o)
		}
		if 2*signals <= jobs {
			waits = append(waits, found...)
		}
	}
	return slices.DeleteFunc(waits, func(wait futureWait) bool { return wait.job == nil || p.dealt.overlap(wait.call, wait.call) })
}

// endedBySignals also counts the sections of jobs that could have signalled.
func (p *process) endedBySignals(waiter *operation) (waits []futureWait, signals int) {
	var latest *job
	for _, h := range waiter.mutex.holds {
		switch o := h.section.operation; {
		case o == waiter && h.isLast():
			waits = append(waits, futureWait{call: h.section.grant, job: latest})
			latest = nil
		case o != waiter && o.mayWake(waiter):
			latest = p.jobAt(p.changedAt(h))
			signals += h.section.count
		}
	}
	return waits, signals
}

func (p *process) endedByPosts(takes []*section) (waits []futureWait, posts int) {
	c := p.channels[slices.IndexFunc(p.channels, func(c *channel) bool { return c.takes[0] == takes[0] })]
	for _, s := range takes {
		if post := c.sourceOf(s); post != nil {
			waits = append(waits, futureWait{call: s.grant, job: p.jobAt(post.release)})
		}
	}
	return waits, totalOf(c.givers())
}

// collection is a wait for one of a thread's submissions.
type collection struct {
	call timeline.Point
	// awaited is the index of that, and put how many there were by then.
	awaited, put int
}

// collectionsOf takes the waits and the submissions of one thread, in order.
func collectionsOf(waits []futureWait, submissions []submission) (collections []collection) {
	indexOf := map[*job]int{}
	for i, submitted := range submissions {
		indexOf[submitted.job] = i
	}
	put := 0
	for _, wait := range waits {
		for put < len(submissions) && submissions[put].put.Call < wait.call.Call {
			put++
		}
		if awaited, isOwn := indexOf[wait.job]; isOwn {
			collections = append(collections, collection{call: wait.call, awaited: awaited, put: put})
		}
	}
	return collections
}

func (p *process) linkCollector(collections []collection, submissions []submission) {
	window := windowOf(collections, len(submissions))
	for i := window; window > 0 && i < len(submissions); i++ {
		p.plan.After(submissions[i].put, submissions[i-window].job.End, graph.JobEdge)
	}

	pace := p.paceOf(collections, submissions)
	collected := 0
	collect := func(call timeline.Point, until int) {
		for ; collected < until; collected++ {
			p.plan.After(call, submissions[collected].job.End, graph.JobEdge)
		}
	}
	for i, wait := range collections {
		collect(wait.call, wait.awaited+1)
		thread := p.run.Threads[wait.call.Thread]
		next := thread.Point(thread.Steps() - 1)
		if wait.put < len(submissions) {
			next = submissions[wait.put].put
		}
		rest := submissions[min(collected, wait.put):wait.put]
		isLastWait := i == len(collections)-1 || collections[i+1].put > wait.put
		if !isLastWait || window > 0 && wait.put < len(submissions) || !p.haveEnded(rest, next) {
			continue
		}

		// If some had not even begun, the thread works between its futures, and needs the last only at the end.
		if !slices.ContainsFunc(rest, func(s submission) bool { return p.run.Exit(s.job.Begin) > p.run.Exit(wait.call) }) {
			collect(wait.call, wait.put-p.overlapped(rest, pace))
		}
		collect(next, wait.put)
	}
}

// paceOf returns how much the workers get done, in ticks of their jobs, while a thread deals with one result.
func (p *process) paceOf(collections []collection, submissions []submission) int64 {
	var ticks, results int64
	for i := 1; i < len(collections); i++ {
		last := collections[i-1]
		next := collections[i]
		if next.put == last.put && next.awaited > last.awaited {
			ticks += p.run.Entry(next.call) - p.run.Exit(last.call)
			results += int64(next.awaited - last.awaited)
		}
	}
	workers := map[int32]bool{}
	for _, submitted := range submissions {
		workers[submitted.job.Begin.Thread] = true
	}
	return ticks * int64(len(workers)) / max(results, 1)
}

// overlapped returns how many of the last jobs could run while a thread deals with the results of all. It does that in one
// task, since their futures were ready. So that task waits for the other jobs only, and ends about when it would in truth.
func (p *process) overlapped(submissions []submission, pace int64) (count int) {
	ticks := pace * int64(len(submissions))
	for _, submitted := range slices.Backward(submissions) {
		ticks -= p.run.Entry(submitted.job.End) - p.run.Exit(submitted.job.Begin)
		if ticks < 0 {
			break
		}
		count++
	}
	return count
}

// windowOf returns how many jobs a thread keeps going, if it collects the oldest before it puts each next one. Otherwise it is 0.
func windowOf(collections []collection, submissions int) (window int) {
	slides := 0
	for i, wait := range collections {
		if wait.put == submissions {
			break
		}
		if i > 0 && wait.put-wait.awaited != window {
			return 0
		}
		window = wait.put - wait.awaited
		if i > 0 && wait.put-collections[i-1].put < window {
			slides++
		}
	}
	if slides == 0 {
		return 0
	}
	return window
}

func (p *process) haveEnded(submissions []submission, call timeline.Point) bool {
	return !slices.ContainsFunc(submissions, func(s submission) bool { return p.run.Entry(s.job.End) > p.run.Entry(call) })
}
