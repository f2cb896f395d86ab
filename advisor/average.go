package advisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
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
func (r RunOutcome) Gain() float64 { return shareOf(r.Makespan-r.Predicted, r.Makespan) }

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
	mean := &trace.Run{Format: runs[0].Format, Pinned: runs[0].Pinned, Unit: runs[0].Unit, Limits: map[string]float64{}}
	parts := make([]*taskgraph.Types, len(runs))
	for i, run := range runs {
		if err := checkAlike(runs[0], run); err != nil {
			return nil, fmt.Errorf("runs 1 and %d: %w", i+1, err)
		}
		parts[i] = run.Graph.Types(options.By)
		maps.Copy(mean.Limits, run.Limits)
		mean.Warnings = append(mean.Warnings, about(fmt.Sprint("run ", i+1), warningsOf(run))...)
	}
	var err error
	if mean.Graph, err = replay.MeanGraph(parts); err != nil {
		return nil, err
	}
	plan, err := advise(ctx, mean, options, func(types *taskgraph.Types) replay.Model { return replay.MeanOf(runs, parts, mean, types) })
	if err != nil {
		return nil, err
	}
	plan.Link = nil
	if traits := replay.TraitsOfMean(runs); traits.SharesCores {
		plan.Network, plan.Balance = nil, nil
	} else if traits.BalancesItself {
		plan.Balance = nil
	}
	for i, run := range runs {
		plan.Runs = append(plan.Runs, outcomeIn(ctx, run, parts[i], plan, options))
	}
	plan.locateTasks(runs)
	plan.warnOfDisagreement()
	return plan, nil
}

// locateTasks makes the steps of the path method speak of the runs themselves, in place of the graph that inSeries made of them.
func (p *Plan) locateTasks(runs []*trace.Run) {
	var joints []taskgraph.Task // each is the end of one run and the start of the next
	offset := taskgraph.Task(0)
	for i, run := range runs {
		p.Runs[i].TaskOffset = offset
		offset += taskgraph.Task(run.Graph.Len() + 1)
		joints = append(joints, offset)
	}
	if p.Steps == nil {
		return
	}
	isJoint := func(t taskgraph.Task) bool { return slices.Contains(joints, t) }
	for i, round := range p.Steps.Rounds {
		p.Steps.Rounds[i].NewTasks = slices.DeleteFunc(round.NewTasks, isJoint)
	}
	for i, path := range p.Steps.Separate {
		p.Steps.Separate[i].Tasks = slices.DeleteFunc(path.Tasks, isJoint)
	}
	for i, target := range p.Steps.Targets {
		if target.StoppedBy == nil {
			continue
		}
		edge := *target.StoppedBy
		if isJoint(edge.From) {
			edge.From = 0
		}
		if isJoint(edge.To) {
			edge.To = 0
		}
		// An outside edge lies within one run, which was shrunk to its share of the mean.
		edge.Weight *= float64(len(runs))
		edge.Slack *= float64(len(runs))
		p.Steps.Targets[i].StoppedBy = &edge
	}
}

// checkAlike refuses two runs that cannot be of one program.
func checkAlike(a, b *trace.Run) error {
	names := map[string]bool{}
	for _, f := range a.Graph.Calls().Functions {
		names[withoutLine(f.Name)] = f.Kind == taskgraph.Code && f.Name != "main"
	}
	hasOwn := slices.Contains(slices.Collect(maps.Values(names)), true)
	switch {
	case a.Unit != b.Unit:
		return errors.New("their times are not in the same unit")
	case hasOwn && !slices.ContainsFunc(b.Graph.Calls().Functions, func(f taskgraph.Function) bool { return names[withoutLine(f.Name)] }):
		return errors.New("they have no function of their own in common, so they are not runs of one program")
	}
	return nil
}

// about says in each warning which of several runs it is about.
func about(run string, warnings []trace.Warning) []trace.Warning {
	for i := range warnings {
		warnings[i].Message = run + ": " + warnings[i].Message
	}
	return warnings
}

func outcomeIn(ctx context.Context, run *trace.Run, types *taskgraph.Types, plan *Plan, options Options) RunOutcome {
	shares, outcome := map[string]float64{}, RunOutcome{OwnTypes: []string{}}
	for _, r := range plan.Recommendations {
		shares[r.Type] = r.Improvement
	}
	var changes []change
	for k := range types.Len() {
		if share := shares[types.Name(k)]; share > 0 {
			changes, outcome.OwnTypes = append(changes, change{k, share}), append(outcome.OwnTypes, types.Name(k))
		}
	}
	p, _ := predict(run, types, replay.ModelOf(run, types), changes)
	outcome.Makespan, outcome.Predicted, outcome.OwnPredicted = p.Makespan, p.Predicted, p.Predicted
	// A limit may name a type that only the other runs have.
	options.Limits = slices.DeleteFunc(slices.Clone(options.Limits), func(limit Limit) bool {
		_, _, err := resolveCosts(run, types, Options{By: options.By, Limits: []Limit{limit}})
		return err != nil
	})
	if own, err := Advise(ctx, run, options); err == nil && ctx.Err() == nil {
		outcome.OwnPredicted, outcome.OwnTypes = own.Predicted, []string{}
		for _, r := range own.Recommendations {
			outcome.OwnTypes = append(outcome.OwnTypes, r.Type)
		}
	}
	slices.Sort(outcome.OwnTypes)
	return outcome
}

func (p *Plan) warnOfDisagreement() {
	const noteworthyLoss, wideRange = 0.01, 0.05
	lossOf := func(r RunOutcome) float64 {
		if !slices.ContainsFunc(r.OwnTypes, func(name string) bool {
			return !slices.ContainsFunc(p.Recommendations, func(c Candidate) bool { return c.Type == name })
		}) {
			return 0
		}
		return shareOf(r.Predicted-r.OwnPredicted, r.Makespan)
	}
	worst := 0
	for i, r := range p.Runs {
		if lossOf(r) > lossOf(p.Runs[worst]) {
			worst = i
		}
	}
	byGain := func(a, b RunOutcome) int { return cmp.Compare(a.Gain(), b.Gain()) }
	least, most := slices.MinFunc(p.Runs, byGain).Gain(), slices.MaxFunc(p.Runs, byGain).Gain()
	if r := p.Runs[worst]; lossOf(r) > noteworthyLoss {
		p.warn("runs_disagree", "the runs disagree on the plan: in run %d it gains %s, and tuning %s would gain %s",
			worst+1, units.Percent(r.Gain()), strings.Join(r.OwnTypes[:min(len(r.OwnTypes), leaderCount)], ", "), units.Percent(r.Gain()+lossOf(r)))
	} else if most-least > wideRange {
		p.warn("runs_disagree", "the runs disagree on what the plan gains: from %s to %s", units.Percent(least), units.Percent(most))
	}
}
