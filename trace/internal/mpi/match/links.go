package match

import (
	"golang.org/x/sys/cpu"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/clocks"
	"github.com/pathtune/pathtune/trace/internal/mpi/paged"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// link makes the return of a call depend on a cause.
type link struct {
	call  uint32
	cause timeline.Point
	kind  graph.EdgeKind
	needs evidence
	time  int64 // of the cause, which lies far away in memory
}

// linker collects the links of all threads.
type linker struct {
	run *timeline.Run
	tolerances
	threads   []threadLinks
	hubs      []Hub
	hubInputs []timeline.Point
}

// threadLinks is all that matching writes for one thread.
type threadLinks struct {
	links paged.List[link]
	// sizes is by link. It ends with the last that carries a message, and is nil unless their sizes were kept.
	sizes []float64
	// delays is by link too, and ends with the last that has one.
	delays []int64

	waits      Waits
	violations clocks.Violations
	counts     Counts

	_ cpu.CacheLinePad // ranks are settled side by side
}

func newLinker(run *timeline.Run) *linker {
	return &linker{run: run, tolerances: newTolerances(run.Catalog.Clock), threads: make([]threadLinks, len(run.Threads))}
}

// link makes a call wait for a cause, unless the times already show that it did not. It returns the links that it has added
// to, or nil. A call may go by its rank's number, or by its own thread's.
func (l *linker) link(call, cause timeline.Point, kind graph.EdgeKind, needs evidence) *threadLinks {
	// This runs several times for each message, so the usual case, a rank's first thread, makes no further call.
	threads := l.run.Threads
	if call.Call >= threads[call.Thread].Steps() {
		call = l.run.Locate(call)
	}
	var time int64
	if cause.Thread != HubThread && cause.Call < threads[cause.Thread].Steps() {
		time = threads[cause.Thread].Entry(cause.Call)
	} else {
		cause, time = l.resolve(cause)
	}
	if cause.Thread == call.Thread { // the thread's own order covers it
		return nil
	}

	thread := threads[call.Thread]
	own := &l.threads[call.Thread]
	exit := thread.Exit(call.Call)
	if time > exit {
		isViolation := needs == certain || needs == ifNearlyInTime && l.isNearlyInTime(thread.Entry(call.Call), exit, time)
		if !isViolation {
			return nil
		}
		own.violations.Note(time - exit)
	} else if needs.needsWait() && !l.showsWait(needs, thread.Entry(call.Call), exit, time) {
		return nil
	}

	// The fields are set one by one, since copying a fresh struct stalls the processor.
	added := own.links.Push()
	added.call = call.Call
	added.cause.Thread = cause.Thread
	added.cause.Call = cause.Call
	added.kind = kind
	added.needs = needs
	added.time = time
	return own
}

// linkWithinThread keeps a link that the thread's own order covers, since a replay may not keep that order.
func (l *linker) linkWithinThread(call, cause timeline.Point, kind graph.EdgeKind) {
	if cause.Call <= call.Call {
		*l.threads[call.Thread].links.Push() = link{call: call.Call, cause: cause, kind: kind, needs: ifInTime, time: l.run.Entry(cause)}
	}
}

// resolve returns a cause as its own thread numbers it, and when it was reached.
func (l *linker) resolve(cause timeline.Point) (timeline.Point, int64) {
	if cause.Thread == HubThread {
		return cause, l.hubs[cause.Call].time
	}
	if cause.Call >= l.run.Threads[cause.Thread].Steps() {
		cause = l.run.Locate(cause)
	}
	return cause, l.run.Threads[cause.Thread].Entry(cause.Call)
}

// newHub returns a hub without inputs. They must be added before the next hub is made, and before anything is linked to it.
func (l *linker) newHub(kind graph.EdgeKind) timeline.Point {
	next := uint32(len(l.hubInputs))
	l.hubs = append(l.hubs, Hub{First: next, End: next, Kind: kind})
	return timeline.Point{Thread: HubThread, Call: uint32(len(l.hubs) - 1)}
}

// addHubInput makes the newest hub wait for a point.
func (l *linker) addHubInput(input timeline.Point) {
	input, time := l.resolve(input)
	hub := &l.hubs[len(l.hubs)-1]
	if hub.End == hub.First || time > hub.time {
		hub.time = time
	}
	hub.End++
	l.hubInputs = append(l.hubInputs, input)
}

// setSize gives the link that was added last its bytes.
func (t *threadLinks) setSize(size uint64) {
	for len(t.sizes) < int(t.links.Len()) {
		t.sizes = append(t.sizes, 0)
	}
	t.sizes[len(t.sizes)-1] = float64(size)
}

// setDelay makes the link that was added last hold for longer.
func (t *threadLinks) setDelay(delay int64) {
	t.links.Last().time += delay
	t.delays = append(t.delays, make([]int64, int(t.links.Len())-len(t.delays))...)
	t.delays[len(t.delays)-1] = delay
}

func (t *threadLinks) delayOf(link uint32) int64 {
	if int(link) < len(t.delays) {
		return t.delays[link]
	}
	return 0
}

func (t *threadLinks) sizeOf(link uint32) float64 {
	if int(link) < len(t.sizes) {
		return t.sizes[link]
	}
	return 0
}
