package diagnose

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
)

// LaneWait is a gap on a lane of a timetable, with its cause.
type LaneWait struct {
	Lane       int32
	Start, End float64
	// Next is the task that follows it. Waiter is the call that a program waits in, or None, and elsewhere the function of that task.
	Next, Waiter int32

	// Sender is the task whose end let the lane go on, or the source if none did. It ran on SenderLane until SentAt.
	// Any time from then on is a delay.
	Sender, SenderLane int32
	SentAt             float64

	Blame
}

// Blame is the function that is waited for, on the lane where it runs. That is not the sender's if the sender only passes a wait on.
// Both are None where no task is waited for.
type Blame struct {
	Function, Origin int32
}

var noBlame = Blame{Function: taskgraph.None, Origin: taskgraph.None}

// Duration returns how long it lasts.
func (w LaneWait) Duration() float64 { return w.End - w.Start }

// WaitsOf returns every gap before a task of a timetable, lane by lane and in the order of time.
// Functions go by their index in the graph's call tree. In a program, tasks wait in calls, and for the code of other lanes.
// Otherwise they wait for other tasks.
func WaitsOf(table *replay.Timetable, isProgram bool) []LaneWait {
	f := &waitFinder{analysis: newAnalysis(table.Types.Graph()), table: table}
	f.work = table.Work()
	f.layOutLanes()
	f.findGaps()
	if isProgram {
		f.findCalls()
		newBlamer(f).blameAll()
	} else {
		f.blameTasks()
	}
	return f.waits
}

// waitFinder's analysis has the times of the timetable.
type waitFinder struct {
	*analysis
	table *replay.Timetable
	// ends is by task, and tasksOn by lane. That has only those which take time, in the order of their starts.
	ends    []float64
	tasksOn [][]int32

	waits []LaneWait
	// firstWait has where each lane's waits begin, and one more entry for the end.
	firstWait []int
}

func (f *waitFinder) takesTime(task int32) bool { return f.ends[task] > f.table.Start[task] }

func (f *waitFinder) layOutLanes() {
	table := f.table
	f.ends = make([]float64, len(table.Start))
	f.tasksOn = make([][]int32, len(table.Lanes))
	for task := range f.graph.Tasks() {
		f.ends[task] = table.Finish(task)
		if !f.takesTime(int32(task)) {
			continue
		}
		f.tasksOn[table.Lane[task]] = append(f.tasksOn[table.Lane[task]], int32(task))
		for _, lane := range table.FurtherLanes[task] {
			f.tasksOn[lane] = append(f.tasksOn[lane], int32(task))
		}
	}
	for _, tasks := range f.tasksOn {
		slices.SortFunc(tasks, func(a, b int32) int { return cmp.Compare(table.Start[a], table.Start[b]) })
	}
}

func (f *waitFinder) findGaps() {
	rounding := numeric.TimeTolerance * f.table.Makespan
	senders := f.senders()
	f.waits = make([]LaneWait, 0, f.graph.Len()/2) // About so many of a program's tasks wait.
	for lane, tasks := range f.tasksOn {
		f.firstWait = append(f.firstWait, len(f.waits))
		free := 0.0
		for _, task := range tasks {
			if start := f.table.Start[task]; start-free > rounding {
				sender := senders[task]
				f.waits = append(f.waits, LaneWait{
					Lane: int32(lane), Start: free, End: start, Next: task, Waiter: taskgraph.None,
					Sender: sender, SenderLane: f.table.Lane[sender], SentAt: f.ends[sender], Blame: noBlame,
				})
			}
			free = max(free, f.ends[task])
		}
	}
	f.firstWait = append(f.firstWait, len(f.waits))
}

// senders returns for each task the last one that it waited for and that takes time. So it looks through meeting points.
func (f *waitFinder) senders() []int32 {
	senders := make([]int32, len(f.ends))
	for task := range f.graph.Tasks() {
		senders[task] = f.waitedFor(int32(task))
	}
	for task := range senders {
		for senders[task] != graph.Source && !f.takesTime(senders[task]) {
			senders[task] = senders[senders[task]]
		}
	}
	return senders
}

func (f *waitFinder) waitedFor(task int32) int32 {
	if !f.table.KeepsOrder() {
		return int32(f.table.WaitedFor(taskgraph.Task(task)))
	}
	edge, _ := graph.LatestEdge(f.edges, f.work, f.finishTimes(), task)
	return f.edges.From[edge]
}

func (f *waitFinder) waitsOn(lane int32) []LaneWait {
	return f.waits[f.firstWait[lane]:f.firstWait[lane+1]]
}

// rolesOfNoCall are those of fixed time that may begin a task although the program made no call.
var rolesOfNoCall = []graph.Role{
	graph.StartUp, graph.Tracer, graph.Unmeasured, graph.Blocked, graph.Queueing, graph.GPUGap, graph.ThreadRuntime,
}

func (f *waitFinder) findCalls() {
	for i := range f.waits {
		site := f.callBefore(f.waits[i].Next)
		if site != taskgraph.None && !slices.Contains(rolesOfNoCall, f.functionAt(site).Role) {
			f.waits[i].Waiter = int32(f.calls.Sites[site].Function)
		}
	}
}

func (f *waitFinder) blameTasks() {
	for i := range f.waits {
		w := &f.waits[i]
		w.Waiter = int32(MainFunction(f.graph, w.Next))
		if w.Sender != graph.Source {
			w.Blame = Blame{Function: int32(MainFunction(f.graph, w.Sender)), Origin: w.SenderLane}
		}
	}
}

// MainFunction returns that of a task's longest piece of code, or if it has no code, of its longest piece.
// Without any, it is None.
func MainFunction(g *taskgraph.Graph, task int32) int {
	work := graph.Of(g).Work
	calls := g.Calls()
	isOfCode := func(entry uint32) bool { return calls.FunctionAt(work.Key[entry].Site()).Kind == taskgraph.Code }

	longest, end := work.Entries(task)
	if longest == end {
		return taskgraph.None
	}
	for entry := longest + 1; entry < end; entry++ {
		isFirstCode := isOfCode(entry) && !isOfCode(longest)
		if isFirstCode || isOfCode(entry) == isOfCode(longest) && work.Time[entry] > work.Time[longest] {
			longest = entry
		}
	}
	return calls.Sites[work.Key[longest].Site()].Function
}
