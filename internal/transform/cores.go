package transform

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// ModelRule gives some tasks a time model. It has the fields of advisor.ModelRule, which says what they mean.
type ModelRule struct {
	Name    string
	Scaling *taskgraph.Scaling
	Origin  string
}

// Molding says which tasks may change their cores, and how their time follows.
type Molding struct {
	// Rules beat the input's own models, which beat the Default.
	Rules   []ModelRule
	Default *taskgraph.Scaling
	// Rigid takes the place of Default, and has the tasks without a model keep their cores.
	Rigid bool
}

// Mold returns the run with time models for its tasks. Its times stay as they are until it is scheduled anew.
func Mold(run *trace.Run, molding Molding) (*trace.Run, error) {
	if run.Pinned {
		return nil, ErrPinned
	}
	if err := molding.check(); err != nil {
		return nil, err
	}
	rules := naming.NewRules[*taskgraph.Scaling](naming.FunctionFinder(run))
	for _, rule := range molding.Rules {
		rules.Add(rule.Name, cmp.Or(rule.Origin, "models"), rule.Scaling)
	}

	workload, _ := run.Workload()
	scalings := make([]*taskgraph.Scaling, len(workload.Jobs))
	assumed := 0
	for i, job := range workload.Jobs {
		typeName := workload.TypeOf(i)
		if typeName == "" || job.Durations != nil {
			continue
		}
		if ruled, hasRule := rules.Match(job.ID, typeName); hasRule {
			scalings[i] = molding.underRule(ruled)
		} else {
			scalings[i] = molding.withoutRule(job.Scaling)
		}
		if scalings[i] != nil && scalings[i] == molding.Default {
			assumed++
		}
	}

	warnings, err := rules.Unused(true)
	if err != nil {
		return nil, err
	}
	if assumed > 0 {
		warnings = append(warnings, assumedScaling(assumed, molding.Default))
	}
	keepWithinHosts(run, scalings)
	molded := replay.WithScalings(run, scalings)
	molded.Warnings = slices.Concat(run.Warnings, warnings)
	return molded, nil
}

func (m Molding) check() error {
	for _, rule := range append(slices.Clip(m.Rules), ModelRule{Scaling: m.Default}) {
		if rule.Scaling == nil {
			continue
		}
		if err := rule.Scaling.Check(); err != nil {
			return err
		}
	}
	return nil
}

// underRule returns the model of a task that a rule names. A rule with only an alpha takes its law from the default.
func (m Molding) underRule(ruled *taskgraph.Scaling) *taskgraph.Scaling {
	if ruled == nil || ruled.Model != "" || m.Default == nil || !m.Default.Model.TakesAlpha() {
		return ruled
	}
	return m.defaultWithAlphaOf(ruled)
}

// withoutRule returns the model of any other task. It is Default itself only if nothing of the task's own is used.
func (m Molding) withoutRule(own *taskgraph.Scaling) *taskgraph.Scaling {
	switch {
	case own != nil && own.Model != "":
		return own
	case m.Rigid:
		return nil
	case m.Default == nil:
		return own
	case own == nil || !m.Default.Model.TakesAlpha():
		return m.Default
	}
	return m.defaultWithAlphaOf(own)
}

func (m Molding) defaultWithAlphaOf(own *taskgraph.Scaling) *taskgraph.Scaling {
	return &taskgraph.Scaling{Model: m.Default.Model, Alpha: own.Alpha, MaxCores: cmp.Or(own.MaxCores, m.Default.MaxCores)}
}

func assumedScaling(tasks int, scaling *taskgraph.Scaling) trace.Warning {
	guess := fmt.Sprintf("the model %s", scaling.Model)
	if scaling.Model.TakesAlpha() {
		guess = "an alpha of " + units.Percent(scaling.Alpha)
	}
	return warning.AssumedScaling.New(tasks,
		"nothing shows how %s would scale, so what cores gain is a guess, with %s; 'pathtune fit' measures it",
		units.Count(tasks, "task"), guess)
}

// keepWithinHosts limits tasks to the cores of the run's largest host, since none can span two. A model's own limit stays.
func keepWithinHosts(run *trace.Run, scalings []*taskgraph.Scaling) {
	if len(replay.TraitsOf(run).Hosts) < 2 {
		return
	}
	largest := CoresOfLargestHost(run)
	for i, scaling := range scalings {
		if scaling != nil && scaling.MaxCores == 0 {
			scalings[i] = new(*scaling)
			scalings[i].MaxCores = largest
		}
	}
}

// CoresOfLargestHost returns 0 for a run without hosts.
func CoresOfLargestHost(run *trace.Run) int {
	largest := 0
	for _, host := range replay.TraitsOf(run).Hosts {
		largest = max(largest, host.Cores)
	}
	return largest
}

// IsMoldable reports whether any job may change its cores.
func IsMoldable(workload *taskgraph.Workload) bool {
	return slices.ContainsFunc(workload.Jobs, func(job taskgraph.Job) bool { return job.Scaling != nil })
}

// Rigid returns the workload with every job held to its present cores.
func Rigid(workload *taskgraph.Workload) *taskgraph.Workload {
	rigid := workload.WithJobs(slices.Clone(workload.Jobs))
	for i := range rigid.Jobs {
		rigid.Jobs[i].Scaling = nil
	}
	return rigid
}
