package diagnose

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// locksTried is for how many of the locks with most waiting the gain is worked out. Each costs a replay.
const locksTried = 3

// LockContention is the lock whose waiting costs the run most.
type LockContention struct {
	// Site is where threads wait longest for it, and Function the one to change: the site's caller, or else the holder.
	Site     CallSite
	Function taskgraph.Function
	// Holder is the function that runs most while it keeps others waiting, or the zero value.
	Holder taskgraph.Function
	// IsOfWindow is set if ranks take it, in one-sided MPI.
	IsOfWindow bool
	// Count and Waiting are over all threads, and all sites that take the lock.
	Count   int
	Waiting float64
	// Gain is for when nobody waits for it, and the calls that take and release it cost nothing.
	Gain float64
}

// handover is a lock's way from the task that ends in its release to the task that begins with its acquisition.
type handover struct {
	edge     uint32
	from, to int32
	site     int // the acquisition's, as callSites numbers it
	waiting  float64
}

// locks has a run's handovers. The graph does not name locks, so call sites that hand one to each other stand for it.
type locks struct {
	*analysis
	sites     *callSites
	handovers []handover
	next      []int32 // by task: the one after it on its processor, or the source
	// isAcquisition is by function.
	isAcquisition map[int]bool
	// lockOf leads from a call site to the one that stands for its lock.
	lockOf map[int]int
}

// lockContention returns nil unless a lock costs a noteworthy share of the run.
func (a *analysis) lockContention(run *trace.Run) *LockContention {
	l := a.locks()
	if l == nil {
		return nil
	}

	alone := l.waitsWithoutHolder()
	waiting := make([]float64, len(l.sites.list))
	for _, h := range slices.Concat(l.handovers, alone) {
		waiting[l.lockAt(h.site)] += h.waiting
	}
	var worst *LockContention
	for _, lock := range numeric.Largest(len(waiting), locksTried, func(lock int) float64 { return waiting[lock] }) {
		found := l.describe(run, lock, alone)
		if found.Gain >= noteworthyGain && (worst == nil || found.Gain > worst.Gain) {
			worst = found
		}
	}
	return worst
}

// findLocks returns nil for a run without handovers.
func (a *analysis) findLocks() *locks {
	if !a.edges.HasKind(graph.LockEdge) && !a.edges.HasKind(graph.OrderedLockEdge) {
		return nil
	}

	l := &locks{analysis: a, sites: a.newCallSites(), isAcquisition: map[int]bool{}, lockOf: map[int]int{}}
	l.next = make([]int32, len(a.edges.Processor))
	for task := int32(graph.Source + 1); task < a.edges.Sink(); task++ {
		if previous := a.previous(task); previous != graph.Source && a.edges.Processor[task] != graph.NoProcessor {
			l.next[previous] = task
			l.addHandovers(task)
		}
	}
	for _, h := range l.handovers {
		if release := l.releaseAfter(h.from); release != taskgraph.None {
			l.lockOf[l.lockAt(release)] = l.lockAt(h.site)
		}
		if acquisition := l.acquisitionBefore(h.from); acquisition != taskgraph.None {
			l.lockOf[l.lockAt(acquisition)] = l.lockAt(h.site)
		}
	}
	return l
}

func (l *locks) addHandovers(task int32) {
	call := l.callBefore(task)
	for edge, end := l.edges.Into(task); edge < end; edge++ {
		if !l.edges.Kind[edge].IsOfLock() || call == taskgraph.None {
			continue
		}
		h := handover{edge: edge, from: l.edges.From[edge], to: task, site: l.sites.numberOf(call)}
		if waited := l.waitBefore(task, l.finishTimes()); waited.cause == h.from {
			h.waiting = l.timeInWindow(task, waited)
		}
		l.handovers = append(l.handovers, h)
		l.isAcquisition[l.calls.Sites[call].Function] = true
	}
}

// shortestWait is the time, in seconds, from which an acquisition cannot have found its lock free. It is a judgement.
const shortestWait = 10e-6

// waitsWithoutHolder returns the long acquisitions that no handover explains, at the call sites that have some.
// That is how the waits show which the recorder has merged. Only the task, the site and the waiting are set.
func (l *locks) waitsWithoutHolder() (waits []handover) {
	hasHandovers := make([]bool, len(l.sites.list))
	isHandedTo := make([]bool, len(l.next))
	for _, h := range l.handovers {
		hasHandovers[h.site] = true
		isHandedTo[h.to] = true
	}
	for task := int32(graph.Source + 1); task < l.edges.Sink(); task++ {
		call := l.callBefore(task)
		if call == taskgraph.None || isHandedTo[task] || !l.isAcquisition[l.calls.Sites[call].Function] {
			continue
		}
		site := l.sites.numberOf(call)
		if residual := l.residualBefore(task); residual >= shortestWait && site < len(hasHandovers) && hasHandovers[site] {
			waits = append(waits, handover{to: task, site: site, waiting: residual})
		}
	}
	return waits
}

