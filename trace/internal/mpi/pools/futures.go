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
	for _, thread := range p.threads {
		if own := waits[thread.Index]; own != nil {
			slices.SortFunc(own, func(a, b futureWait) int { return byCall(a.call, b.call) })
			p.linkCollector(own, p.submissionsOf(thread.Index))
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

// linkCollector takes the waits and the submissions of one thread, in order.
func (p *process) linkCollector(waits []futureWait, submissions []submission) {
	indexOf := map[*job]int{}
	for i, submitted := range submissions {
		indexOf[submitted.job] = i
	}

	collected, put := 0, 0 // how many submissions
	for i, wait := range waits {
		awaited, isOwn := indexOf[wait.job]
		if !isOwn {
			continue
		}
		for put < len(submissions) && submissions[put].put.Call < wait.call.Call {
			put++
		}
		next := p.run.Threads[wait.call.Thread].Point(p.run.Threads[wait.call.Thread].Steps() - 1)
		if put < len(submissions) {
			next = submissions[put].put
		}

		until := max(awaited+1, collected)
		isLastWait := i == len(waits)-1 || waits[i+1].call.Call > next.Call
		if isLastWait && until < put && p.haveEnded(submissions[until:put], next) {
			until = put
		}
		for _, submitted := range submissions[collected:until] {
			p.plan.After(wait.call, submitted.job.End, graph.JobEdge)
		}
		collected = until
	}
}

func (p *process) haveEnded(submissions []submission, call timeline.Point) bool {
	return !slices.ContainsFunc(submissions, func(s submission) bool { return p.run.Entry(s.job.End) > p.run.Entry(call) })
}
