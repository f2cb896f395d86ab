package graph

import (
	"slices"
	"sync"
)

// Arrays is all of a task graph but its call tree. It must not be changed once it is assembled.
type Arrays struct {
	Edges *Edges
	Work  *Work
	// Processors has the name of each processor, which is only ever shown.
	Processors []string
	// Locations says what each processor is. Assemble takes nil for plain cores.
	Locations []Location
	// IDs has the name of each task, or is nil if tasks are named by processor and position.
	IDs []string
	// Jobs has, for task 1 and on, the job that it was compiled from. It is nil if the graph was not compiled.
	Jobs []int
	// FurtherRuns is 0 unless the graph is a mean: several runs end to end, each shrunk to its share.
	FurtherRuns int
	// Window is nil unless the work outside some stretch of time has been made fixed.
	Window *Window

	// Stretches is nil unless the graph is only the outline of a run that several processes share. Then the Work has the run's totals,
	// and a sweep of the unchanged tasks gives its critical path. For any other sweep, ask the Stretches.
	Stretches Stretches

	// These are computed at their first use.
	critical       *foundPath
	positions      func() []int32
	transferLimits *transferLimits
}

type foundPath struct {
	once sync.Once
	path *Critical
}

// TransferLimit has the longest that one call's transfer can take. A call that takes more has stalled, and counts with the usual time.
type TransferLimit struct{ Longest, Usual float64 }

type transferLimits struct {
	once   sync.Once
	bySite []TransferLimit
}

// TransferLimits calls find only at its first use, since that takes a pass over all tasks.
func (a *Arrays) TransferLimits(find func() []TransferLimit) []TransferLimit {
	a.transferLimits.once.Do(func() { a.transferLimits.bySite = find() })
	return a.transferLimits.bySite
}

// Stretches are the graphs that an outline stands for, one after another. They have its call tree.
type Stretches interface {
	// Longest is the function of that name for all together.
	Longest(scale []float64) *Critical
	Tasks() int
}

// Window is a stretch of a run's time.
type Window struct{ From, To float64 }

// Overlap returns how much of another stretch lies within the window. Nil stands for the whole run.
func (w *Window) Overlap(start, length float64) float64 {
	if w == nil {
		return length
	}
	return max(0, min(start+length, w.To)-max(start, w.From))
}

// Critical returns a longest path of the unchanged run, which is found only once.
func (a *Arrays) Critical() *Critical {
	a.critical.once.Do(func() { a.findCritical(nil) })
	return a.critical.path
}

// SetFinishes is Sweep for the unchanged run. If it comes before Critical, its sweep serves both.
func (a *Arrays) SetFinishes(finish []float64) {
	finish[Source] = 0
	areSet := false
	a.critical.once.Do(func() {
		a.findCritical(finish)
		areSet = true
	})
	if !areSet {
		Sweep(a.Edges, a.Work, a.Work.Unscaled(), finish)
	}
}

// Runs returns how many runs the graph is the mean of.
func (a *Arrays) Runs() int { return 1 + a.FurtherRuns }

// Position returns how many tasks come before this one on its processor, or among those that have none.
func (a *Arrays) Position(task int32) int { return int(a.positions()[task]) }

// Ranks returns the processors that belong to no other.
func (a *Arrays) Ranks() (ranks []int) {
	for processor, location := range a.Locations {
		if !location.HasParent() {
			ranks = append(ranks, processor)
		}
	}
	return ranks
}

// RankOf returns the processor that a thread or a stream belongs to, and any other itself.
func (a *Arrays) RankOf(processor int) int {
	if location := a.Locations[processor]; location.HasParent() {
		return location.Parent
	}
	return processor
}

// HasThreads reports whether any rank has further threads.
func (a *Arrays) HasThreads() bool {
	return slices.ContainsFunc(a.Locations, func(l Location) bool { return l.Kind == Thread })
}

// HasStreams reports whether any rank has work on a GPU.
func (a *Arrays) HasStreams() bool {
	return slices.ContainsFunc(a.Locations, func(l Location) bool { return l.Kind == Stream })
}

// HasMaster reports whether a master sends the other processors their files.
func (a *Arrays) HasMaster() bool {
	return slices.ContainsFunc(a.Locations, func(l Location) bool { return l.Kind == Master })
}

func (a *Arrays) findCritical(finish []float64) {
	const keepsTasks = true
	a.critical.path = longest(a.Edges, a.Work, a.Work.Unscaled(), keepsTasks, finish)
}

func (a *Arrays) findPositions() []int32 {
	positions := make([]int32, len(a.Edges.Processor))
	counts := make([]int32, len(a.Processors)+1) // the first is for NoProcessor
	for task := int32(Source + 1); task < a.Edges.Sink(); task++ {
		count := &counts[a.Edges.Processor[task]-NoProcessor]
		positions[task] = *count
		*count++
	}
	return positions
}
