package report

import (
	"fmt"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Curve writes the gain against one type's improvement.
func Curve(out Output, run *trace.Run, curve *advisor.Curve) error {
	w := newModelWording(run, taskgraph.ByFunction)
	shown := *curve
	shown.Warnings = w.blindSpot.addedTo(curve.Warnings, out.Format)
	return Write(out, gainCurve{wording: w, curve: &shown}, shown.Warnings)
}

type gainCurve struct {
	wording
	curve *advisor.Curve
}

func (g gainCurve) Document() *document.Document {
	doc := g.newDocument()
	switch {
	case reportdata.IsAnyWide(g.curve.Ranges, g.curve.Makespan):
		g.showRanges(doc)
	case g.curve.Model == advisor.Redispatched:
		g.showSamples(doc)
	default:
		g.showCorners(doc)
	}
	return doc
}

// showCorners is for a fixed order, in which the curve is straight between its points, and never falls.
func (g gainCurve) showCorners(doc *document.Document) {
	curve := g.curve
	most := reportdata.Gain(curve.Makespan, curve.Points[len(curve.Points)-1].Predicted)
	if most <= 0 {
		doc.Sayf("%s gains nothing alone, however much comes off: another path is at least as long.", g.nameInSentence(curve.Type))
		return
	}

	takeover := "No other path takes over."
	if len(curve.Points) > 2 {
		takeover = fmt.Sprintf("Another path first takes over at %s.", units.Percent(curve.Points[1].Improvement))
	}
	if share, endsFlat := reportdata.FlatFrom(curve); endsFlat {
		takeover += fmt.Sprintf(" Beyond %s nothing more is gained.", units.Percent(share))
	}
	doc.Say(joinSentences(g.gainsAtMost(most), takeover))

	points := reportdata.MainPoints(curve)
	g.showPoints(doc, points, most)
	if hidden := len(curve.Points) - len(points); hidden > 0 {
		doc.Sayf("The gain is nearly straight between rows. --format csv has the %s too.", units.Count(hidden, "slighter corner"))
	} else {
		doc.Say("The gain is straight between rows.")
	}
}

// showSamples is for an order that changes with the times, in which the curve may do anything between its points.
func (g gainCurve) showSamples(doc *document.Document) {
	most := reportdata.MostGain(g.curve.Makespan, g.curve.Points)
	doc.Say(g.gainsAtMost(most))
	g.showPoints(doc, g.curve.Points, most)
	doc.Say("Each row is the run dispatched again. Between rows the gain may jump, as the order changes.")
}

func (g gainCurve) gainsAtMost(gain float64) string {
	return fmt.Sprintf("Tuning %s alone gains at most %s of the run's %s.",
		g.nameInSentence(g.curve.Type), units.Percent(gain), g.time(g.curve.Makespan))
}

// showPoints has a column for the takeovers, which the table drops for samples, since those have none.
func (g gainCurve) showPoints(doc *document.Document, points []advisor.CurvePoint, mostGain float64) {
	columns := document.Columns{Text: []string{"Take off", "Gain", "Run time", "The next path has more of", ""}}
	doc.AddTable(columns, len(points), func(i int) []string {
		point := points[i]
		gain := reportdata.Gain(g.curve.Makespan, point.Predicted)
		return []string{
			units.Percent(point.Improvement),
			units.Percent(gain),
			g.time(point.Predicted),
			g.name(point.Takeover),
			textBar(gain, mostGain),
		}
	})
}

type curveJSON struct {
	runJSON
	Model advisor.Model `json:"model"`
	typeJSON
	MaxError float64         `json:"max_error"`
	Points   []pointJSON     `json:"points"`
	Ranges   []rangeAtJSON   `json:"ranges"`
	Warnings []trace.Warning `json:"warnings"`
}

type pointJSON struct {
	Improvement float64 `json:"improvement"`
	Predicted   float64 `json:"predicted"`
	Gain        float64 `json:"gain"`
	Takeover    *string `json:"takeover"`
}

func (g gainCurve) JSON() curveJSON {
	curve := g.curve
	out := curveJSON{
		runJSON:  g.runJSON(curve.Makespan),
		Model:    curve.Model,
		typeJSON: g.typeJSON(curve.Type),
		MaxError: curve.MaxError,
		Ranges:   g.rangesJSON(),
		Warnings: text.OrEmpty(curve.Warnings),
	}
	for _, point := range curve.Points {
		out.Points = append(out.Points, pointJSON{
			Improvement: point.Improvement,
			Predicted:   point.Predicted,
			Gain:        reportdata.Gain(curve.Makespan, point.Predicted),
			Takeover:    text.OrNull(point.Takeover),
		})
	}
	return out
}

func (g gainCurve) CSV() [][]string {
	rows := [][]string{{"improvement", "predicted", "gain", "takeover"}}
	for _, point := range g.curve.Points {
		rows = append(rows, []string{
			text.CSVNumber(point.Improvement),
			text.CSVNumber(point.Predicted),
			text.CSVNumber(reportdata.Gain(g.curve.Makespan, point.Predicted)),
			text.CSVText(point.Takeover),
		})
	}
	return rows
}
