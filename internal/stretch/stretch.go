package stretch

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// Stretch is a time in which several threads work side by side.
type Stretch struct {
	Start, End float64
	Tasks      []taskgraph.Task
}

// Length returns how long it takes.
func (s Stretch) Length() float64 { return s.End - s.Start }

// Finder finds the stretches of one graph, at its unchanged times.
type Finder struct {
	graph       *taskgraph.Graph
	times       *taskgraph.Sweeper
	byProcessor [][]taskgraph.Task
	// waits and isAwaited are by task: it has an edge from, or to, another processor, and not only for a lock or a passive target.
	waits, isAwaited []bool
	paths            Paths
}

// NewFinder sweeps the graph once.
func NewFinder(g *taskgraph.Graph) *Finder {
	f := &Finder{
		graph:       g,
		times:       g.Types(taskgraph.ByFunction).NewSweeper(),
		byProcessor: make([][]taskgraph.Task, len(g.Processors())),
		waits:       make([]bool, g.Len()+1),
		isAwaited:   make([]bool, g.Len()+1),
		paths:       pathsOf(g.Calls()),
	}
	f.times.Sweep(nil)
	for task := range g.Tasks() {
		f.noteEdges(task)
		if processor := g.Processor(task); processor != taskgraph.None {
			f.byProcessor[processor] = append(f.byProcessor[processor], task)
		}
	}
	return f
}

func (f *Finder) noteEdges(task taskgraph.Task) {
	edges := graph.Of(f.graph).Edges
	processor := edges.Processor[task]
	for edge, end := edges.Into(int32(task)); edge < end; edge++ {
		from := edges.From[edge]
		isByChance := edges.KindOf(edge) == graph.LockEdge || edges.KindOf(edge) == graph.ProgressEdge
		if from != graph.Source && edges.Processor[from] != processor && !isByChance {
			f.waits[task] = true
			f.isAwaited[from] = true
		}
	}
}

// Paths returns the graph's call paths by function.
func (f *Finder) Paths() Paths { return f.paths }

// TasksOf returns those of a processor, in their order.
func (f *Finder) TasksOf(processor int32) []taskgraph.Task { return f.byProcessor[processor] }

// EndOf returns when the last task of a processor ends. It must have one.
func (f *Finder) EndOf(processor int32) float64 {
	tasks := f.byProcessor[processor]
	return f.times.Finish(tasks[len(tasks)-1])
}

// Among returns the stretches of some processors, in the order of time. It leaves out those in which one of them is alone.
func (f *Finder) Among(processors []int32) (stretches []Stretch) {
	var spells []Stretch
	for _, processor := range processors {
		spells = f.appendSpells(spells, processor)
	}
	slices.SortStableFunc(spells, func(a, b Stretch) int { return cmp.Compare(a.Start, b.Start) })

	tolerance := numeric.TimeTolerance * f.graph.Makespan()
	for len(spells) > 0 {
		joined := spells[0]
		count := 1
		for ; count < len(spells) && spells[count].Start < joined.End-tolerance; count++ {
			joined.End = max(joined.End, spells[count].End)
			joined.Tasks = append(joined.Tasks, spells[count].Tasks...)
		}
		if count > 1 {
			stretches = append(stretches, joined)
		}
		spells = spells[count:]
	}
	return stretches
}

// appendSpells adds each run of a processor's tasks between which it meets no other.
func (f *Finder) appendSpells(spells []Stretch, processor int32) []Stretch {
	tasks := f.byProcessor[processor]
	for len(tasks) > 0 {
		count := 1
		for count < len(tasks) && !f.waits[tasks[count]] && !f.isAwaited[tasks[count-1]] {
			count++
		}
		spell := Stretch{Start: f.startOfWork(tasks[0]), End: f.times.Finish(tasks[count-1]), Tasks: slices.Clip(tasks[:count])}
		if spell.Length() > 0 {
			spells = append(spells, spell)
		}
		tasks = tasks[count:]
	}
	return spells
}

// startOfWork passes over the rest of the MPI call that a task begins with.
func (f *Finder) startOfWork(task taskgraph.Task) float64 {
	start := f.times.Start(task)
	for work := range f.graph.Work(task) {
		if f.paths.Activity[work.Site] != InMPI {
			break
		}
		start += work.Time
	}
	return start
}
