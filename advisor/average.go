package advisor

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// When runs are said to disagree. Both are shares of a run, and judgements.
const (
	// noteworthyLoss is what a run may lose by the common plan, against its own.
	noteworthyLoss = 0.01
	// noteworthyRange is how far apart the runs' gains from the common plan may lie.
	noteworthyRange = 0.05
)

// RunOutcome is what a plan for several runs does in one of them.
type RunOutcome struct {
	Makespan, Predicted float64
	// OwnTypes are those of the best plan for this run alone, which reaches OwnPredicted.
	OwnTypes     []string
	OwnPredicted float64
	// TaskOffset tells the runs' tasks apart in Plan.Steps: task t of this run is TaskOffset + t there.
	TaskOffset taskgraph.Task
}

// Gain returns the share of this run's makespan that the common plan saves.
func (r RunOutcome) Gain() float64 { return numeric.Ratio(r.Makespan-r.Predicted, r.Makespan) }

// AdviseOnAverage finds the plan with the least mean makespan over several runs of one program. All its times are means,
// but for those of an outside edge. Types are matched by name, so they cannot be tasks.
//
// Under PathMethod a critical path is one of each run, end to end, so every run's own stays a longest path.
func AdviseOnAverage(ctx context.Context, runs []*trace.Run, options Options) (*Plan, error) {
	if len(runs) == 0 || options.By == taskgraph.ByTask {
		return nil, errors.New("an average needs some runs, and types that are functions or segments")
	}
	options, ctx, stop := options.withDefaults(ctx, runs...)
	defer stop()
	runs = convert(runs, options.withLimitedParts)
	mean, err := transform.Average(runs, options.By)
	if err != nil {
		return nil, err
	}
	mean.Run.Warnings = diagnose.WarningsOfEach(runs)

	modelOf := func(all *trace.Run, types *taskgraph.Types) replay.Model {
		return replay.MeanOf(runs, mean.Parts, all, types)
	}
	plan, err := advise(ctx, mean.Run, options, modelOf, replay.TraitsOfMean(runs))
	if err != nil {
		return nil, err
	}
	plan.Link = nil // each run has a master of its own

	offsets := mean.TaskOffsets()
	for i, run := range runs {
		outcome := plan.outcomeIn(run, mean.Parts[i])
		outcome.TaskOffset = offsets[i]
		outcome.findOwnPlan(ctx, run, options)
		plan.Runs = append(plan.Runs, outcome)
	}
	if plan.Steps != nil {
		plan.Steps.speakOfRuns(offsets)
	}
	plan.warnOfDisagreement()
	return plan, nil
}

// outcomeIn replays the plan on one run. It stands for that run's own plan too, until that is known.
func (p *Plan) outcomeIn(run *trace.Run, types *taskgraph.Types) RunOutcome {
	shares := p.sharesByName()
	var changes optimize.Changes
	names := []string{}
	for k := range types.Len() {
		if share := shares[types.Name(k)]; share > 0 {
			changes = append(changes, optimize.Change{Type: k, Share: share})
			names = append(names, types.Name(k))
		}
	}
	slices.Sort(names)

	makespan := run.Graph.Makespan()
	predicted := optimize.NewPredictor(replay.ModelOf(run, types), makespan).MakespanAt(changes)
	return RunOutcome{Makespan: makespan, Predicted: predicted, OwnTypes: names, OwnPredicted: predicted}
}

// findOwnPlan changes nothing if the search fails or is stopped.
func (r *RunOutcome) findOwnPlan(ctx context.Context, run *trace.Run, options Options) {
	// A limit may name a type that only the other runs have.
	options.Limits = slices.DeleteFunc(slices.Clone(options.Limits), func(limit Limit) bool { return !limit.fits(run, options.By) })
	own, err := Advise(ctx, run, options)
	if err != nil || ctx.Err() != nil {
		return
	}

	r.OwnPredicted = own.Predicted
	r.OwnTypes = []string{}
	for _, recommendation := range own.Recommendations {
		r.OwnTypes = append(r.OwnTypes, recommendation.Type)
	}
	slices.Sort(r.OwnTypes)
}

// lossIn returns the share of a run that its own plan gains beyond this one. That counts only if it has other types.
func (p *Plan) lossIn(run RunOutcome) float64 {
	shares := p.sharesByName()
	for _, name := range run.OwnTypes {
		if _, isPlanned := shares[name]; !isPlanned {
			return numeric.Ratio(run.Predicted-run.OwnPredicted, run.Makespan)
		}
	}
	return 0
}

func (p *Plan) warnOfDisagreement() {
	losses := convert(p.Runs, p.lossIn)
	if loss := slices.Max(losses); loss > noteworthyLoss {
		worst := slices.Index(losses, loss)
		run := p.Runs[worst]
		ownTypes := strings.Join(run.OwnTypes[:min(len(run.OwnTypes), leaderCount)], ", ")
		p.warn(warning.RunsDisagree, "the runs disagree on the plan: in run %d it gains %s, and tuning %s would gain %s",
			worst+1, units.Percent(run.Gain()), ownTypes, units.Percent(run.Gain()+loss))
		return
	}

	gains := convert(p.Runs, RunOutcome.Gain)
	least := slices.Min(gains)
	most := slices.Max(gains)
	if most-least > noteworthyRange {
		p.warn(warning.RunsDisagree, "the runs disagree on what the plan gains: from %s to %s", units.Percent(least), units.Percent(most))
	}
}
