package optimize

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/meter"
	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// IsOffPath reports whether type k is known to gain nothing alone, without a replay.
// That never holds where tasks wait in queues, since any task can be in another's way.
func (p *Problem) IsOffPath(k int) bool { return p.queues == nil && p.CriticalTime(k) == 0 }

// GainAlone returns the share of the makespan that one change saves.
func (p *Problem) GainAlone(change Change) float64 {
	if change.Share == 0 || p.IsOffPath(change.Type) {
		return 0
	}
	return p.gainOf(p.Makespan() - p.MakespanAt(Changes{change}))
}

func (p *Problem) gainOf(saved float64) float64 {
	if math.Abs(saved) <= p.pool.tolerance {
		return 0
	}
	return numeric.Ratio(saved, p.Makespan())
}

// GainsAlone is GainAlone for each of several changes. For single tasks in a fixed order, one sweep serves all.
func (p *Problem) GainsAlone(changes []Change) []float64 {
	gains := make([]float64, len(changes))
	if p.queues != nil || p.Types().By() != taskgraph.ByTask {
		for i, change := range changes {
			gains[i] = p.GainAlone(change)
		}
		return gains
	}

	// A task saves time until the longest path that avoids it takes over.
	p.pool.sweep(nil)
	var tasks []taskgraph.Task
	var places []int // of their changes
	for _, task := range p.pool.sweeper.CriticalTasks() {
		for k := range p.Types().Work(task) {
			for place, change := range changes {
				if change.Type == k && !slices.Contains(places, place) {
					tasks = append(tasks, task)
					places = append(places, place)
				}
			}
		}
	}
	for i, slack := range p.pool.slackRound(tasks) {
		change := changes[places[i]]
		gains[places[i]] = p.gainOf(min(slack, change.Share*p.Types().Total(change.Type)))
	}
	return gains
}

// slackRound returns the least slack of a path that avoids each of some tasks, in the latest sweep. The tasks must be in order.
// In topological order, such a path has an edge from before the task to after it.
func (p *pool) slackRound(tasks []taskgraph.Task) []float64 {
	edges := graph.Of(p.types.Graph()).Edges
	meter.Add(len(edges.End))
	slack := p.sweeper.Slack()
	least := slices.Repeat([]float64{math.Inf(1)}, len(tasks))
	passed := 0
	for to := taskgraph.Task(1); int32(to) <= edges.Sink(); to++ {
		for passed < len(tasks) && tasks[passed] < to {
			passed++
		}
		start := p.sweeper.Start(to)
		for edge, end := edges.Into(int32(to)); edge < end; edge++ {
			from := taskgraph.Task(edges.From[edge])
			for i := passed - 1; i >= 0 && tasks[i] > from; i-- {
				gap := start - (p.sweeper.Finish(from) + edges.DelayOf(edge))
				least[i] = min(least[i], slack[to]+gap)
			}
		}
	}
	return least
}
