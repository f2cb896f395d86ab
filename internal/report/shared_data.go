package report

import (
	"math"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// This file has the pieces of JSON that several results share.

// runJSON heads the results that predict more than one thing.
type runJSON struct {
	Makespan float64 `json:"makespan"`
	Unit     *string `json:"unit"`
}

func (w wording) runJSON(makespan float64) runJSON {
	return runJSON{Makespan: makespan, Unit: text.OrNull(w.run.Unit)}
}

// outcomeJSON heads the results that predict one change.
type outcomeJSON struct {
	Makespan       float64       `json:"makespan"`
	Predicted      float64       `json:"predicted"`
	Gain           float64       `json:"gain"`
	Range          *rangeJSON    `json:"range"`
	Unit           *string       `json:"unit"`
	Model          advisor.Model `json:"model"`
	Measured       *float64      `json:"measured"`
	GainOfMeasured *float64      `json:"gain_of_measured"`
	unmodelledJSON
	Steps *stepsJSON `json:"steps,omitempty"`
}

func (w wording) outcomeJSON(p advisor.Prediction) outcomeJSON {
	outcome := outcomeJSON{
		Makespan:       p.Makespan,
		Predicted:      p.Predicted,
		Gain:           p.Gain(),
		Range:          newRangeJSON(p.Range, p.Makespan),
		Unit:           text.OrNull(w.run.Unit),
		Model:          p.Model,
		Measured:       text.OrNull(w.run.Measured),
		unmodelledJSON: w.blindSpot.asJSON(),
		Steps:          w.stepsJSON(p),
	}
	if outcome.Measured != nil {
		outcome.GainOfMeasured = new(reportdata.GainOfMeasured(p, w.run.Measured))
	}
	return outcome
}

// afterJSON ends the results that predict one change.
type afterJSON struct {
	After    []usageJSON     `json:"critical_after"`
	Warnings []trace.Warning `json:"warnings"`
}

func (w wording) afterJSON(p advisor.Prediction) afterJSON {
	const maxListed = 10
	largest := p.After.Types[:min(len(p.After.Types), maxListed)]
	return afterJSON{After: mapped(largest, w.usageJSON), Warnings: text.OrEmpty(p.Warnings)}
}

// typeJSON names a type. Its short name is what the text calls it.
type typeJSON struct {
	Type      string `json:"type"`
	ShortName string `json:"short_name"`
}

func (w wording) typeJSON(fullName string) typeJSON {
	return typeJSON{Type: fullName, ShortName: w.name(fullName)}
}

type usageJSON struct {
	typeJSON
	Kind         taskgraph.Kind `json:"kind"`
	CriticalTime float64        `json:"critical_time"`
	TotalTime    float64        `json:"total_time"`
}

func (w wording) usageJSON(usage advisor.Usage) usageJSON {
	return usageJSON{typeJSON: w.typeJSON(usage.Type), Kind: usage.Function.Kind, CriticalTime: usage.Critical, TotalTime: usage.Total}
}

type pathCountJSON struct {
	Count *float64 `json:"critical_paths"`
	Log10 float64  `json:"critical_paths_log10"`
}

func newPathCountJSON(paths advisor.PathCount) pathCountJSON {
	if math.IsInf(paths.Count, 1) { // which JSON cannot write
		return pathCountJSON{Log10: paths.Log10}
	}
	return pathCountJSON{Count: &paths.Count, Log10: paths.Log10}
}

// edgeJSON is an outside edge. From is null for the start of the run, and To for its end.
type edgeJSON struct {
	From   *string `json:"from"`
	To     *string `json:"to"`
	Weight float64 `json:"weight"`
	Slack  float64 `json:"slack"`
}

func (name taskNames) edgeJSON(edge advisor.OutsideEdge) edgeJSON {
	out := edgeJSON{Weight: edge.Weight, Slack: edge.Slack}
	if edge.From != 0 {
		out.From = new(name(edge.From))
	}
	if edge.To != 0 {
		out.To = new(name(edge.To))
	}
	return out
}

// bottlenecksJSON is what a run on shared cores could gain by other means than tuning.
type bottlenecksJSON struct {
	Edges           trace.Evidence     `json:"edges"`
	Order           trace.Evidence     `json:"order"`
	Cores           *int               `json:"cores"`
	Resources       []resourceJSON     `json:"resources,omitempty"`
	Joins           int                `json:"joins"`
	DependencyPath  float64            `json:"dependency_path"`
	UnlimitedCores  float64            `json:"with_unlimited_cores"`
	EnoughCores     int                `json:"enough_cores,omitempty"`
	WithoutOverhead float64            `json:"without_overhead"`
	Unexplained     *float64           `json:"unexplained"`
	LimitedBy       []advisor.Obstacle `json:"limited_by,omitempty"`
}

func (w wording) bottlenecksJSON(bottlenecks *advisor.Bottlenecks) *bottlenecksJSON {
	built := w.traits.Reconstruction
	if built == nil || bottlenecks == nil {
		return nil
	}
	out := &bottlenecksJSON{
		Edges:           built.Edges,
		Order:           built.Order,
		Cores:           text.OrNull(w.traits.Cores),
		Resources:       w.resourcesJSON(),
		Joins:           built.Joins,
		DependencyPath:  bottlenecks.DependencyPath,
		UnlimitedCores:  bottlenecks.UnlimitedCores,
		EnoughCores:     bottlenecks.EnoughCores,
		WithoutOverhead: bottlenecks.WithoutOverhead,
		LimitedBy:       bottlenecks.LimitedBy,
	}
	if w.run.Measured > 0 {
		out.Unexplained = &bottlenecks.Unexplained
	}
	return out
}
