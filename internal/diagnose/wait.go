package diagnose

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/taskgraph"
)

// The graph of a trace has no waiting in it. A wait is the gap that a sweep leaves before a task, and that task's first
// piece of work is the residual of the call that waited.

// wait is the gap before a task.
type wait struct {
	// cause is the task or meeting point of another processor that ends it, by an edge of that kind.
	cause int32
	kind  graph.EdgeKind
	time  float64
}

// finishTimes returns when each task ends, with the analysis's own work, which may be tuned. The list holds until the next replay.
func (a *analysis) finishTimes() []float64 {
	tasks := len(a.edges.Processor)
	if !a.hasFinishes {
		finish := a.takeScratch(tasks)
		finish[graph.Source] = 0
		graph.Sweep(a.edges, a.work, a.work.Unscaled(), finish)
		a.hasFinishes = true
	}
	return a.scratch[:tasks]
}

// previous returns the task before one on its processor, or the source.
func (a *analysis) previous(task int32) int32 {
	first := a.edges.From[a.edges.End[task-1]]
	if a.edges.Processor[first] != a.edges.Processor[task] {
		return graph.Source
	}
	return first
}

// waitBefore returns the zero value if a task's processor is the last to be ready. It takes the finishTimes.
func (a *analysis) waitBefore(task int32, finish []float64) wait {
	first, end := a.edges.Into(task)
	if end-first < 2 || a.edges.Processor[task] == graph.NoProcessor || a.previous(task) == graph.Source {
		return wait{}
	}

	var latest wait
	free := finish[a.edges.From[first]]
	for edge := first + 1; edge < end; edge++ {
		from := a.edges.From[edge]
		time := finish[from] + a.edges.DelayOf(edge) - free
		if time > latest.time || time == 0 && latest.cause == graph.Source {
			latest = wait{cause: from, kind: a.edges.KindOf(edge), time: time}
		}
	}
	return latest
}

// timeInWindow returns as much of the wait before a task as lies within the phase's window, if it has one.
func (a *analysis) timeInWindow(task int32, waited wait) float64 {
	return graph.Of(a.graph).Window.Overlap(a.finishTimes()[a.previous(task)], waited.time)
}

// callBefore returns the site of the call whose return begins a task, or None if that is unknown or outside the phase.
func (a *analysis) callBefore(task int32) int {
	if task == graph.Source || a.work.End[task-1] == a.work.End[task] {
		return taskgraph.None
	}
	site := a.work.Key[a.work.End[task-1]].Site()
	function := a.functionAt(site)
	if function.Kind == taskgraph.Code || function.Role == graph.OutsidePhase {
		return taskgraph.None
	}
	return site
}

// residualBefore returns the time that is left of that call.
func (a *analysis) residualBefore(task int32) float64 {
	if a.callBefore(task) == taskgraph.None {
		return 0
	}
	return a.work.Time[a.work.End[task-1]]
}

// setResidual changes it in a copy of the work's times.
func (a *analysis) setResidual(task int32, time float64, times []float64) {
	if a.callBefore(task) != taskgraph.None {
		times[a.work.End[task-1]] = time
	}
}

// functionAt spares the loops over all tasks a copy of the function.
func (a *analysis) functionAt(site int) *taskgraph.Function {
	return &a.calls.Functions[a.calls.Sites[site].Function]
}

func isCode(f *taskgraph.Function) bool { return f.Kind == taskgraph.Code }

// timeWhere returns a task's time in some functions.
func (a *analysis) timeWhere(task int32, counts func(*taskgraph.Function) bool) float64 {
	time := 0.0
	for entry, end := a.work.Entries(task); entry < end; entry++ {
		if counts(a.functionAt(a.work.Key[entry].Site())) {
			time += a.work.Time[entry]
		}
	}
	return time
}

// perRun turns a count over the whole graph into that of one run, where the graph is a mean of several.
func (a *analysis) perRun(count int) int {
	runs := graph.Of(a.graph).Runs()
	return (count + runs - 1) / runs
}

// CallSite is a call of MPI or of threads in one line of the user's code, by whatever path that line was reached.
type CallSite struct {
	Call string
	// Caller is the nearest function of the user's, and Line its line. Each is the zero value where the trace lacks it.
	Caller taskgraph.Function
	Line   source.Line
}

func (a *analysis) callSiteOf(site int) CallSite {
	call := CallSite{Call: a.functionAt(site).Name}
	if caller := a.userSiteAbove(site); caller != taskgraph.None {
		call.Caller = *a.functionAt(caller)
		call.Line = a.calls.Sites[caller].At.Line
	}
	return call
}

// userSiteAbove returns the nearest caller of a site that is the user's own code, or None.
func (a *analysis) userSiteAbove(site int) int {
	above := a.calls.Sites[site].Caller
	for above != taskgraph.None && (!isCode(a.functionAt(above)) || a.calls.Sites[above].Callee != nil) {
		above = a.calls.Sites[above].Caller
	}
	return above
}

// callSites numbers the call sites that it is asked about, from 0.
type callSites struct {
	analysis *analysis
	list     []CallSite
	numbers  map[CallSite]int
	bySite   []int // None until it is known
}

func (a *analysis) newCallSites() *callSites {
	return &callSites{analysis: a, numbers: map[CallSite]int{}, bySite: slices.Repeat([]int{taskgraph.None}, len(a.calls.Sites))}
}

func (c *callSites) at(site int) CallSite {
	number := c.numberOf(site)
	return c.list[number]
}

func (c *callSites) numberOf(site int) int {
	if c.bySite[site] != taskgraph.None {
		return c.bySite[site]
	}
	call := c.analysis.callSiteOf(site)
	if _, isKnown := c.numbers[call]; !isKnown {
		c.numbers[call] = len(c.list)
		c.list = append(c.list, call)
	}
	c.bySite[site] = c.numbers[call]
	return c.bySite[site]
}
