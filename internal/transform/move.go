package transform

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Move puts a task on another processor, named or counted from 0.
type Move struct {
	Task, Processor string
}

// Moved returns the run's graph with the moves made. A moved task joins its new processor's order by its present start,
// and it and its edges take the times of their new place.
func Moved(run *trace.Run, moves []Move) (*taskgraph.Graph, error) {
	if len(moves) == 0 {
		return run.Graph, nil
	}
	if run.Pinned {
		return nil, ErrPinned
	}
	workload, own := run.Workload()
	jobNamed := map[string]int{}
	for i, job := range workload.Jobs {
		jobNamed[job.ID] = i
	}
	targets, err := targetsOf(moves, jobNamed, run.Graph.Processors())
	if err != nil {
		return nil, err
	}
	isMoved := func(job int) bool {
		_, hasTarget := targets[workload.Jobs[job].ID]
		return hasTarget
	}

	// The order of starts is a topological one, so it makes no cycle.
	placement := sched.PlatformOf(own).Empty()
	for _, task := range tasksByStart(run.Graph) {
		id := run.Graph.ID(task)
		p, hasTarget := targets[id]
		if !hasTarget {
			p = run.Graph.Processor(task)
		}
		if p != taskgraph.None {
			placement.Processors[p].Jobs = append(placement.Processors[p].Jobs, jobNamed[id])
		}
	}
	// A moved task no longer waits for its old cores. But a wait may be for a resource, which it still needs.
	placement.Waits = own.Waits
	if len(replay.TraitsOf(run).Resources)+len(workload.Resources) == 0 {
		hasMovedTask := func(w taskgraph.Wait) bool { return isMoved(w.From) || isMoved(w.To) }
		placement.Waits = slices.DeleteFunc(slices.Clone(own.Waits), hasMovedTask)
	}

	timed := sched.Timed(sched.Untimed(workload, own), placement)
	for i, job := range workload.Jobs {
		if !isMoved(i) {
			timed.Jobs[i] = job
		}
	}
	return taskgraph.Compile(timed, placement)
}

// targetsOf returns the new processor of each moved task, by its id.
func targetsOf(moves []Move, jobNamed map[string]int, processors []string) (map[string]int, error) {
	targets := map[string]int{}
	for _, move := range moves {
		if _, isKnown := jobNamed[move.Task]; !isKnown {
			return nil, naming.Errorf(move.Task, "the run has no task %q%s", move.Task, suggest.Nearest(move.Task, maps.Keys(jobNamed)))
		}
		if _, isRepeat := targets[move.Task]; isRepeat {
			return nil, naming.Errorf(move.Task, "%q is moved twice", move.Task)
		}

		p, err := findProcessor(processors, move.Processor)
		if err != nil {
			return nil, err
		}
		targets[move.Task] = p
	}
	return targets, nil
}

func findProcessor(processors []string, name string) (int, error) {
	if p := slices.Index(processors, name); p >= 0 {
		return p, nil
	}
	if p, err := strconv.Atoi(name); err == nil && p >= 0 && p < len(processors) {
		return p, nil
	}
	return 0, naming.Errorf(name, "the run has no processor %q%s", name, suggest.Nearest(name, slices.Values(processors)))
}

func tasksByStart(g *taskgraph.Graph) []taskgraph.Task {
	sweeper := g.Types(taskgraph.ByFunction).NewSweeper()
	sweeper.Sweep(nil)
	return slices.SortedStableFunc(g.Tasks(), func(a, b taskgraph.Task) int { return cmp.Compare(sweeper.Start(a), sweeper.Start(b)) })
}
