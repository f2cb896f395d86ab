package taskgraph

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// Sweeper replays a graph. Its methods describe the latest sweep. It is not safe for concurrent use.
type Sweeper struct {
	types  *Types
	scale  []float64 // by key: the share of its time that is left
	finish []float64 // by task
	sums   []float64 // scratch by type, zero between uses
	uses   int       // of Longest and Makespan
}

// NewSweeper returns a Sweeper that has not swept yet.
func (ts *Types) NewSweeper() *Sweeper {
	keys := len(ts.typeOf)
	if ts.typeOf == nil {
		keys = ts.Len()
	}
	return &Sweeper{types: ts, scale: make([]float64, keys), sums: make([]float64, ts.Len())}
}

// Makespan returns the length of the unchanged run.
func (g *Graph) Makespan() float64 { return graph.Of(g).Critical().Makespan }

// CriticalPath returns what a longest path of the unchanged run spends its time on.
func (ts *Types) CriticalPath() Path {
	if ts.typeOf == nil {
		_, path := ts.NewSweeper().Longest(nil)
		return path
	}
	return ts.pathOf(graph.Of(ts.g).Critical())
}

// Sweep returns the makespan when the share improvement[k] is taken off the time of each type k.
// A nil slice improves nothing.
func (s *Sweeper) Sweep(improvement []float64) float64 {
	if s.setScale(improvement); s.finish == nil {
		s.finish = make([]float64, len(s.types.g.edges().Processor))
	}
	return graph.Sweep(s.types.g.edges(), s.types.work(), s.scale, s.finish)
}

// work returns the graph's work by the types' keys.
func (ts *Types) work() *graph.Work {
	work := *ts.g.work()
	work.Key = ts.keys
	return &work
}

func (s *Sweeper) walkBack(visit func(task int32)) (delay float64) {
	return graph.WalkBack(s.types.g.edges(), s.types.work(), s.scale, s.finish, visit)
}

// Longest is Sweep and CriticalPath in one, and faster. The other methods then describe nothing until the next Sweep.
func (s *Sweeper) Longest(improvement []float64) (makespan float64, path Path) {
	if s.types.typeOf == nil {
		return s.Sweep(improvement), s.CriticalPath()
	}
	edges, work, scale, isMerged := s.fastest(improvement)
	critical := graph.Longest(edges, work, scale)
	if isMerged {
		return critical.Makespan, newPath(critical.Delay, critical.Times)
	}
	return critical.Makespan, s.types.pathOf(critical)
}

// Makespan is Longest without the path.
func (s *Sweeper) Makespan(improvement []float64) float64 {
	edges, work, scale, _ := s.fastest(improvement)
	return graph.Makespan(edges, work, scale)
}

func (s *Sweeper) setScale(improvement []float64) {
	for key := range s.scale {
		switch {
		case improvement == nil:
			s.scale[key] = 1
		case s.types.typeOf == nil:
			s.scale[key] = 1 - improvement[key]
		default:
			s.scale[key] = 1 - improvement[s.types.typeOf[key]]
		}
	}
}

// Start returns the earliest start of t.
func (s *Sweeper) Start(t Task) float64 {
	_, start := graph.LatestEdge(s.types.g.edges(), s.types.g.work(), s.finish, int32(t))
	return start
}

// Finish returns the earliest finish of t.
func (s *Sweeper) Finish(t Task) float64 { return s.finish[t] }

// Duration returns the time that t takes, with the improvements.
func (s *Sweeper) Duration(t Task) float64 {
	g, duration := s.types.g, 0.0
	for i := g.work().End[t-1]; i < g.work().End[t]; i++ {
		duration += float64(g.work().Time[i] * s.scale[s.types.keys[i]])
	}
	return duration
}

// Slack returns, indexed by Task, how much longer each task could take without delaying the end.
func (s *Sweeper) Slack() []float64 {
	g := s.types.g
	slack := make([]float64, len(s.finish))
	makespan := s.finish[g.sink()]
	for t := range g.sink() {
		slack[t] = makespan
	}
	// Summing the idle gaps along edges, instead of subtracting times, leaves exactly 0 on critical paths.
	for t := g.sink(); t > source; t-- {
		start := s.Start(t)
		for i := g.edges().End[t-1]; i < g.edges().End[t]; i++ {
			from := g.edges().From[i]
			slack[from] = min(slack[from], slack[t]+(start-(s.finish[from]+g.edges().DelayOf(i))))
		}
	}
	return slack
}

// CriticalTasks returns the tasks of a longest path, in order.
func (s *Sweeper) CriticalTasks() []Task {
	var tasks []Task
	s.walkBack(func(t int32) { tasks = append(tasks, Task(t)) })
	slices.Reverse(tasks)
	return tasks
}

// CriticalPath returns what the path of CriticalTasks spends its time on.
func (s *Sweeper) CriticalPath() Path {
	g := s.types.g
	if s.types.typeOf != nil {
		return s.types.pathOf(graph.Longest(g.edges(), g.work(), s.scale))
	}
	var touched []int
	path := Path{Delay: s.walkBack(func(t int32) {
		for i := g.work().End[t-1]; i < g.work().End[t]; i++ {
			k := s.types.of(i)
			if s.sums[k] == 0 && g.work().Time[i] > 0 {
				touched = append(touched, k)
			}
			s.sums[k] += g.work().Time[i]
		}
	})}
	slices.Sort(touched)
	path.Times = make([]TypeTime, len(touched))
	for i, k := range touched {
		path.Times[i], s.sums[k] = TypeTime{Type: k, Time: s.sums[k]}, 0
	}
	return path
}
