package pytorch

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// pause is a call of a thread that has no span: a wait, or a moment that another thread waits for.
type pause struct {
	entry, exit int64
	function    *catalog.Function
	// after is what it waits for, or nil.
	after *moment
	kind  graph.EdgeKind
	// below is set if the thread goes on to work for the one that waits in that pause, and so below its call path.
	below *pause

	// These are set as the steps are written.
	thread *timeline.Thread
	step   uint32
	site   timeline.SiteID
}

// moment is the entry into a pause, or into the call after it.
type moment struct {
	pause *pause
	isEnd bool
}

func (m moment) point() timeline.Point {
	if m.isEnd {
		return m.pause.thread.Point(m.pause.step + 1)
	}
	return m.pause.thread.Point(m.pause.step)
}

func (t *thread) addPause(p *pause) *pause {
	t.pauses = append(t.pauses, p)
	return p
}

// frame is a span that is open.
type frame struct {
	end int64
	// firstEnd is the earliest of this frame and those around it.
	firstEnd int64
	label    *label
	site     timeline.SiteID
	task     uint32 // in which it began
}

// deepestStack bounds the work for each span. Python's own limit is 1,000.
const deepestStack = 2000

// mostOverhang is by how much a span may outlast the one around it, through rounding alone.
const mostOverhang = 2 * microsecond

// stepWriter goes through one thread's spans and pauses.
type stepWriter struct {
	rank   *rank
	thread *timeline.Thread
	sites  *timeline.SiteTable
	work   timeline.SelfTimeByPath
	now    int64

	stack []frame
	// root is the caller of the outermost spans, and outside what the thread does between those.
	root    timeline.SiteID
	outside *catalog.Function
	// exchange has the calls from the start of the outermost span that communicates, if one is open.
	exchange exchangeCalls
}

// writeSteps takes the main thread first, since the others work below its call paths.
func (r *rank) writeSteps(runStart int64) {
	for _, t := range r.threads {
		w := &stepWriter{rank: r, thread: t.timeline, sites: timeline.NewSiteTable(t.timeline), root: timeline.NoSite}
		w.outside = betweenOperators
		if t != r.main && !t.isHelper {
			w.outside = unseenWaking
		}
		w.write(t, runStart)
	}
	for _, t := range r.threads {
		for _, p := range t.pauses {
			if p.after != nil && p.after.pause.thread != nil {
				*t.timeline.Dependencies.Push() = timeline.Dependency{Call: p.step, Cause: p.after.point(), Kind: p.kind}
			}
		}
	}

	slices.SortFunc(r.gpu.Calls, byEntry)
	r.applyRecords()
	r.main.timeline.GPU = r.gpu
	r.gpu.Calls = nil
}

func byEntry(a, b timeline.GPUCall) int {
	return cmp.Or(cmp.Compare(a.Entry, b.Entry), cmp.Compare(a.Tag, b.Tag), cmp.Compare(a.Thread, b.Thread), cmp.Compare(a.Step, b.Step))
}

func (w *stepWriter) write(t *thread, runStart int64) {
	spans := t.spans.sorted
	t.spans.sorted = nil
	pauses := t.pauses
	slices.SortStableFunc(pauses, func(a, b *pause) int { return cmp.Or(cmp.Compare(a.entry, b.entry), cmp.Compare(a.exit, b.exit)) })

	w.now = math.MaxInt64
	if len(spans) > 0 {
		w.now = spans[0].start
	}
	if len(pauses) > 0 {
		w.now = max(min(w.now, pauses[0].entry), runStart)
	}
	w.thread.Start = w.now
	w.thread.Counts.Events = int64(len(spans) + len(pauses))

	end := w.now
	for _, next := range spans {
		for ; len(pauses) > 0 && pauses[0].entry <= next.start; pauses = pauses[1:] {
			w.takePause(pauses[0])
		}
		w.takeSpan(next)
		end = max(end, next.end)
	}
	for _, p := range pauses {
		w.takePause(p)
	}
	w.runUntil(end)
	w.thread.AddStep(&w.work, timeline.NoSite, w.now, w.now)
}

func (w *stepWriter) caller() timeline.SiteID {
	if len(w.stack) == 0 {
		return w.root
	}
	return w.stack[len(w.stack)-1].site
}

// runUntil gives the time up to then to the innermost spans, and closes those that end before it.
func (w *stepWriter) runUntil(time int64) {
	for len(w.stack) > 0 && w.stack[len(w.stack)-1].firstEnd < time {
		w.closeFirst()
	}
	w.spendUntil(time)
}

// closeAt closes the spans that end by a time.
func (w *stepWriter) closeAt(time int64) {
	for len(w.stack) > 0 && w.stack[len(w.stack)-1].firstEnd <= time {
		w.closeFirst()
	}
}

func (w *stepWriter) spendUntil(time int64) {
	if time <= w.now {
		return
	}
	var key graph.Key
	switch top := len(w.stack) - 1; {
	case top < 0:
		key = w.sites.Site(w.root, w.outside).Key()
	case w.stack[top].task == w.thread.Steps():
		key = w.stack[top].site.Key()
	default:
		key = w.stack[top].site.Key().Resumed()
	}
	w.work.At(key).Ticks += time - w.now
	w.now = time
}

