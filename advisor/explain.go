package advisor

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

const (
	leaderCount = 5
	// Each gain alone costs a sweep, and a plan by task can have a million recommendations.
	mostGainsAlone = 50
)

// Usage is where one type's time goes.
type Usage struct {
	Type string
	// Function is the function that the type is, or is part of.
	Function taskgraph.Function
	// Total is its time on all processors, and Critical its time on the critical path.
	Total    float64
	Critical float64
}

// Breakdown is what a critical path spends its time on.
type Breakdown struct {
	// Types has those on the path, the longest there first.
	Types []Usage
	// Delay is the time on its edges.
	Delay float64
}

func usageOf(types *taskgraph.Types, k int, critical float64) Usage {
	return Usage{Type: types.Name(k), Function: types.Function(k), Total: types.Total(k), Critical: critical}
}

func byCriticalTime(a, b Usage) int {
	if order := cmp.Or(cmp.Compare(b.Critical, a.Critical), cmp.Compare(b.Total, a.Total)); order != 0 {
		return order
	}
	return cmp.Compare(a.Type, b.Type)
}

// breakDown describes a path with the times that are left after the changes.
func breakDown(types *taskgraph.Types, path taskgraph.Path, changes []change) Breakdown {
	b := Breakdown{Delay: path.Delay, Types: make([]Usage, 0, len(path.Times))}
	for _, part := range path.Times {
		usage := usageOf(types, part.Type, part.Time)
		left := 1 - shareIn(changes, part.Type)
		usage.Total, usage.Critical = usage.Total*left, usage.Critical*left
		if usage.Critical > 0 {
			b.Types = append(b.Types, usage)
		}
	}
	slices.SortFunc(b.Types, byCriticalTime)
	return b
}

// evaluator predicts a run after changes.
type evaluator interface {
	makespanAt(changes []change) float64
	outcome(changes []change) (makespan float64, critical Breakdown)
	// isIdle reports that a type is known to gain nothing alone.
	isIdle(k int) bool
}

func (p *pool) outcome(changes []change) (float64, Breakdown) {
	after := p.evaluate(changes)
	return after.makespan, breakDown(p.types, after.path, changes)
}

func (p *pool) isIdle(k int) bool { return timeOn(p.rows[0].path, k) == 0 }

// explain fills in a plan from its changes.
func (p *pool) explain(plan *Plan, changes []change, judge evaluator) {
	plan.Predicted, plan.After = judge.outcome(changes)
	plan.Makespan, plan.Floor, plan.Effort = p.makespan, judge.makespanAt(p.atLimits(p.tunable())), p.effortOf(changes)

	type recommendation struct {
		change
		Candidate
	}
	list := make([]recommendation, len(changes))
	for i, c := range changes {
		list[i] = recommendation{c, p.candidate(c)}
	}
	slices.SortFunc(list, func(a, b recommendation) int {
		return cmp.Or(cmp.Compare(b.Critical*b.share, a.Critical*a.share), byCriticalTime(a.Usage, b.Usage))
	})
	for i, r := range list {
		if i < mostGainsAlone || judge.isIdle(r.typ) {
			r.GainAlone = p.gainAlone(r.change, judge)
		}
		plan.Recommendations = append(plan.Recommendations, r.Candidate)
	}

	var leaders []int
	for k := range p.types.Len() {
		if total := p.types.Total(k); total > 0 && p.types.Function(k).Kind == taskgraph.Code {
			plan.CodeTime += total
			at := len(leaders)
			for at > 0 && p.types.Total(leaders[at-1]) < total {
				at--
			}
			if at < leaderCount {
				leaders = slices.Insert(leaders, at, k)[:min(len(leaders)+1, leaderCount)]
			}
		}
	}
	for _, k := range leaders {
		leader := p.candidate(change{k, p.limit[k]})
		leader.GainAlone = p.gainAlone(change{k, p.limit[k]}, judge)
		plan.Leaders = append(plan.Leaders, leader)
	}
}

func (p *pool) candidate(c change) Candidate {
	return Candidate{
		Usage: usageOf(p.types, c.typ, timeOn(p.rows[0].path, c.typ)), Improvement: c.share, Limit: p.limit[c.typ], Effort: p.effortOf([]change{c}),
	}
}

func (p *pool) gainAlone(c change, judge evaluator) *float64 {
	if c.share == 0 || judge.isIdle(c.typ) {
		return new(0.0)
	}
	saved := p.makespan - judge.makespanAt([]change{c})
	if math.Abs(saved) <= p.tolerance {
		saved = 0
	}
	return new(shareOf(saved, p.makespan))
}
