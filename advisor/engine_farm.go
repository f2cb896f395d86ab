package advisor

import (
	"github.com/pathtune/pathtune/internal/dispatch"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// farmEngine has a master deal its jobs again.
type farmEngine struct {
	*dispatch.Farm
	types *taskgraph.Types
}

func newFarmEngine(run *trace.Run, types *taskgraph.Types) *farmEngine {
	return &farmEngine{dispatch.NewFarm(types.Graph(), run.Graph, run.Farms), types}
}

func (e *farmEngine) deal(changes []change) dispatch.Dealing {
	return e.Deal(e.types, sharesOf(changes, e.types))
}

func (e *farmEngine) replay(changes []change) float64 { return e.deal(changes).Makespan }
func (e *farmEngine) doubts([]change) []trace.Warning { return nil }
func (e *farmEngine) size() int                       { return len(e.Edges.Processor) }

// rebuild lists the tasks in an order, with each edge from its start's stand-in, and further tasks beside them all.
func (e *farmEngine) rebuild(order, standIn []int32, stretch float64, beside [][]float64) *taskgraph.Types {
	edges, work := graph.NewEdges(0, len(order), len(e.Edges.From)), graph.NewWork(e.types.Len(), len(order), len(order))
	number := make([]int32, len(standIn))
	for _, task := range order[1 : len(order)-1] {
		number[task] = edges.Begin(graph.NoProcessor)
		for edge := e.Edges.End[task-1]; edge < e.Edges.End[task]; edge++ {
			if from := number[standIn[e.Edges.From[edge]]]; from != 0 {
				edges.AfterDelay(from, e.Edges.DelayOf(edge)*stretch)
			}
		}
		for k, piece := range e.types.Work(taskgraph.Task(task)) {
			work.Spend(graph.KeyOf(k), piece.Time*stretch)
		}
		work.EndTask()
	}
	for _, times := range beside {
		edges.Begin(graph.NoProcessor)
		for k, time := range times {
			work.Spend(graph.KeyOf(k), time*stretch)
		}
		work.EndTask()
	}
	edges.Finish()
	work.EndTask()
	g, err := graph.Assemble[taskgraph.Graph](asFunctions(e.types), graph.Arrays{Edges: edges, Work: work})
	if err != nil {
		panic(err) // it is no larger than the run's own graph
	}
	return g.Types(taskgraph.ByFunction)
}

func (e *farmEngine) ordered(changes []change) *taskgraph.Types {
	d := e.deal(changes)
	return e.rebuild(d.Order, d.StandIn, e.Stretch, nil)
}

// relaxed lets every request be there from the start, and has beside that the workers' time spread evenly over them.
func (e *farmEngine) relaxed([]float64) *taskgraph.Types {
	order, standIn, isWorker := make([]int32, e.size()), make([]int32, e.size()), map[int32]bool{}
	for task := range int32(e.size()) {
		if order[task] = task; e.FarmOf[task] < 0 {
			standIn[task] = task
		} else {
			isWorker[e.Edges.Processor[task]] = true
		}
	}
	spread := make([]float64, e.types.Len())
	for t := range e.types.Graph().Tasks() {
		for k, piece := range e.types.Work(t) {
			if isWorker[e.Edges.Processor[t]] {
				spread[k] += piece.Time / float64(len(isWorker))
			}
		}
	}
	return e.rebuild(order, standIn, min(e.Stretch, 1), [][]float64{spread})
}