// lockAt returns the call site that stands for the lock which another one takes or releases.
func (l *locks) lockAt(site int) int {
	for {
		other, isJoined := l.lockOf[site]
		if !isJoined || other == site {
			return site
		}
		site = other
	}
}

// releaseAfter returns the call site that ends a task, or None.
func (l *locks) releaseAfter(holder int32) int {
	call := l.callBefore(l.next[holder])
	if call == taskgraph.None {
		return taskgraph.None
	}
	return l.sites.numberOf(call)
}

// acquisitionBefore returns None unless a task begins by taking a lock. The recorder may have merged that call.
func (l *locks) acquisitionBefore(holder int32) int {
	call := l.callBefore(holder)
	if call == taskgraph.None || !l.isAcquisition[l.calls.Sites[call].Function] {
		return taskgraph.None
	}
	return l.sites.numberOf(call)
}

// tasksUnderLock returns those from an acquisition up to a task that ends in a release, or none if it finds no acquisition.
// Under the lock of a window there are several, with its transfers between them.
func (l *locks) tasksUnderLock(holder int32) (tasks []int32) {
	for task := holder; len(tasks) < mostTasksUnderLock; task = l.previous(task) {
		tasks = append(tasks, task)
		if l.acquisitionBefore(task) != taskgraph.None {
			return tasks
		}
		call := l.callBefore(task)
		if call == taskgraph.None || !isOneSided(l.calls.FunctionAt(call)) {
			break
		}
	}
	return nil
}

// mostTasksUnderLock bounds that search. The recorder notes half as many calls under a lock, unless they are long.
const mostTasksUnderLock = 16

func isOneSided(function taskgraph.Function) bool {
	return function.Role == graph.OneSided || function.Role == graph.OneSidedAccess
}

// blameHolder shares some waiting among the functions of a task that ends in a release. Without the acquisition
// the trace does not show which of them ran under the lock, so the one that releases it gets all.
func (l *locks) blameHolder(holder int32, waiting float64, blame func(function int, time float64)) {
	held := l.tasksUnderLock(holder)
	code := 0.0
	for _, task := range held {
		code += l.timeWhere(task, isCode)
	}
	if code > 0 {
		for _, task := range held {
			for entry, end := l.work.Entries(task); entry < end; entry++ {
				if site := l.work.Key[entry].Site(); isCode(l.functionAt(site)) {
					blame(l.calls.Sites[site].Function, waiting*l.work.Time[entry]/code)
				}
			}
		}
		return
	}
	if l.releaseAfter(holder) == taskgraph.None {
		return
	}
	if caller := l.userSiteAbove(l.callBefore(l.next[holder])); caller != taskgraph.None {
		blame(l.calls.Sites[caller].Function, waiting)
	}
}

func (l *locks) describe(run *trace.Run, lock int, alone []handover) *LockContention {
	found := &LockContention{}
	bySite := make([]float64, len(l.sites.list))
	byHolder := make([]float64, len(l.calls.Functions))
	isOfOther := func(h handover) bool { return l.lockAt(h.site) != lock }
	handovers := slices.DeleteFunc(slices.Clone(l.handovers), isOfOther)
	alone = slices.DeleteFunc(slices.Clone(alone), isOfOther)
	for _, wait := range alone {
		found.Count++
		found.Waiting += wait.waiting
		bySite[wait.site] += wait.waiting
	}
	for _, h := range handovers {
		if h.waiting > 0 {
			found.Count++
			found.IsOfWindow = isOneSided(l.calls.FunctionAt(l.callBefore(h.to)))
			found.Waiting += h.waiting
			bySite[h.site] += h.waiting
			l.blameHolder(h.from, h.waiting, func(function int, time float64) { byHolder[function] += time })
		}
	}

	found.Gain = l.gainWithout(run, handovers, alone)
	found.Count = l.perRun(found.Count)
	found.Site = l.sites.list[floats.MaxIdx(bySite)]
	if holder := floats.MaxIdx(byHolder); byHolder[holder] > 0 {
		found.Holder = l.calls.Functions[holder]
	}
	found.Function = cmp.Or(found.Site.Caller, found.Holder)
	return found
}

func (l *locks) gainWithout(run *trace.Run, handovers, alone []handover) float64 {
	edges := l.edges.Rewirable()
	work := *l.work
	work.Time = slices.Clone(work.Time)
	takers := make([]taskgraph.Task, len(handovers))
	for i, h := range handovers {
		edges.From[h.edge] = l.previous(h.to)
		l.setResidual(h.to, 0, work.Time)
		l.setResidual(l.next[h.from], 0, work.Time)
		takers[i] = taskgraph.Task(h.to)
	}
	for _, wait := range alone {
		l.setResidual(wait.to, 0, work.Time)
	}
	variant := graph.Variant[taskgraph.Graph](l.graph, l.calls, edges, &work)
	return l.gainAt(replay.MakespanWithoutLocks(run, variant, takers))
}
