package taskgraph

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// Makespan returns the length of the unchanged run.
func (g *Graph) Makespan() float64 { return graph.Of(g).Critical().Makespan }

// CriticalPath returns what a longest path of the unchanged run spends its time on.
func (ts *Types) CriticalPath() Path {
	if ts.keysAreTypes() {
		_, path := ts.NewSweeper().Longest(nil)
		return path
	}
	return ts.pathOf(graph.Of(ts.graph).Critical())
}

// Sweeper replays a graph. Its methods describe the latest sweep. It is not safe for concurrent use.
type Sweeper struct {
	types      *Types
	scale      []float64        // by key: the share of its time that is left
	finish     []float64        // by task; nil until the first Sweep
	pathSums   graph.SparseSums // by type; room for CriticalPath
	fastSweeps int              // counts the calls of fastestInput
}

// NewSweeper returns a Sweeper that has not swept yet.
func (ts *Types) NewSweeper() *Sweeper {
	keys := len(ts.typeOfKey)
	if ts.keysAreTypes() {
		keys = ts.Len()
	}
	return &Sweeper{types: ts, scale: make([]float64, keys), pathSums: graph.NewSparseSums(ts.Len())}
}

// Sweep returns the makespan when the share improvement[k] is taken off the time of each type k.
// A nil slice improves nothing.
func (s *Sweeper) Sweep(improvement []float64) float64 {
	edges := s.types.graph.edges()
	if s.finish == nil {
		s.finish = make([]float64, len(edges.Processor))
	}
	s.setScale(improvement)
	makespan := graph.Sweep(edges, s.types.work(), s.scale, s.finish)
	if critical := s.longestOfStretches(improvement); critical != nil {
		return critical.Makespan
	}
	return makespan
}

// Longest is Sweep and CriticalPath in one, and faster. The other methods then describe nothing until the next Sweep.
func (s *Sweeper) Longest(improvement []float64) (makespan float64, path Path) {
	// There may be a type for each task, and then graph.Longest's sum for every key would cost more than the sweep.
	if s.types.keysAreTypes() {
		makespan = s.Sweep(improvement)
		return makespan, s.CriticalPath()
	}

	if critical := s.longestOfStretches(improvement); critical != nil {
		return critical.Makespan, s.types.pathOf(critical)
	}
	input := s.fastestInput(improvement)
	critical := graph.Longest(input.edges, input.work, input.scale)
	if input.isMerged {
		return critical.Makespan, newPath(critical.Delay, critical.Times)
	}
	return critical.Makespan, s.types.pathOf(critical)
}

// Makespan is Longest without the path.
func (s *Sweeper) Makespan(improvement []float64) float64 {
	if critical := s.longestOfStretches(improvement); critical != nil {
		return critical.Makespan
	}
	input := s.fastestInput(improvement)
	return graph.Makespan(input.edges, input.work, input.scale)
}

// longestOfStretches returns nil unless the graph is the outline of a run that other processes hold.
func (s *Sweeper) longestOfStretches(improvement []float64) *graph.Critical {
	stretches := graph.Of(s.types.graph).Stretches
	if stretches == nil {
		return nil
	}
	s.setScale(improvement)
	return stretches.Longest(s.scale)
}

func (s *Sweeper) setScale(improvement []float64) {
	for key := range s.scale {
		switch {
		case improvement == nil:
			s.scale[key] = 1
		case s.types.keysAreTypes():
			s.scale[key] = 1 - improvement[key]
		default:
			s.scale[key] = 1 - improvement[s.types.typeOfKey[key]]
		}
	}
}

// Start returns the earliest start of t.
func (s *Sweeper) Start(t Task) float64 {
	g := s.types.graph
	_, start := graph.LatestEdge(g.edges(), g.work(), s.finish, int32(t))
	return start
}

// Finish returns the earliest finish of t.
func (s *Sweeper) Finish(t Task) float64 { return s.finish[t] }

// Duration returns the time that t takes, with the improvements.
func (s *Sweeper) Duration(t Task) float64 {
	work := s.types.graph.work()
	duration := 0.0
	for entry, end := work.Entries(int32(t)); entry < end; entry++ {
		// The conversion makes this round as the sweep does.
		duration += float64(work.Time[entry] * s.scale[s.types.keys[entry]])
	}
	return duration
}

// Slack returns, indexed by Task, how much longer each task could take without delaying the end.
func (s *Sweeper) Slack() []float64 {
	edges := s.types.graph.edges()
	sink := s.types.graph.sink()

	slack := make([]float64, len(s.finish))
	for t := range sink {
		slack[t] = s.finish[sink]
	}

	// Subtracting earliest from latest times would leave a rounding error on critical paths. Summing the gaps along the
	// edges leaves exactly 0 there. An edge's gap is how long before its task's start it is ready.
	for t := sink; t > source; t-- {
		start := s.Start(t)
		for edge, end := edges.Into(int32(t)); edge < end; edge++ {
			from := edges.From[edge]
			gap := start - (s.finish[from] + edges.DelayOf(edge))
			slack[from] = min(slack[from], slack[t]+gap)
		}
	}
	return slack
}

// CriticalTasks returns the tasks of a longest path, in order.
func (s *Sweeper) CriticalTasks() []Task {
	var tasks []Task
	s.walkBack(func(task int32) { tasks = append(tasks, Task(task)) })
	slices.Reverse(tasks)
	return tasks
}

// CriticalPath returns what the path of CriticalTasks spends its time on.
func (s *Sweeper) CriticalPath() Path {
	ts := s.types
	work := ts.graph.work()
	if !ts.keysAreTypes() {
		return ts.pathOf(graph.Longest(ts.graph.edges(), work, s.scale))
	}

	sums := &s.pathSums
	defer sums.Clear()
	delay := s.walkBack(func(task int32) {
		for entry, end := work.Entries(task); entry < end; entry++ {
			sums.Add(ts.typeOfEntry(entry), work.Time[entry])
		}
	})

	slices.Sort(sums.Used)
	path := Path{Delay: delay, Times: make([]TypeTime, len(sums.Used))}
	for i, k := range sums.Used {
		path.Times[i] = TypeTime{Type: k, Time: sums.Sum[k]}
	}
	return path
}

func (s *Sweeper) walkBack(visit func(task int32)) (delay float64) {
	return graph.WalkBack(s.types.graph.edges(), s.types.work(), s.scale, s.finish, visit)
}
