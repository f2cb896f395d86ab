package advisor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Move puts a task on another processor, named or counted from 0. It joins that one's order by its present start.
type Move struct {
	Task, Processor string
}

// moved returns the graph with the moves made. A moved task and its edges take the times of their new place.
func moved(run *trace.Run, moves []Move) (*taskgraph.Graph, error) {
	g := run.Graph
	if len(moves) == 0 {
		return g, nil
	}
	if run.Pinned {
		return nil, ErrPinned
	}
	workload, own := run.Workload()
	jobOf, target := map[string]int{}, map[string]int{}
	for i, job := range workload.Jobs {
		jobOf[job.ID] = i
	}
	for _, move := range moves {
		p := slices.Index(g.Processors(), move.Processor)
		if index, err := strconv.Atoi(move.Processor); p < 0 && err == nil && index < len(g.Processors()) {
			p = index
		}
		if _, known := jobOf[move.Task]; !known {
			return nil, &NameError{Name: move.Task, reason: fmt.Sprintf("the run has no task %q%s", move.Task, suggest.Nearest(move.Task, maps.Keys(jobOf)))}
		} else if _, repeated := target[move.Task]; repeated {
			return nil, &NameError{Name: move.Task, reason: fmt.Sprintf("%q is moved twice", move.Task)}
		} else if p < 0 {
			return nil, &NameError{Name: move.Processor, reason: fmt.Sprintf("the run has no processor %q%s", move.Processor, suggest.Nearest(move.Processor, slices.Values(g.Processors())))}
		}
		target[move.Task] = p
	}
	sweeper := g.Types(taskgraph.ByFunction).NewSweeper()
	sweeper.Sweep(nil)
	placement := sched.PlatformOf(own).Empty()
	// The order of starts is a topological one, so it makes no cycle.
	for _, t := range slices.SortedStableFunc(g.Tasks(), func(a, b taskgraph.Task) int { return cmp.Compare(sweeper.Start(a), sweeper.Start(b)) }) {
		p, isMoved := target[g.ID(t)]
		if !isMoved {
			p = g.Processor(t)
		}
		if p != taskgraph.None {
			placement.Processors[p].Jobs = append(placement.Processors[p].Jobs, jobOf[g.ID(t)])
		}
	}
	placement.Waits = slices.DeleteFunc(slices.Clone(own.Waits), func(w taskgraph.Wait) bool {
		_, fromMoves := target[workload.Jobs[w.From].ID]
		_, toMoves := target[workload.Jobs[w.To].ID]
		return fromMoves || toMoves
	})
	timed := sched.Timed(sched.Untimed(workload, own), placement)
	for i, job := range workload.Jobs {
		if _, isMoved := target[job.ID]; !isMoved {
			timed.Jobs[i] = job
		}
	}
	return taskgraph.Compile(timed, placement)
}
