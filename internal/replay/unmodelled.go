package replay

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

const (
	// MostUnmodelled is the share of a run beyond which no verdict may sound certain. It is a judgement: plans
	// mostly gain 10% to 30%, so from here on what is not known is as large as what is promised.
	MostUnmodelled = 0.1

	// longestLocalCall is the most seconds that an MPI call takes without waiting for something. An eager send copies
	// at most the eager limit of 64 KiB, which takes half of this even on a link of 1 Gbit/s.
	longestLocalCall = 1e-3
)

// Unmodelled is the part of a run's critical path that the model does not explain. It keeps its length in every
// prediction, or shrinks with the code around it, while in a real run it may do anything.
type Unmodelled struct {
	Share float64
	// Parts has one for each cause that occurs, the largest first.
	Parts []UnmodelledPart
}

// UnmodelledPart is the share of the run that has one cause.
type UnmodelledPart struct {
	Cause
	Share float64
	// Function has the most of it. It is empty for time outside any task.
	Function string
}

// IsLarge reports whether a verdict must open with it.
func (u Unmodelled) IsLarge() bool { return u.Share > MostUnmodelled }

// MainParts returns those that a verdict should name: the largest, and any other with a fifth of the whole.
func (u Unmodelled) MainParts() []UnmodelledPart {
	const smallestNamed = 0.2
	count := min(len(u.Parts), 1)
	for count < len(u.Parts) && u.Parts[count].Share >= smallestNamed*u.Share {
		count++
	}
	return u.Parts[:count]
}

// Explainer is what the graph.Stretches of an outline must be.
type Explainer interface {
	// Unmodelled returns the parts of every stretch, as shares of the whole run.
	Unmodelled() []UnmodelledPart
}

// UnmodelledOf is the one place where that time is counted. Of several runs it takes the mean.
// It looks at each run as it was read, since a phase or other processors only hide what the record leaves unknown.
func UnmodelledOf(runs ...*trace.Run) Unmodelled {
	times := timeByCause{}
	length := 0.0
	for _, changed := range runs {
		run := rundata.OriginOf(changed).(*trace.Run)
		beyondTasks := max(UnexplainedTime(run), 0)
		length += run.Graph.Makespan() + beyondTasks
		if explainer, isOutline := graph.Of(run.Graph).Stretches.(Explainer); isOutline {
			for _, part := range explainer.Unmodelled() {
				times.add(part.Cause, part.Function, part.Share*run.Graph.Makespan())
			}
			continue
		}
		times.add(outsideTasks, "", beyondTasks)
		times.addRoles(run)
		times.addCriticalTasks(run)
		times.addUnrecognised(run)
		times.addReplay(run)
	}
	return times.sharesOf(length)
}

// timeByCause has the time of each function under each cause.
type timeByCause map[Cause]map[string]float64

func (t timeByCause) add(cause Cause, function string, time float64) {
	if time <= 0 {
		return
	}
	if t[cause] == nil {
		t[cause] = map[string]float64{}
	}
	t[cause][function] += time
}

// addRoles adds the functions that are unexplained wherever they run.
func (t timeByCause) addRoles(run *trace.Run) {
	g := run.Graph
	isWithoutCores := lacksCores(run)
	for key, time := range graph.Of(g).Critical().Times {
		function := g.Calls().FunctionAt(graph.Key(key).Site())
		cause, isUnexplained := causeOf(function.Role)
		if function.Role == graph.Queueing && isWithoutCores {
			cause = unknownCores
		}
		if isUnexplained {
			t.add(cause, function.Name, time)
		}
	}
}

// lacksCores reports whether tasks share cores, and none of them says how many it takes.
func lacksCores(run *trace.Run) bool {
	if !queuesOf(run).HasHosts() {
		return false
	}
	workload, _ := run.Workload()
	return !slices.ContainsFunc(workload.Jobs, func(job taskgraph.Job) bool { return job.Cores > 0 })
}

// addCriticalTasks adds what depends on the task: code that was off the CPU, and calls that stalled, or waited for nothing known.
func (t timeByCause) addCriticalTasks(run *trace.Run) {
	arrays := graph.Of(run.Graph)
	calls := run.Graph.Calls()
	offCPUShares := offCPUByProcessor(run)
	longestLocal, canTell := longestLocalCallIn(run)
	if !canTell && offCPUShares == nil {
		return
	}

	transfers := sync.OnceValue(func() *Transfers { return TransfersOf(run, run.Graph) })
	shortestOfInterest := min(longestLocal, shortestStall)
	if offCPUShares != nil {
		shortestOfInterest = 0
	}
	for task := range arrays.Critical().TasksWithWorkOf(shortestOfInterest) {
		processor := arrays.Edges.Processor[task]
		if processor == graph.NoProcessor {
			continue
		}
		for entry := arrays.Work.End[task-1]; entry < arrays.Work.End[task]; entry++ {
			time := arrays.Work.Time[entry]
			function := &calls.Functions[calls.Sites[arrays.Work.Key[entry].Site()].Function]
			if function.Kind == taskgraph.Code && offCPUShares != nil {
				t.add(offCPU, function.Name, time*offCPUShares[processor])
			}
			cause, mayWait := causeOfWaitIn(function, arrays.Locations[processor])
			isExplained := function.Role != graph.GPUWait && waitsForOthers(arrays.Edges, task) // A GPU has no transfer to wait for.
			if mayWait && canTell && time > longestLocal && !isExplained {
				t.add(*cause, function.Name, time)
			} else if function.Kind == taskgraph.MPI && time > shortestStall {
				t.add(stalledCall, function.Name, transfers().stallIn(task, entry))
			}
		}
	}
}

