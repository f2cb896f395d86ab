package report

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay/crews"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/requests"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// Prediction writes the outcome of a scenario, under some settings for the run's engine.
func Prediction(out Output, run *trace.Run, scenario advisor.Scenario, settings requests.Settings, result *advisor.Prediction) error {
	p := prediction{wording: newModelWording(run, scenario.By), scenario: scenario, settings: settings, result: *result}
	p.result.Warnings = p.blindSpot.addedTo(result.Warnings, out.Format)
	p.resized = hidden.Of(result).Resized
	if p.resized != nil && out.Format.isData() {
		p.result.Warnings = append(slices.Clip(p.result.Warnings), warning.HardwareIgnored.New(1, "%s", hardwareIgnored))
	}
	return Write(out, p, p.result.Warnings)
}

type prediction struct {
	wording
	scenario advisor.Scenario
	settings requests.Settings
	result   advisor.Prediction
	// resized is nil if the run keeps its numbers of threads and workers.
	resized *crews.Summary
}

func (p prediction) Document() *document.Document {
	doc := p.newDocument()
	doc.Say(joinSentences(p.describeSettings(), describeResizing(p.resized), p.describeScenario(), p.outcome(p.result)))
	if p.result.Predicted > 0 {
		doc.Say(p.pathAfterwards(p.result))
	}
	doc.Say(p.evidence())
	if p.resized != nil {
		doc.Say(joinSentences(describeSpread(p.resized), capitalised(hardwareIgnored)+"."))
	}
	if p.resized == nil || !p.traits.KeepsOrder { // A fixed order assumes that threads keep their work.
		doc.Sayf("Assumed: apart from that, %s.", p.assumption(p.result.Model))
	}
	return doc
}

func (p prediction) describeSettings() string {
	var sentences []string
	if host := p.settings.Host; host != nil {
		which := "the"
		if len(p.traits.Hosts) > 1 {
			which = "each"
		}
		sentences = append(sentences, fmt.Sprintf("Give %s host %s.", which, joinWith("and", mapped(host, requests.Amount.String))))
	}
	asks := mapped(p.settings.Requests, func(r requests.Request) string { return p.nameInSentence(r.Step) + " ask for " + r.String() })
	if len(asks) > 0 {
		sentences = append(sentences, fmt.Sprintf("Let %s.", joinWith("and", asks)))
	}
	return joinSentences(sentences...)
}

func (p prediction) describeScenario() string {
	scenario := p.scenario
	var sentences []string
	if len(scenario.Balance) > 0 {
		sentences = append(sentences, fmt.Sprintf("Balance %s.", joinWith("and", mapped(scenario.Balance, p.name))))
	}
	for _, move := range scenario.Moves {
		sentences = append(sentences, fmt.Sprintf("Move %s to %s.", printable.Short(move.Task), move.Processor))
	}

	var cuts []string
	if straggler := hidden.Of(&p.result).Straggler; straggler != "" {
		cuts = append(cuts, units.Percent(scenario.Straggler)+" off what "+printable.Short(straggler)+" needs beyond the other ranks")
	}
	if scenario.Launches > 0 {
		cuts = append(cuts, units.Percent(scenario.Launches)+" off the calls and the latency of launches")
	}
	if scenario.Copies > 0 {
		cuts = append(cuts, units.Percent(scenario.Copies)+" off the time of copies")
	}
	for _, improvement := range scenario.Improvements {
		cuts = append(cuts, units.Percent(improvement.Share)+" off the time of "+p.nameInSentence(improvement.Type))
	}
	if scenario.Network > 0 {
		cuts = append(cuts, units.Percent(scenario.Network)+" off the time of communication")
	}
	if len(cuts) > 0 {
		sentences = append(sentences, fmt.Sprintf("Take %s.", joinWith("and", cuts)))
	}
	return joinSentences(sentences...)
}

type predictionJSON struct {
	outcomeJSON
	Resized   *resizedJSON `json:"resized,omitempty"`
	Straggler string       `json:"straggler,omitempty"`
	afterJSON
}

func (p prediction) JSON() predictionJSON {
	return predictionJSON{
		outcomeJSON: p.outcomeJSON(p.result),
		Resized:     newResizedJSON(p.resized),
		Straggler:   hidden.Of(&p.result).Straggler,
		afterJSON:   p.afterJSON(p.result),
	}
}

func (p prediction) CSV() [][]string {
	result := p.result
	header := []string{"makespan", "predicted", "gain", "model"}
	row := []string{text.CSVNumber(result.Makespan), text.CSVNumber(result.Predicted), text.CSVNumber(result.Gain()), string(result.Model)}
	if result.Range != nil {
		header = append(header, "least_gain", "most_gain")
		row = append(row, rangeCSV(result.Range, result.Makespan)...)
	}
	return [][]string{header, row}
}
