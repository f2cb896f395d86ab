package report

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

// blindSpot words the part of a run that the model does not explain.
type blindSpot struct {
	replay.Unmodelled
	names naming.Names
}

func (w wording) blindSpotOf(runs ...*trace.Run) blindSpot {
	return blindSpot{Unmodelled: replay.UnmodelledOf(runs...), names: w.names}
}

// verdict is what a text opens with. It is empty unless the part is large.
func (b blindSpot) verdict() string {
	if !b.IsLarge() {
		return ""
	}
	return "The " + b.explanation() + "."
}

// explanation names the causes with their remedies. It lacks its first word and its full stop.
func (b blindSpot) explanation() string {
	words := fmt.Sprintf("model does not explain %s of this run, so predicted gains may be far off", units.Percent(b.Share))
	for _, part := range b.MainParts() {
		subject := "That"
		if len(b.Parts) > 1 && units.Percent(part.Share) != units.Percent(b.Share) {
			subject = units.Percent(part.Share) + " of the run"
		}
		words += fmt.Sprintf(". %s is %s", subject, part.What)
		if part.Function != "" && !part.IsOwnFunction {
			words += ", chiefly in " + printable.Short(b.names.Short(part.Function))
		}
		words += ". " + part.Remedy
	}
	return words
}

// hedged makes a claim about the run one about its model, where the two may be far apart. The claim starts in lower case.
func (b blindSpot) hedged(claim string) string {
	if b.IsLarge() {
		return "As far as the model can tell, " + claim
	}
	return capitalised(claim)
}

// addedTo gives a prediction's warnings the verdict, in the formats that have no text to open with it.
func (b blindSpot) addedTo(warnings []trace.Warning, format Format) []trace.Warning {
	if !b.IsLarge() || !format.isData() {
		return warnings
	}
	return append(slices.Clip(warnings), warning.Unmodelled.New(1, "the %s", b.explanation()))
}

type unmodelledJSON struct {
	Share  float64              `json:"unmodelled_share"`
	Causes []unmodelledPartJSON `json:"unmodelled_causes"`
}

type unmodelledPartJSON struct {
	Cause     string  `json:"cause"`
	Share     float64 `json:"share"`
	Type      *string `json:"type"`
	ShortName *string `json:"short_name"`
	Remedy    string  `json:"remedy"`
}

func (b blindSpot) asJSON() unmodelledJSON {
	out := unmodelledJSON{Share: b.Share, Causes: []unmodelledPartJSON{}}
	for _, part := range b.Parts {
		out.Causes = append(out.Causes, unmodelledPartJSON{
			Cause:     part.Code,
			Share:     part.Share,
			Type:      text.OrNull(part.Function),
			ShortName: text.OrNull(b.names.Short(part.Function)),
			Remedy:    part.Remedy + ".",
		})
	}
	return out
}
