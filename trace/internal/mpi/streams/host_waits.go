package streams

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// walk goes through the calls of a process in their order.
type walk struct {
	*process
	// at is the index of the call in hand.
	at   int
	call *timeline.GPUCall
	// launched has for each call the last of its operations, if it has any.
	launched []operationID

	hosts  map[int32]*host // by thread
	states []streamState   // by stream
	// events has what was on its stream when each was last recorded. lastRecord is the index of the latest such call, or -1.
	events     map[uint64][]operation
	lastRecord int
	// lastBlindWait is the index of the latest call that made an unknown stream wait, or -1.
	lastBlindWait int
}

// operationID is an operation in half the room. Its index is -1 if there is none.
type operationID struct {
	stream, index int32
}

// host is what is known of a thread so far.
type host struct {
	// lastComputed is the last of those that is no collective.
	lastLaunched, lastComputed operation
	// hasCopied is set if its last call was a copy.
	hasCopied bool
	follows   followed
}

// followed has for each stream the latest operation that is waited for already, which spares the edges that add nothing.
type followed struct {
	surely, possibly map[*stream]int
}

// add reports whether a wait is new.
func (f *followed) add(o operation, kind graph.EdgeKind) bool {
	if f.surely == nil {
		f.surely = map[*stream]int{}
		f.possibly = map[*stream]int{}
	}
	known := f.surely
	if kind == graph.PossibleEdge {
		known = f.possibly
	}
	count := o.index + 1
	if count <= known[o.stream] {
		return false
	}
	known[o.stream] = count
	f.possibly[o.stream] = max(f.possibly[o.stream], count)
	return true
}

func (p *process) findWaits() {
	w := &walk{process: p, hosts: map[int32]*host{}, events: map[uint64][]operation{}, lastRecord: -1, lastBlindWait: -1}
	w.states = make([]streamState, len(p.streams))
	w.launched = make([]operationID, len(p.calls))
	for i := range w.launched {
		w.launched[i].index = -1
	}
	for _, s := range p.streams {
		for i, op := range s.Operations {
			if op.Launch != timeline.NoLaunch {
				w.launched[op.Launch] = operationID{s.index, int32(i)}
			}
		}
		p.linkFullQueue(s)
	}

	for w.at = range p.calls {
		w.call = &p.calls[w.at]
		if w.hosts[w.call.Thread] == nil {
			w.hosts[w.call.Thread] = &host{}
		}
		w.takeCall()
	}
}

func (w *walk) host() *host { return w.hosts[w.call.Thread] }

func (w *walk) takeCall() {
	call := w.call
	id := w.launched[w.at]
	switch {
	case id.index >= 0:
		w.takeLaunch(operation{w.streams[id.stream], int(id.index)})
	case call.Kind == catalog.SyncDevice:
		w.waitForDevice()
	case call.Kind == catalog.SyncStream && call.Stream != timeline.UnknownStream:
		w.waitForAll(w.frontier(w.streams[call.Stream]))
	case call.Kind == catalog.SyncStream:
		w.waitForUnknownStream()
	case call.Kind == catalog.SyncEvent:
		w.waitForEvent()
	case call.Kind == catalog.RecordEvent:
		w.recordEvent()
	case call.Kind == catalog.WaitEvent:
		w.letStreamWait()
	}
	if id.index < 0 && call.Kind <= catalog.BlockingCopy && call.Step != timeline.NoCall {
		w.waitIfSeen()
	}
	w.host().hasCopied = id.index >= 0 && call.Kind >= catalog.Copy
}

func (w *walk) takeLaunch(last operation) {
	w.orderLaunch(last)
	w.host().lastLaunched = last
	if w.call.Kind == catalog.Copy || w.call.Kind == catalog.BlockingCopy {
		w.waitForCopy(last)
	}
}

// wait makes the call in hand wait for an operation, which must have ended by its exit.
func (w *walk) wait(o operation, kind graph.EdgeKind) {
	if !w.host().follows.add(o, kind) {
		return
	}
	if kind == graph.PossibleEdge {
		w.counts.PossibleWaits++
	}
	*w.run.Threads[w.call.Thread].Dependencies.Push() = timeline.Dependency{Call: w.call.Step, Cause: o.end(), Kind: kind}
}

func (w *walk) waitForAll(awaited []operation) {
	for _, o := range awaited {
		if o.endBy(w.call.Exit, w.mostSkew) {
			w.wait(o, graph.StreamEdge)
		}
	}
}

// isSeen reports whether the call in hand was seen to wait for an operation: that ended well within it, and it returned soon after.
func (w *walk) isSeen(o operation) bool {
	waited := o.get().End - w.call.Entry
	return waited > w.shortestWait && w.call.Exit-o.get().End < max(w.longestWaking, waited)
}