// causeOfWaitIn knows the functions whose time is explained only if it is short, or the graph says what they waited for.
func causeOfWaitIn(function *taskgraph.Function, location graph.Location) (cause *Cause, mayWait bool) {
	switch {
	case function.Kind == taskgraph.MPI && function.Role == graph.Plain:
		return &unmatchedWait, true
	case function.Role == graph.ThreadRuntime && location.Kind == graph.Thread:
		return &threadWait, true
	case function.Role == graph.GPUWait:
		return &gpuWait, true
	}
	return nil, false
}

// longestLocalCallIn cannot tell for a graph that is not from a trace, or whose times have no unit.
func longestLocalCallIn(run *trace.Run) (time float64, canTell bool) {
	if warning.Has(run.Warnings, warning.Unreliable) { // so much is lost that any call may have waited
		return 0, true
	}
	return longestLocalCall, run.Events > 0 && run.Unit == "s"
}

// waitsForOthers reports whether a task has an edge from another processor, or from the meeting point of a collective.
func waitsForOthers(edges *graph.Edges, task int32) bool {
	return slices.ContainsFunc(edges.From[edges.End[task-1]:edges.End[task]], func(from int32) bool {
		return from != 0 && edges.Processor[from] != edges.Processor[task]
	})
}

// offCPUByProcessor returns the share of its code for which each processor had no core or was blocked, or nil if that
// was not measured. The recorder does not know it by function, so all of a processor's code has the same share.
func offCPUByProcessor(run *trace.Run) (shares []float64) {
	if agreed := rundata.Of(run).OffCPUShares; agreed != nil || len(run.CPUTimes) == 0 {
		return agreed
	}
	for _, account := range cpuAccountsOf(run) {
		shares = append(shares, account.offCPUShare())
	}
	return shares
}

// cpuAccount has a processor's times by the recorder, and by the graph.
type cpuAccount struct {
	Recorded trace.CPUTime
	// A sampled run has its blocked time Apart from its Code, under a role that counts already.
	Code, Apart float64
}

func cpuAccountsOf(run *trace.Run) (accounts []cpuAccount) {
	byName := map[string]trace.CPUTime{}
	for _, times := range run.CPUTimes {
		byName[times.Processor] = times
	}
	apart := timeByProcessor(run.Graph, func(f taskgraph.Function) bool { return f.Role == graph.Blocked })
	for processor, code := range CodeByProcessor(run.Graph) {
		name := run.Graph.Processors()[processor]
		account := cpuAccount{Recorded: byName[name], Code: code, Apart: apart[processor]}
		account.Recorded.Processor = name
		accounts = append(accounts, account)
	}
	return accounts
}

func (a cpuAccount) offCPUShare() float64 {
	offCPU := a.Recorded.Queued + max(a.Recorded.Blocked-a.Apart, 0)
	// In the graph a function's time includes its sleeps, which the recorder's Code leaves out.
	code := max(a.Code, a.Recorded.Code-a.Apart)
	if code <= 0 {
		return 0
	}
	return min(offCPU/code, 1)
}

// CodeByProcessor returns the time that each processor spends in the program's own code.
func CodeByProcessor(g *taskgraph.Graph) []float64 {
	return timeByProcessor(g, func(f taskgraph.Function) bool { return f.Kind == taskgraph.Code })
}

func timeByProcessor(g *taskgraph.Graph, counts func(taskgraph.Function) bool) []float64 {
	isCounted := sitesOf(g.Calls(), counts)
	times := make([]float64, len(g.Processors()))
	for task := range g.Tasks() {
		processor := g.Processor(task)
		for work := range g.Work(task) {
			if processor != taskgraph.None && isCounted[work.Site] {
				times[processor] += work.Time
			}
		}
	}
	return times
}

// sharesOf sums in the order of names, so that the same run gives the same bits.
func (t timeByCause) sharesOf(length float64) Unmodelled {
	var u Unmodelled
	for cause, byFunction := range t {
		part := UnmodelledPart{Cause: cause}
		for _, function := range slices.Sorted(maps.Keys(byFunction)) {
			part.Share += byFunction[function] / length
			if byFunction[function] > byFunction[part.Function] {
				part.Function = function
			}
		}
		u.Parts = append(u.Parts, part)
	}

	slices.SortFunc(u.Parts, func(a, b UnmodelledPart) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Code, b.Code))
	})
	for _, part := range u.Parts {
		u.Share = min(u.Share+part.Share, 1)
	}
	return u
}