// closeFirst closes the span that ends first. Those within it may go on, as an annotation does that a function has entered.
func (w *stepWriter) closeFirst() {
	end := w.stack[len(w.stack)-1].firstEnd
	w.spendUntil(end)
	depth := len(w.stack) - 1
	for w.stack[depth].end != end {
		depth--
	}

	survivors := w.stack[depth+1:]
	w.stack = w.stack[:depth]
	w.exchange.closeAt(depth, w.rank)
	for _, survivor := range survivors {
		survivor.site = w.sites.Site(w.caller(), survivor.label.function)
		w.push(survivor)
	}
}

func (w *stepWriter) push(opened frame) {
	opened.firstEnd = opened.end
	if len(w.stack) > 0 {
		opened.firstEnd = min(opened.end, w.stack[len(w.stack)-1].firstEnd)
	}
	w.stack = append(w.stack, opened)
}

func (w *stepWriter) takeSpan(next span) {
	w.runUntil(next.start)
	if next.end > next.start { // One of no length at another's end is still within that.
		w.closeAt(next.start)
	}

	switch l := w.rank.labels.all[next.label]; {
	case l.kind == callLabel:
		w.takeCall(next, l)
	case l.kind != stepLabel && len(w.stack) < deepestStack:
		w.open(next, l)
	}
}

func (w *stepWriter) open(next span, l *label) {
	if top := len(w.stack) - 1; top >= 0 {
		if around := w.stack[top]; next.end > around.end && next.end <= around.end+mostOverhang {
			next.end = around.end
		}
		if w.stack[top].label.function == l.function && next.end <= w.stack[top].end { // as the engine's span and its operator are
			return
		}
	}
	if l.communicates {
		w.exchange.openAt(len(w.stack), w.rank)
	}
	site := w.sites.Visit(w.caller(), l.function)
	w.push(frame{end: next.end, label: l, site: site, task: w.thread.Steps()})
}

// takeCall takes a call to a GPU's runtime. A driver's call within that belongs to the same step.
func (w *stepWriter) takeCall(next span, l *label) {
	site := w.sites.Visit(w.caller(), l.function)
	call := timeline.GPUCall{
		Entry:   w.now,
		Exit:    max(next.end, w.now),
		Thread:  w.thread.Index,
		Step:    timeline.NoCall,
		Site:    site,
		Stream:  timeline.UnknownStream,
		Tag:     next.tag,
		GPUCall: l.function.GPU,
	}
	isStep := call.Kind != catalog.NoGPUCall && call.Kind.IsStep(call.Exit-call.Entry > longCall)
	steps := w.thread.Steps()
	switch {
	case isStep && steps > 0 && next.start < w.now && next.end <= w.thread.Exit(steps-1):
		call.Step = steps - 1
		call.Entry = w.thread.Entry(call.Step)
	case isStep:
		call.Step = w.thread.AddStep(&w.work, site, call.Entry, call.Exit)
	default:
		w.work.At(site.Key()).Ticks += call.Exit - call.Entry
	}
	w.now = call.Exit

	if isStep || call.Kind == catalog.WaitEvent || call.Kind == catalog.RecordEvent {
		w.rank.gpu.Calls = append(w.rank.gpu.Calls, call)
	}
}

func (w *stepWriter) takePause(p *pause) {
	w.runUntil(p.entry)
	w.closeAt(p.entry)
	if p.below != nil {
		w.root = timeline.NoSite
	}
	p.thread = w.thread
	p.site = w.sites.Visit(w.caller(), p.function)
	p.step = w.thread.AddStep(&w.work, p.site, w.now, max(p.exit, w.now))
	w.now = max(p.exit, w.now)
	if p.below != nil {
		w.root = w.sites.Copy(p.below.thread, p.below.thread.Sites[p.below.site].Caller)
	}
}

// exchangeCalls follows the outermost span within which PyTorch launches a collective. The waits for events that it makes there
// are for the collective's own stream, which package streams knows to wait. Left in, they would seem to be for any stream.
type exchangeCalls struct {
	isOpen    bool
	depth     int
	firstCall int
}

func (e *exchangeCalls) openAt(depth int, r *rank) {
	if !e.isOpen {
		*e = exchangeCalls{isOpen: true, depth: depth, firstCall: len(r.gpu.Calls)}
	}
}

func (e *exchangeCalls) closeAt(depth int, r *rank) {
	if !e.isOpen || depth > e.depth {
		return
	}
	e.isOpen = false
	calls := r.gpu.Calls[e.firstCall:]
	if len(r.records) == 0 && slices.ContainsFunc(calls, func(call timeline.GPUCall) bool { return call.Kind == catalog.Launch }) {
		kept := slices.DeleteFunc(calls, func(call timeline.GPUCall) bool { return call.Kind == catalog.WaitEvent })
		r.gpu.Calls = r.gpu.Calls[:e.firstCall+len(kept)]
	}
}
