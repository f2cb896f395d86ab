package report

import (
	"fmt"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Prediction writes the outcome of a scenario.
func Prediction(out Output, run *trace.Run, scenario advisor.Scenario, p *advisor.Prediction) error {
	shown := prediction{wordingOf(run, scenario.By), scenario, new(*p)}
	shown.Warnings = shown.blindSpot.addedTo(p.Warnings, out.Format)
	return Write(out, shown, shown.Warnings)
}

type prediction struct {
	wording
	scenario advisor.Scenario
	*advisor.Prediction
}

func (p prediction) Document() *Document {
	d := p.begin()
	var changes []string
	for _, improvement := range p.scenario.Improvements {
		changes = append(changes, fmt.Sprintf("%s off the time of %s", units.Percent(improvement.Share), printable.Short(improvement.Type)))
	}
	if p.scenario.Network > 0 {
		changes = append(changes, units.Percent(p.scenario.Network)+" off the time of communication")
	}
	opening := ""
	if len(p.scenario.Balance) > 0 {
		opening = fmt.Sprintf("Balance %s. ", joinWithAnd(p.scenario.Balance))
	}
	for _, move := range p.scenario.Moves {
		opening += fmt.Sprintf("Move %s to %s. ", printable.Short(move.Task), move.Processor)
	}
	if len(changes) > 0 {
		opening += fmt.Sprintf("Take %s. ", joinWithAnd(changes))
	}
	d.Say("%s%s", opening, p.outcome(*p.Prediction))
	if p.Predicted > 0 {
		d.Say("Afterwards the critical path is %s.", p.spentOn(p.After, p.Predicted))
	}
	p.sayEvidence(d)
	d.Say("Assumed: apart from that, %s.", p.assumption(p.Model))
	return d
}

type predictionJSON struct {
	outcomeJSON
	afterJSON
}

type outcomeJSON struct {
	Makespan  float64       `json:"makespan"`
	Predicted float64       `json:"predicted"`
	Gain      float64       `json:"gain"`
	Unit      *string       `json:"unit"`
	Model     advisor.Model `json:"model"`
	recordJSON
	unmodelledJSON
}

func (w wording) outcomeJSON(p advisor.Prediction) outcomeJSON {
	return outcomeJSON{p.Makespan, p.Predicted, p.Gain(), optional(w.run.Unit), p.Model, w.recordJSON(p), w.blindSpot.asJSON()}
}

type afterJSON struct {
	After    []usageJSON     `json:"critical_after"`
	Warnings []trace.Warning `json:"warnings"`
}

type usageJSON struct {
	Type         string         `json:"type"`
	Kind         taskgraph.Kind `json:"kind"`
	CriticalTime float64        `json:"critical_time"`
	TotalTime    float64        `json:"total_time"`
}

func newUsageJSON(u advisor.Usage) usageJSON {
	return usageJSON{u.Type, u.Function.Kind, u.Critical, u.Total}
}

func newAfterJSON(p advisor.Prediction) afterJSON {
	const mostListed = 10
	after := afterJSON{After: []usageJSON{}, Warnings: ListOf(p.Warnings)}
	for _, usage := range p.After.Types[:min(len(p.After.Types), mostListed)] {
		after.After = append(after.After, newUsageJSON(usage))
	}
	return after
}

func (p prediction) JSON() predictionJSON {
	return predictionJSON{p.outcomeJSON(*p.Prediction), newAfterJSON(*p.Prediction)}
}

func (p prediction) CSV() [][]string {
	return [][]string{
		{"makespan", "predicted", "gain", "model"},
		{CSVNumber(p.Makespan), CSVNumber(p.Predicted), CSVNumber(p.Gain()), string(p.Model)},
	}
}
