package export

import (
	"iter"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// noTask is the graph's artificial source, from which no flow leads.
const noTask taskgraph.Task = 0

// addFlows draws an arrow to each task from those that it waits for.
//
// The meeting point of a collective is on no lane, and so has no slice. The last task to arrive there stands in for it.
func (p *perfetto) addFlows() {
	lane := p.timetable.Lane
	causesOf := p.causes()
	standIn := make([]taskgraph.Task, len(lane))
	flows := 0

	for task := range p.run.Graph.Tasks() {
		if lane[task] == taskgraph.None {
			standIn[task] = p.lastToArrive(causesOf(task), standIn)
			continue
		}
		standIn[task] = task
		for cause, kind := range causesOf(task) {
			from := standIn[cause]
			if from == noTask || p.run.Pinned && lane[from] == lane[task] { // a program's own order needs no arrow
				continue
			}
			flows++
			p.addFlow(flows, p.flowKind(cause, task, kind).String(), from, task)
		}
	}
}

func (p *perfetto) lastToArrive(causes causeList, standIn []taskgraph.Task) taskgraph.Task {
	last := noTask
	for cause := range causes {
		arrival := standIn[cause]
		if arrival != noTask && (last == noTask || p.timetable.Finish(arrival) > p.timetable.Finish(last)) {
			last = arrival
		}
	}
	return last
}

func (p *perfetto) addFlow(number int, name string, from, to taskgraph.Task) {
	event := traceEvent{Name: name, Category: name, Flow: number}

	event.Phase = flowStartPhase
	event.Track = trackOf(p.timetable.Lane[from])
	event.Time = microseconds(p.inLastSlice[from])
	p.events.add(event)

	event.Phase = flowEndPhase
	event.Track = trackOf(p.timetable.Lane[to])
	event.Time = microseconds(p.inFirstSlice[to])
	event.Binding = "e" // to the slice that encloses the time, and not to the next
	p.events.add(event)
}

// flowKind is the kind of the edge. A program from an older graph file has no kinds, so there it is guessed from the two ends.
func (p *perfetto) flowKind(from, to taskgraph.Task, kind graph.EdgeKind) graph.EdgeKind {
	switch {
	case kind.IsAmongThreads() && (kind != graph.LockEdge || p.rankOf(from) == p.rankOf(to)):
		return graph.ThreadEdge
	case !p.run.Pinned || kind != graph.PlainEdge:
		return kind
	case p.run.Graph.Processor(from) == taskgraph.None:
		return graph.CollectiveEdge
	case p.rankOf(from) == p.rankOf(to):
		return graph.ThreadEdge
	}
	return graph.MessageEdge
}

func (p *perfetto) rankOf(task taskgraph.Task) int {
	processor := p.run.Graph.Processor(task)
	if processor == taskgraph.None {
		return taskgraph.None
	}
	return graph.Of(p.run.Graph).RankOf(processor)
}

// causeList yields the tasks that one waits for, each with the kind of its edge.
type causeList = iter.Seq2[taskgraph.Task, graph.EdgeKind]

// causes takes a program's edges as they are. Where tasks can move, the graph also has edges that only keep the order on
// the cores, so there it goes by the workload's dependencies.
func (p *perfetto) causes() func(taskgraph.Task) causeList {
	if p.run.Pinned {
		return p.edgesInto
	}

	g := p.run.Graph
	workload, _ := p.run.Workload()
	dependencies := workload.Dependencies
	taskOf := queueing.TasksByJob(g)
	intoJob := graph.GroupBy(g.Len(), len(dependencies), func(i int) int { return dependencies[i].To })
	return func(task taskgraph.Task) causeList {
		return func(yield func(taskgraph.Task, graph.EdgeKind) bool) {
			for _, i := range intoJob.Of(g.Job(task)) {
				if !yield(taskOf[dependencies[i].From], graph.PlainEdge) {
					return
				}
			}
		}
	}
}

func (p *perfetto) edgesInto(task taskgraph.Task) causeList {
	edges := graph.Of(p.run.Graph).Edges
	return func(yield func(taskgraph.Task, graph.EdgeKind) bool) {
		first, end := edges.Into(int32(task))
		for edge := first; edge < end; edge++ {
			if !yield(taskgraph.Task(edges.From[edge]), edges.KindOf(edge)) {
				return
			}
		}
	}
}