// waitForDevice takes the device to be that of the thread's last launch, unless the call names one.
func (w *walk) waitForDevice() {
	own := w.host().lastLaunched.stream
	if w.call.Stream != timeline.UnknownStream {
		own = w.streams[w.call.Stream]
	}
	var elsewhere []operation
	for _, s := range w.streams {
		switch last := s.lastQueuedBefore(w.at); {
		case !last.exists():
		case own == nil || s.Device == own.Device:
			w.waitForAll([]operation{last})
		case w.call.Stream == timeline.UnknownStream && last.endBy(w.call.Exit, w.resolution):
			elsewhere = append(elsewhere, last)
		}
	}
	w.waitForAnyOf(elsewhere)
}

// waitForUnknownStream can rule out the streams that were still busy afterwards. A thread that has just made a copy waits for that.
func (w *walk) waitForUnknownStream() {
	last := w.host().lastLaunched
	if last.exists() && (w.host().hasCopied || len(w.streams) == 1) {
		last = last.stream.lastQueuedBefore(w.at)
		if last.endBy(w.call.Exit, w.mostSkew) {
			w.waitForAll(w.frontier(last.stream))
			return
		}
	}

	w.counts.BlindWaits++
	var drained []operation
	for _, s := range w.streams {
		if queued := s.lastQueuedBefore(w.at); queued.exists() && queued.endBy(w.call.Exit, w.resolution) {
			drained = append(drained, queued)
		}
	}
	w.waitForAnyOf(drained)
}

func (w *walk) waitForEvent() {
	if recorded, isKnown := w.events[w.call.Event]; isKnown {
		w.waitForAll(recorded)
		return
	}
	w.counts.BlindWaits++
	var done []operation
	for _, s := range w.streams {
		if last := s.lastDone(w.latestRecord(), w.call.Exit+w.resolution); last.exists() && last.endBy(w.call.Exit, w.resolution) {
			done = append(done, last)
		}
	}
	w.waitForAnyOf(done)
}

// latestRecord returns the call before which any event that is waited for now has been recorded.
func (w *walk) latestRecord() int {
	if w.lastRecord < 0 { // The trace may lack all such calls.
		return w.at
	}
	return w.lastRecord
}

// waitForAnyOf takes operations that had ended by the call's exit. The last to end is certain if the call was seen to wait for it.
func (w *walk) waitForAnyOf(candidates []operation) {
	if latest := lastToEnd(candidates); latest.exists() && w.isSeen(latest) {
		w.wait(latest, graph.StreamEdge)
	}
	for _, o := range candidates {
		w.wait(o, graph.PossibleEdge)
	}
}

func lastToEnd(operations []operation) (latest operation) {
	for _, o := range operations {
		if !latest.exists() || o.get().End > latest.get().End {
			latest = o
		}
	}
	return latest
}

// waitForCopy goes by the memory, and not by the call's name alone. A copy to pageable memory ends within its call, also within
// an asynchronous one. A copy from there waits for the stream, and returns once its data is staged.
func (w *walk) waitForCopy(own operation) {
	const stagedShare = 10 // A tenth of such a copy may be left when its call returns. It is a judgement: 1% has been seen.
	op := own.get()
	isToPageable := op.IsPageable && op.Direction == catalog.ToHost
	blocks := isToPageable || w.call.Kind == catalog.BlockingCopy && op.Direction != catalog.WithinDevices
	isLong := w.call.Exit-w.call.Entry > w.longCall
	tolerance := max(w.mostSkew, (op.End-op.Start)/stagedShare)

	hasStarted := op.Start < w.call.Exit || blocks && op.Direction == catalog.ToHost
	if hasStarted && (blocks || isLong && w.isSeen(own)) && own.endBy(w.call.Exit, tolerance) {
		w.wait(own, graph.StreamEdge)
		return
	}
	previous := operation{own.stream, own.index - 1}
	if previous.exists() && (blocks || op.IsPageable && isLong && w.isSeen(previous)) && previous.endBy(w.call.Exit, w.resolution) {
		w.wait(previous, graph.StreamEdge)
	}
}

// waitIfSeen is for any other long call. It may have waited for a stream to drain, as one that frees memory does, or for a
// place in a full queue.
func (w *walk) waitIfSeen() {
	var candidates []operation
	for _, s := range w.streams {
		last := s.lastDone(w.at, w.call.Exit)
		if last.exists() && (s.isFull || last == s.lastQueuedBefore(w.at)) {
			candidates = append(candidates, last)
		}
	}
	latest := lastToEnd(candidates)
	if latest.exists() && w.isSeen(latest) && w.call.Exit-w.call.Entry > w.longCall {
		w.wait(latest, graph.StreamEdge)
	}
}
