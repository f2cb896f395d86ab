package report

import (
	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// GainByEffort writes the best gain for each budget.
func GainByEffort(out Output, run *trace.Run, by taskgraph.By, gains *advisor.GainByEffort) error {
	w := newModelWording(run, by)
	shown := *gains
	shown.Warnings = w.blindSpot.addedTo(gains.Warnings, out.Format)
	return Write(out, gainByEffort{wording: w, gains: &shown}, shown.Warnings)
}

type gainByEffort struct {
	wording
	gains *advisor.GainByEffort
}

func (g gainByEffort) gainAt(corner advisor.EffortCorner) float64 {
	return reportdata.Gain(g.gains.Makespan, corner.Predicted)
}

func (g gainByEffort) Document() *document.Document {
	gains := g.gains
	doc := g.newDocument()
	if len(rundata.Of(g.run).Unrecognised) > 0 {
		doc.Say("All that follows is for the recorded order. For a range, use 'pathtune advise --budget B'.")
	}
	if len(gains.Corners) == 1 && gains.IsComplete {
		doc.Sayf("No %s shortens the run within its limit.", g.noun())
		return doc
	}

	most := units.Percent(reportdata.Gain(gains.Makespan, gains.Floor))
	doc.Sayf("The run takes %s. With every %s at its limit it gains %s.", g.time(gains.Makespan), g.noun(), most)
	if len(gains.Corners) == 1 {
		return doc
	}

	payoff := reportdata.EffortPayoffOf(gains)
	g.showCorners(doc, payoff.Main)
	if gains.IsComplete {
		g.sayWhereToStop(doc, payoff.Stop)
	}
	if hidden := len(gains.Corners) - len(payoff.Main); hidden > 0 {
		doc.Sayf("Between rows the gain lies a little above the straight line. --format csv has the %s too.",
			units.Count(hidden, "slighter corner"))
	} else if gains.IsComplete {
		doc.Say("The gain is straight between rows.")
	}
	return doc
}

func (g gainByEffort) showCorners(doc *document.Document, corners []advisor.EffortCorner) {
	most := reportdata.Gain(g.gains.Makespan, g.gains.Floor)
	columns := document.Columns{Text: []string{"Effort", "Best gain", "Run time", "Effort per 1% gained", ""}}
	doc.AddTable(columns, len(corners), func(i int) []string {
		corner := corners[i]
		price := ""
		if i > 0 {
			const onePercent = 0.01
			price = units.Number(onePercent * g.gains.Makespan / reportdata.SavingPerEffort(corners[i-1], corner))
		}
		gain := g.gainAt(corner)
		return []string{units.Number(corner.Effort), units.Percent(gain), g.time(corner.Predicted), price, textBar(gain, most)}
	})
}

func (g gainByEffort) sayWhereToStop(doc *document.Document, stop advisor.EffortCorner) {
	effort := units.Number(stop.Effort)
	if stop == g.gains.Corners[len(g.gains.Corners)-1] {
		doc.Sayf("Effort pays all the way to %s, and beyond that gains nothing. 'pathtune advise --budget B' gives the plan.", effort)
		return
	}
	doc.Sayf("More effort stops paying at %s, for a gain of %s: beyond that, it gains under a fifth as much as it has so far. "+
		"'pathtune advise --budget B' gives the plan.", effort, units.Percent(g.gainAt(stop)))
}

type gainByEffortJSON struct {
	runJSON
	Floor      float64            `json:"floor"`
	IsComplete bool               `json:"complete"`
	Corners    []effortCornerJSON `json:"corners"`
	Warnings   []trace.Warning    `json:"warnings"`
}

type effortCornerJSON struct {
	Effort    float64 `json:"effort"`
	Predicted float64 `json:"predicted"`
	Gain      float64 `json:"gain"`
}

func (g gainByEffort) JSON() gainByEffortJSON {
	return gainByEffortJSON{
		runJSON:    g.runJSON(g.gains.Makespan),
		Floor:      g.gains.Floor,
		IsComplete: g.gains.IsComplete,
		Corners: mapped(g.gains.Corners, func(corner advisor.EffortCorner) effortCornerJSON {
			return effortCornerJSON{Effort: corner.Effort, Predicted: corner.Predicted, Gain: g.gainAt(corner)}
		}),
		Warnings: text.OrEmpty(g.gains.Warnings),
	}
}

func (g gainByEffort) CSV() [][]string {
	rows := [][]string{{"effort", "predicted", "gain"}}
	for _, corner := range g.JSON().Corners {
		rows = append(rows, []string{text.CSVNumber(corner.Effort), text.CSVNumber(corner.Predicted), text.CSVNumber(corner.Gain)})
	}
	return rows
}
