package trace

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/dispatch"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// Evidence says how a part of a workflow's graph is known.
type Evidence string

// The kinds of evidence. With an Unknown order there is no limit on cores, and with Unknown edges there are none.
const (
	Recorded  Evidence = ingest.Recorded
	Inferred  Evidence = ingest.Inferred
	Simulated Evidence = ingest.Simulated
	Unknown   Evidence = ingest.Unknown
)

// Queueing is the function for the time that tasks waited although their inputs and their cores were there.
const Queueing = dispatch.Queueing

// Workflow says what is known of an engine's run, and what is guessed.
type Workflow struct {
	Edges, Order Evidence
	// Basis tells people what Inferred edges rest on.
	Basis string
	// Joins is how many of the graph's tasks have no work, and only stand for many inferred edges.
	Joins int

	rules *dispatch.Rules
}

func newWorkflow(w *ingest.Workflow) *Workflow {
	if w == nil {
		return nil
	}
	return &Workflow{Edges: Evidence(w.Edges), Order: Evidence(w.Order), Basis: w.Basis, Joins: w.Joins, rules: w.Rules}
}

func (w *Workflow) stored() *ingest.Workflow {
	if w == nil {
		return nil
	}
	return &ingest.Workflow{Edges: string(w.Edges), Order: string(w.Order), Basis: w.Basis, Joins: w.Joins, Rules: w.rules}
}

// Rules is for this module. They are nil unless an engine deals the run's tasks to a limited number of cores.
func (r *Run) Rules() *dispatch.Rules {
	if r.Workflow == nil {
		return nil
	}
	return r.Workflow.rules
}

// OnCores returns a Workflow's run as its engine would deal it to so many cores. What was measured no longer holds.
func (r *Run) OnCores(cores int) (*Run, error) {
	if r.Workflow == nil || cores < 1 {
		return nil, errors.New("only a workflow's run can be dealt to other cores, and it needs at least one")
	}
	workload, _ := r.Workload()
	rules := cmp.Or(r.Rules(), dispatch.Unlimited(len(workload.Jobs))).Merged(cores)
	if err := rules.Check(); err != nil {
		return nil, err
	}
	dealt, err := r.simulated(rules)
	if err != nil {
		return nil, err
	}
	tooWide := 0
	for _, job := range workload.Jobs {
		if job.Cores > cores {
			tooWide++
		}
	}
	if tooWide > 0 {
		dealt.Warnings = append(slices.Clone(r.Warnings), Warning{"too_few_cores", tooWide,
			units.Count(tooWide, "task") + " had more cores than there are now; each takes them all, for its recorded time"})
	}
	return dealt, nil
}

// simulated returns the run as it is dealt under some rules.
func (r *Run) simulated(rules *dispatch.Rules) (*Run, error) {
	workload, _ := r.Workload()
	workload, placement, rules := dispatch.Simulate(workload, rules)
	dealt, err := r.WithWorkload(workload, placement)
	if err == nil {
		dealt.Workflow = &Workflow{Edges: r.Workflow.Edges, Order: Simulated, Basis: r.Workflow.Basis, Joins: r.Workflow.Joins, rules: rules}
	}
	return dealt, err
}

// consistent makes sure that changing nothing gains nothing. Dispatching may not give the stored order, as after an edit.
func (r *Run) consistent() (*Run, error) {
	const rounding = 1e-8
	if r.Rules() == nil || r.Workflow.Order == Simulated && r.Format != JSON {
		return r, nil
	}
	makespan := r.Graph.Makespan()
	again := dispatch.NewEngine(r.workload, r.Rules()).NewDispatcher().Run(dispatch.Durations(r.workload)).Makespan
	if math.Abs(again-makespan) <= rounding*makespan {
		return r, nil
	}
	dealt, err := r.simulated(r.Rules())
	if err == nil {
		dealt.Measured = r.Measured
		dealt.Warnings = append(dealt.Warnings, Warning{"times_ignored", 1, "an engine would not start tasks of these times in the given order, so the order is simulated"})
	}
	return dealt, err
}
