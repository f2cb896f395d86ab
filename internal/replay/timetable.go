package replay

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/dispatch"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// Timetable says when and where the tasks of one play run. Its lists are by task.
type Timetable struct {
	Types      *taskgraph.Types
	Makespan   float64
	Start      []float64
	IsCritical []bool
	// Lanes are processors, cores, or rows that hold the tasks which have a processor to themselves.
	Lanes []string
	// Lane is a task's first, or taskgraph.None if it is on none and takes no time.
	Lane         []int32
	FurtherLanes map[taskgraph.Task][]int32

	scale  []float64 // by type
	unheld []float64 // the fixed time that is spent waiting for cores, or nil
}

// Piece is the time of one type within a task. A task's pieces are laid out in the order of their first start.
type Piece struct {
	Task            taskgraph.Task
	Type            int
	Start, Duration float64
}

// Timetable plays the run once.
func (p *Player) Timetable(improvement []float64) *Timetable {
	g := p.run.Graph
	edges := graph.Of(g).Edges
	t := &Timetable{
		Types: p.types, Start: make([]float64, g.Len()+1), IsCritical: make([]bool, g.Len()+1),
		Lanes: slices.Clone(g.Processors()), Lane: slices.Clone(edges.Processor), scale: slices.Repeat([]float64{1}, p.types.Len()),
	}
	for k, share := range improvement {
		t.scale[k] -= share
	}
	// The unchanged run is the graph itself, so that its critical path is the one that path shows.
	switch {
	case improvement != nil && p.engine != nil:
		p.fillFromEngine(t, improvement)
	case improvement != nil && p.farm != nil && p.fillFromFarm(t, improvement):
	default:
		p.fillFromGraph(t, improvement)
	}
	if p.engine != nil {
		p.giveCores(t)
	} else {
		p.giveLanes(t)
	}
	return t
}

func (p *Player) fillFromGraph(t *Timetable, improvement []float64) {
	t.Makespan = p.sweeper.Sweep(improvement)
	for task := range p.run.Graph.Tasks() {
		if t.Start[task] = p.sweeper.Start(task); p.engine != nil {
			t.Start[task] += p.engine.Claims[p.run.Graph.Job(task)].Unheld
		}
	}
	for _, task := range p.sweeper.CriticalTasks() {
		t.IsCritical[task] = true
	}
}

// Pieces yields those of a task that take time.
func (t *Timetable) Pieces(task taskgraph.Task) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		piece, unheld := Piece{Task: task, Type: taskgraph.None, Start: t.Start[task]}, 0.0
		if t.unheld != nil {
			unheld = t.unheld[task]
		}
		for k, work := range t.Types.Work(task) {
			time := work.Time * t.scale[k]
			if unheld > 0 && t.Types.Function(k).Kind != taskgraph.Code {
				time, unheld = max(time-unheld, 0), max(unheld-time, 0)
			}
			if k != piece.Type && time > 0 {
				if piece.Duration > 0 && !yield(piece) {
					return
				}
				piece.Type, piece.Start, piece.Duration = k, piece.Start+piece.Duration, 0
			}
			piece.Duration += time
		}
		if piece.Duration > 0 {
			yield(piece)
		}
	}
}

// All yields every piece with its lane, once for each lane that its task holds.
func (t *Timetable) All(yield func(lane int, piece Piece) bool) {
	for task := range t.Types.Graph().Tasks() {
		further := t.FurtherLanes[task]
		for piece := range t.Pieces(task) {
			if !yield(int(t.Lane[task]), piece) {
				return
			}
			for _, lane := range further {
				if !yield(int(lane), piece) {
					return
				}
			}
		}
	}
}

func (p *Player) fillFromEngine(t *Timetable, improvement []float64) {
	table, taskOf := p.dispatch(improvement), dispatch.TasksByJob(p.run.Graph)
	t.Makespan = table.Makespan
	for job, task := range taskOf {
		t.Start[task] = table.Start[job]
	}
	inTheWay := dispatch.InTheWay(p.engine.Place(table, dispatch.Loose), len(taskOf))
	for causes := table.Order; len(causes) > 0; {
		job := int(slices.MaxFunc(causes, func(a, b int32) int { return cmp.Compare(table.Finish[a], table.Finish[b]) }))
		t.IsCritical[taskOf[job]], causes = true, slices.Concat(p.engine.Before.Of(job), inTheWay.Of(job))
	}
}

// fillFromFarm reports false if the workers cannot change places.
func (p *Player) fillFromFarm(t *Timetable, improvement []float64) bool {
	d, edges := p.farm.Deal(p.types, improvement), p.farm.Edges
	if d.Finish == nil {
		return false
	}
	t.Makespan = d.Makespan
	for k := range t.scale {
		t.scale[k] *= p.farm.Stretch
	}
	laneOf, cause := map[string]int32{}, make([]int32, len(d.Finish))
	for lane, name := range t.Lanes {
		laneOf[name] = int32(lane)
	}
	for _, task := range d.Order[1:] {
		start, own := 0.0, edges.Processor[task]
		for edge := edges.End[task-1]; edge < edges.End[task]; edge++ {
			recorded, from := edges.Processor[edges.From[edge]], d.StandIn[edges.From[edge]]
			if ready := d.Finish[from] + edges.DelayOf(edge); ready >= start {
				start, cause[task] = ready, from
			}
			if own == graph.NoProcessor || recorded == graph.NoProcessor {
				continue
			}
			// A task goes on where its rank does, and a thread is that of the same number there.
			if thread, follows := strings.CutPrefix(t.Lanes[own], t.Lanes[recorded]); follows && (thread == "" || thread[0] == ':') {
				if lane, exists := laneOf[t.Lanes[t.Lane[from]]+thread]; exists {
					t.Lane[task] = lane
				}
			}
		}
		if task != edges.Sink() {
			t.Start[task] = start * p.farm.Stretch
		}
	}
	for task := cause[edges.Sink()]; task > 0; task = cause[task] {
		t.IsCritical[task] = true
	}
	return true
}
