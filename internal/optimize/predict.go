package optimize

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/taskgraph"
)

// Predictor says what becomes of a run under a plan. It remembers its latest answers.
type Predictor interface {
	MakespanAt(changes Changes) float64
	Outcome(changes Changes) Outcome
}

// Outcome is a changed run.
type Outcome struct {
	Makespan float64
	// Path is its critical path, with the times before the changes.
	Path taskgraph.Path
	// Types are those of the path. They number as the model's do, and may have a fixed one more, for queueing.
	Types *taskgraph.Types
}

// NewPredictor takes the makespan of the unchanged run too, so that a change that gains nothing gives exactly that.
func NewPredictor(model replay.Model, makespan float64) Predictor {
	if model.Traits().KeepsOrder {
		return newPool(model.Types(), nothingTunable(model.Types()), lp.Solver{})
	}
	return &cachedReplay{model: model, makespan: makespan}
}

func nothingTunable(types *taskgraph.Types) Costs { return Costs{Limit: make([]float64, types.Len())} }

// rememberedReplays is how many plans a cachedReplay keeps. It is a judgement: room for one pass of mostToExchange types.
const rememberedReplays = 64

// cachedReplay is the Predictor for a run whose tasks wait in queues.
type cachedReplay struct {
	model    replay.Model
	makespan float64 // of the unchanged run
	recent   recentEvaluations
	replays  int

	// The best plan's order is asked for by the search, and again for the report.
	frozen    *taskgraph.Types
	frozenFor Changes
}

func (r *cachedReplay) MakespanAt(changes Changes) float64 {
	if i := r.recent.find(changes); i >= 0 {
		return r.recent[i].makespan
	}

	r.replays += r.model.Plays()
	makespan := r.model.Makespan(changes.Shares(r.model.Types()))
	if math.Abs(makespan-r.makespan) <= numeric.TimeTolerance*r.makespan {
		makespan = r.makespan
	}
	r.recent.add(evaluation{changes: slices.Clone(changes), makespan: makespan}, rememberedReplays)
	return makespan
}

func (r *cachedReplay) Outcome(changes Changes) Outcome {
	frozen := r.freeze(changes)
	_, path := frozen.NewSweeper().Longest(changes.Shares(frozen))
	return Outcome{Makespan: r.MakespanAt(changes), Path: path, Types: frozen}
}

// freeze returns the unchanged tasks, fixed in the order that the changed ones get.
func (r *cachedReplay) freeze(changes Changes) *taskgraph.Types {
	if r.frozen == nil || !slices.Equal(changes, r.frozenFor) {
		r.frozen = r.model.Freeze(changes.Shares(r.model.Types()))
		r.frozenFor = slices.Clone(changes)
	}
	return r.frozen
}

// relaxedPool returns a pool with the costs of another, on a graph that no order beats.
func (r *cachedReplay) relaxedPool(p *pool) *pool { return p.onGraph(r.model.Relax(p.limit)) }
