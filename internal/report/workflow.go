package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// sayLimits opens advice with what holds a workflow back more than its code.
func (a advice) sayLimits(d *Document) {
	if a.Headroom == nil {
		return
	}
	h := a.Headroom
	for _, obstacle := range h.LimitedBy {
		switch obstacle {
		case advisor.Unexplained:
			d.Say("Look at overhead first: %s of the recorded %s (%s) is unexplained by the tasks. The file does not say where it went; "+
				"queueing, staging and the engine are the usual causes.", a.time(h.Unexplained), a.time(a.run.Measured), percentOf(h.Unexplained, a.run.Measured))
		case advisor.Overhead:
			d.Say("The run is limited by overhead, which is no code to tune: without %s it would take %s, a gain of %s.",
				a.overheads(), a.time(h.WithoutOverhead), units.Percent(gainOf(a.Makespan, h.WithoutOverhead)))
		case advisor.Quota:
			d.Say("The run is limited by how many tasks of one type run at once, as with a cap on forks or memory, or threads that were not recorded. "+
				"Without that, and with enough cores, it would take %s.", a.time(h.WithoutQuotas))
		case advisor.Capacity:
			d.Say("The run is limited by capacity: tasks wait for room on its %s. With enough cores it would take %s, a gain of %s; "+
				"--processors N tries a number.", a.cores(), a.time(h.UnlimitedCores), units.Percent(gainOf(a.Makespan, h.UnlimitedCores)))
		}
	}
}

// overheads names the kinds of fixed time that the run has.
func (w wording) overheads() string {
	var names []string
	for _, f := range w.run.Graph.Calls().Functions {
		if name := strings.Trim(f.Name, "()"); f.Kind != taskgraph.Code && name != "outside the phase" {
			names = append(names, strings.Split(strings.TrimPrefix(name, "cache and "), " and ")...)
		}
	}
	slices.Sort(names)
	return joinWithAnd(slices.Compact(names))
}

// notSaid leaves out the warnings that a text has said already.
func notSaid(warnings []trace.Warning, format Format, h *advisor.Headroom) []trace.Warning {
	if h == nil || format == JSON || format == CSV {
		return warnings
	}
	return slices.DeleteFunc(slices.Clone(warnings), func(w trace.Warning) bool {
		return slices.ContainsFunc(h.LimitedBy, func(o advisor.Obstacle) bool { return o.Code() == w.Code })
	})
}

func (w wording) cores() string {
	if w.traits().Hosts == nil {
		return "unlimited cores"
	}
	return units.Count(w.traits().Cores, "core")
}

// evidence says what is known of a workflow's run, and what is guessed.
func (w wording) evidence() string {
	flow := w.traits().Reconstruction
	edges := "Dependencies are recorded."
	switch flow.Edges {
	case trace.Inferred:
		edges = fmt.Sprintf("Dependencies are inferred from %s.", flow.Basis)
	case trace.Unknown:
		edges = "No dependencies are known."
	}
	order := fmt.Sprintf("The order is from recorded times, on %s.", w.cores())
	switch flow.Order {
	case trace.Simulated:
		order = fmt.Sprintf("The order is simulated on %s.", w.cores())
	case trace.Unknown:
		return edges + " No order or machine is recorded, so cores are unlimited; --processors N limits them."
	}
	if quotas := w.traits().Quotas; len(quotas) > 0 {
		order += fmt.Sprintf(" The times suggest a limit on tasks at once for %s.", someOf(len(quotas), func(i int) string {
			return fmt.Sprintf("%s (%d)", printable.Short(quotas[i].Name), quotas[i].Size)
		}))
	}
	return edges + " " + order
}

func (w wording) sayEvidence(d *Document) {
	if w.traits().Reconstruction != nil {
		d.Say("%s", w.evidence())
	}
}

// againstRecord gives a workflow's gain against its recorded run too, where the model does not explain all of that.
func (w wording) againstRecord(p advisor.Prediction) string {
	const visible = 0.0005
	unexplained := w.run.Measured - p.Makespan
	if w.traits().Reconstruction == nil || w.run.Measured == 0 || max(unexplained, -unexplained) < visible*w.run.Measured {
		return ""
	}
	if unexplained < 0 {
		return fmt.Sprintf(" The recorded run took %s, which is %s less than the model.", w.time(w.run.Measured), w.time(-unexplained))
	}
	return fmt.Sprintf(" Against the recorded %s, with its %s unexplained, the gain is %s.",
		w.time(w.run.Measured), w.time(unexplained), percentOf(p.Makespan-p.Predicted, w.run.Measured))
}

// recordJSON is the gain against a recorded run, with the time that the model does not explain taken as fixed.
type recordJSON struct {
	Measured     *float64 `json:"measured"`
	MeasuredGain *float64 `json:"gain_of_measured"`
}

func (w wording) recordJSON(p advisor.Prediction) recordJSON {
	if w.run.Measured == 0 {
		return recordJSON{}
	}
	return recordJSON{&w.run.Measured, new((p.Makespan - p.Predicted) / max(w.run.Measured, p.Makespan))}
}

type workflowJSON struct {
	Edges           trace.Evidence     `json:"edges"`
	Order           trace.Evidence     `json:"order"`
	Cores           *int               `json:"cores"`
	Joins           int                `json:"joins"`
	DependencyPath  float64            `json:"dependency_path"`
	UnlimitedCores  float64            `json:"with_unlimited_cores"`
	WithoutOverhead float64            `json:"without_overhead"`
	Unexplained     *float64           `json:"unexplained"`
	LimitedBy       []advisor.Obstacle `json:"limited_by,omitempty"`
}

func (w wording) workflowJSON(h *advisor.Headroom) *workflowJSON {
	flow := w.traits().Reconstruction
	if flow == nil || h == nil {
		return nil
	}
	out := &workflowJSON{
		Edges: flow.Edges, Order: flow.Order, Joins: flow.Joins, DependencyPath: h.DependencyPath,
		UnlimitedCores: h.UnlimitedCores, WithoutOverhead: h.WithoutOverhead, LimitedBy: h.LimitedBy,
	}
	if w.traits().Hosts != nil {
		out.Cores = new(w.traits().Cores)
	}
	if w.run.Measured > 0 {
		out.Unexplained = &h.Unexplained
	}
	return out
}
