package pytorch

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
)

// A thread that waits for gloo leaves only a gap between its spans. These limits tell that from other gaps, and are judgements.
const (
	// longestResuming is how long after the collective's end the thread may go on, if it has hardly waited.
	longestResuming = 5 * millisecond
	// longestTrailing is how long after the thread has gone on a worker's span may end. 17 ms have been seen.
	longestTrailing = 30 * millisecond
)

// addGlooPauses lets a worker wait for its call and then for the other ranks, and the caller for the worker.
// A message has no worker, so its caller waits for the other rank itself.
func (r *rank) addGlooPauses() {
	gaps := map[*thread][]gap{}
	var parts []*exchange
	for _, part := range r.exchanges {
		if part.backend != gloo {
			continue
		}
		parts = append(parts, part)
		if caller := part.caller(); gaps[caller] == nil && len(caller.spans.sorted) > 0 {
			gaps[caller] = slices.Collect(caller.spans.gaps())
		}
	}

	for _, part := range parts {
		wait := r.waitFor(part, gaps[part.caller()])
		if part.isMessage() {
			part.arrival = part.caller().addPause(&pause{entry: part.posted(), exit: part.posted(), function: handingOver})
			wait.function = part.function
			part.completion = part.caller().addPause(wait)
			continue
		}
		part.end = min(part.end, max(wait.exit, part.lastArrival()))
		part.arrival = &pause{function: part.function}
		wait.after = &moment{pause: part.arrival, isEnd: true}
		wait.function = handingOver
		part.caller().addPause(wait)
		if wait.kind == graph.PossibleEdge {
			r.unseenWaits++
		}
	}

	slices.SortStableFunc(parts, func(a, b *exchange) int { return cmp.Compare(a.start, b.start) })
	idleSince := map[*thread]int64{}
	for _, part := range parts {
		if !part.isMessage() {
			part.addWorkerPauses(idleSince)
		}
	}
}

func (e *exchange) caller() *thread {
	switch {
	case e.issue != nil:
		return e.issue.thread
	case e.isMessage():
		return e.thread
	}
	return e.rank.main
}

func (e *exchange) lastArrival() int64 {
	if e.instance == nil {
		return e.posted()
	}
	return min(e.instance.lastArrival(), e.end)
}

// addWorkerPauses takes the collectives in order of their start.
func (e *exchange) addWorkerPauses(idleSince map[*thread]int64) {
	entry, hasWorked := idleSince[e.thread]
	if !hasWorked {
		entry = math.MinInt64
	}
	waking := e.thread.addPause(&pause{entry: entry, exit: max(e.start, entry), function: catalog.IdleThread, kind: graph.ThreadEdge})
	if e.issue != nil {
		queueing := e.issue.thread.addPause(&pause{entry: e.issue.start, exit: e.issue.start, function: handingOver})
		waking.after = &moment{pause: queueing}
	}

	e.arrival.entry = waking.exit
	e.arrival.exit = max(e.end, waking.exit)
	e.completion = e.thread.addPause(e.arrival)
	idleSince[e.thread] = e.arrival.exit
}

// settleGlooStarts moves a worker's start back where another rank had finished by then. It notes that only once it has a core.
func (j *job) settleGlooStarts() {
	for _, collective := range j.collectives {
		firstEnd := slices.MinFunc(collective.parts, func(a, b *exchange) int { return cmp.Compare(a.end, b.end) }).end
		for _, part := range collective.parts {
			if part.issue != nil && part.backend == gloo && part.synchronises() {
				part.start = max(min(part.start, firstEnd), part.issue.start)
			}
		}
	}
}

// waitFor returns the caller's pause, without its function. If no wait shows, that has no length, and stands at the first place
// where the thread could have waited.
func (r *rank) waitFor(part *exchange, gaps []gap) *pause {
	earliest := part.start
	isCertain := false
	if call := part.issue; call != nil {
		earliest, isCertain = r.endOfBackwardPass(call)
		isCertain = isCertain || call.isBlocking()
	}
	arrived := max(part.lastArrival(), earliest)
	gaps = gaps[sort.Search(len(gaps), func(i int) bool { return gaps[i].to > arrived }):]

	for _, next := range gaps {
		if next.from >= part.end {
			break
		}
		if r.isWaitFor(part, next, next.from <= earliest) {
			return &pause{entry: max(next.from, earliest), exit: min(part.end, next.to), kind: graph.ThreadEdge}
		}
	}

	time := max(part.end, earliest)
	if at := sort.Search(len(gaps), func(i int) bool { return gaps[i].to >= time }); at < len(gaps) && gaps[at].from < time {
		time = gaps[at].to
	}
	if isCertain {
		return &pause{entry: time, exit: time, kind: graph.ThreadEdge}
	}
	return &pause{entry: time, exit: time, kind: graph.PossibleEdge}
}

// isWaitFor takes a gap that lasts beyond the last arrival. One that is a whole span is that span's work, unless its name says otherwise.
func (r *rank) isWaitFor(part *exchange, next gap, followsCall bool) bool {
	if next.whole != nil && !strings.Contains(strings.ToLower(r.labels.all[next.whole.label].name), "wait") {
		return false
	}
	if next.to >= part.end {
		return followsCall || next.to-part.end < max(longestResuming, part.end-next.from)
	}
	waited := part.lastArrival() - next.from
	hasWaited := followsCall && part.issue != nil && part.issue.isBlocking() || waited > max(millisecond, next.to-part.lastArrival())
	return hasWaited && part.end-next.to < longestTrailing
}

// endOfBackwardPass returns the end of the call, unless the autograd engine has made it. DistributedDataParallel then waits for
// all its collectives, once the engine has run its last operator.
func (r *rank) endOfBackwardPass(call *issue) (end int64, isInPass bool) {
	if r.backwardPasses == nil {
		r.backwardPasses = map[*thread][]span{}
	}
	if _, isKnown := r.backwardPasses[call.thread]; !isKnown {
		r.backwardPasses[call.thread] = r.findBackwardPasses(call.thread)
	}
	passes := r.backwardPasses[call.thread]
	at := sort.Search(len(passes), func(i int) bool { return passes[i].end >= call.end })
	if at == len(passes) || passes[at].start > call.start || call.isBlocking() || call.operation != "allreduce" {
		return call.end, false
	}
	return passes[at].end, true
}

// findBackwardPasses joins the engine's operators that follow each other with no other span between them.
func (r *rank) findBackwardPasses(t *thread) (passes []span) {
	isOpen := false
	for _, read := range t.spans.sorted {
		last := len(passes) - 1
		switch isBackward := r.labels.all[read.label].isBackward; {
		case isOpen && (isBackward || read.start < passes[last].end):
			passes[last].end = max(passes[last].end, read.end)
		case isBackward:
			passes = append(passes, read)
			isOpen = true
		default:
			isOpen = false
		}
	}
	return passes
}
