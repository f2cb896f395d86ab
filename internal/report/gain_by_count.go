package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// GainByCount writes the best gain for each number of types. It takes what advisor.FindChangesByCount returns.
func GainByCount(out Output, run *trace.Run, by taskgraph.By, best *advisor.GainByCount) error {
	w := newModelWording(run, by)
	shown := *best
	shown.Warnings = w.blindSpot.addedTo(best.Warnings, out.Format)
	result := gainByCount{wording: w, best: &shown}

	out.Warn(shown.Warnings)
	switch out.Format {
	case JSON:
		return result.writeJSON(out.Results)
	case CSV:
		return result.writeCSV(out.Results)
	}
	return out.writeDocument(result, shown.Warnings)
}

type gainByCount struct {
	wording
	best *advisor.GainByCount
}

func (g gainByCount) Document() *document.Document {
	best := g.best
	doc := g.newDocument()
	if len(rundata.Of(g.run).Unrecognised) > 0 {
		doc.Say("All that follows is for the recorded order. For a range, use 'pathtune advise --top N'.")
	}
	if len(best.Choices) == 0 {
		doc.Sayf("No %s shortens the run within its limit.", g.noun())
		return doc
	}

	most := reportdata.Gain(best.Makespan, best.Floor)
	doc.Sayf("The run takes %s. With every %s at its limit it gains %s.", g.time(best.Makespan), g.noun(), units.Percent(most))
	columns := document.Columns{Text: []string{capitalised(g.nouns()), "Best gain", "Adds", "Run time", "Choice", ""}}
	doc.AddTable(columns, len(best.Choices), func(i int) []string {
		choice := best.Choices[i]
		previous := advisor.Choice{Predicted: best.Makespan}
		if i > 0 {
			previous = best.Choices[i-1]
		}
		gain := reportdata.Gain(best.Makespan, choice.Predicted)
		return []string{
			strconv.Itoa(i + 1),
			units.Percent(gain),
			percentOf(previous.Predicted-choice.Predicted, best.Makespan),
			g.time(choice.Predicted),
			changeOfChoice(mapped(choice.Dropped, g.name), mapped(choice.Added, g.name)),
			textBar(gain, most),
		}
	})
	if best.Model == advisor.Redispatched && !reportdata.AreAllProved(best) {
		doc.Say("Each row is the run dispatched again, with the best choice that was found. Not all are proved best.")
	}
	return doc
}

// changeOfChoice words how one choice differs from the one before, as in "+b +c −a". The best two need not include the best one.
func changeOfChoice(before, after []string) string {
	var changes []string
	for _, name := range after {
		if !slices.Contains(before, name) {
			changes = append(changes, "+"+name)
		}
	}
	for _, name := range before {
		if !slices.Contains(after, name) {
			changes = append(changes, "−"+name)
		}
	}
	return strings.Join(changes, " ")
}
