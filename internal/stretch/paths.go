package stretch

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/taskgraph"
)

// Activity is what a thread does at a site.
type Activity uint8

// The activities.
const (
	Working Activity = iota // its code, and all that comes with that
	Idle                    // it waits for other threads, looks for work, or may be waiting in one-sided MPI
	InMPI
)

func activityIn(function *taskgraph.Function) Activity {
	switch {
	case function.Role == graph.OneSided:
		return Idle
	case function.Kind == taskgraph.MPI:
		return InMPI
	case function.Role == graph.ThreadWait || function.Role == graph.ThreadRuntime:
		return Idle
	}
	return Working
}

// Paths says what each site of a call tree is.
type Paths struct {
	Activity []Activity
	// First has the first site with the same chain of the user's functions. A function has a site for each of its lines.
	First []int
	// IsThreadsOwn is set where a function of the user's runs that starts no thread. The paths of a thread go on from where it
	// was started, so only these functions are what it runs itself.
	IsThreadsOwn []bool
}

func pathsOf(calls taskgraph.CallTree) Paths {
	paths := Paths{First: firstSitesOf(calls)}
	isStarter := make([]bool, len(calls.Sites))
	for index, site := range slices.Backward(calls.Sites) {
		if site.Caller != taskgraph.None && (isStarter[index] || startsThreads(calls.Functions[site.Function].Name)) {
			isStarter[site.Caller] = true
			isStarter[paths.First[site.Caller]] = true
		}
	}

	for index, site := range calls.Sites {
		function := &calls.Functions[site.Function]
		isUsers := function.Kind == taskgraph.Code && site.Callee == nil
		paths.Activity = append(paths.Activity, activityIn(function))
		paths.IsThreadsOwn = append(paths.IsThreadsOwn, isUsers && !isStarter[paths.First[index]])
	}
	return paths
}

func startsThreads(call string) bool {
	return call == "pthread_create" || call == "thrd_create" || call == source.StartingTeam
}

func firstSitesOf(calls taskgraph.CallTree) []int {
	type path struct{ caller, function int }
	firstOf := map[path]int{}
	firsts := make([]int, len(calls.Sites))
	for index, site := range calls.Sites {
		own := path{caller: taskgraph.None, function: site.Function}
		if site.Caller != taskgraph.None {
			own.caller = firsts[site.Caller]
		}
		first, isKnown := firstOf[own]
		switch {
		case site.Callee != nil && site.Caller != taskgraph.None: // a library's code counts as its caller's
			first = own.caller
		case !isKnown:
			first = index
			firstOf[own] = index
		}
		firsts[index] = first
	}
	return firsts
}

// Serial knows the work that a rank's first thread does on its own, and that no other could take from it.
type Serial struct {
	graph *taskgraph.Graph
	// isDealt is by site. Where it is nil, no work is serial.
	isDealt []bool
}

// Has reports whether a task's work at a site is serial.
func (s Serial) Has(task taskgraph.Task, site int) bool {
	return s.isDealt != nil && !s.isDealt[site] && isFirstThread(s.graph, s.graph.Processor(task))
}

func isFirstThread(g *taskgraph.Graph, processor int) bool {
	return graph.Of(g).Locations[processor].Kind == graph.Rank
}

// SerialAmong finds the serial work of some threads of one rank.
//
// A first thread that helps its workers may go on with its own code and make no call between the two. So only the call
// paths tell them apart: its work is dealt work within any function that they run too.
func (f *Finder) SerialAmong(threads []int32) Serial {
	calls := f.graph.Calls()
	isTheirFunction := make([]bool, len(calls.Functions))
	isTheirSite := f.sitesOfFurther(threads)
	for index, site := range slices.Backward(calls.Sites) {
		if isTheirSite[index] && site.Caller != taskgraph.None {
			isTheirSite[site.Caller] = true
		}
		if isTheirSite[index] && f.paths.IsThreadsOwn[index] {
			isTheirFunction[site.Function] = true
		}
	}

	isDealt := make([]bool, len(calls.Sites))
	for index, site := range calls.Sites {
		isInTheirs := f.paths.IsThreadsOwn[index] && isTheirFunction[site.Function]
		isDealt[index] = isInTheirs || site.Caller != taskgraph.None && isDealt[site.Caller]
	}
	return Serial{graph: f.graph, isDealt: isDealt}
}

// sitesOfFurther marks each site at which a further thread spends time.
func (f *Finder) sitesOfFurther(threads []int32) []bool {
	isMarked := make([]bool, len(f.paths.First))
	for _, thread := range threads {
		if isFirstThread(f.graph, int(thread)) {
			continue
		}
		for _, task := range f.byProcessor[thread] {
			for work := range f.graph.Work(task) {
				isMarked[work.Site] = true
			}
		}
	}
	return isMarked
}
