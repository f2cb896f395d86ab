package report

import (
	"fmt"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/reportdata"
)

// This file words the range that stands in place of one number, where threads deal their work in an unknown way,
// or calls wait for something that the trace does not name.

// rangeMeaning follows the first range in a text.
func (w wording) rangeMeaning() string {
	if w.traits.HasPossibleWaits {
		return "The range is from each call waiting for all that it may have waited for, to only those waiting that were seen to."
	}
	return "The range is from each thread keeping its work to all sharing it evenly."
}

// chunkRangeMeaning stands in its place for another number of threads.
const chunkRangeMeaning = "The range is between keeping a guided loop's recorded chunks, and cutting all jobs to fit the new team."

func gainsOver(r *advisor.Range, makespan float64) string {
	least, most := r.Gains(makespan)
	return units.Percent(least) + " to " + units.Percent(most)
}

func (w wording) timesOver(r *advisor.Range) string {
	return w.time(r.Shortest) + " to " + w.time(r.Longest)
}

// gainOrRange is a gain as a percentage, or its range if that is wide.
func gainOrRange(gain float64, r *advisor.Range, makespan float64) string {
	if reportdata.IsWide(r, makespan) {
		return gainsOver(r, makespan)
	}
	return units.Percent(gain)
}

// timeOrRange is the same for a predicted time.
func (w wording) timeOrRange(predicted float64, r *advisor.Range, makespan float64) string {
	if reportdata.IsWide(r, makespan) {
		return w.timesOver(r)
	}
	return w.time(predicted)
}

func (w wording) outcomeOverRange(p advisor.Prediction) string {
	change := "a gain of " + gainsOver(p.Range, p.Makespan)
	if least, most := p.Range.Gains(p.Makespan); most < 0 {
		change = fmt.Sprintf("a loss of %s to %s", units.Percent(-most), units.Percent(-least))
	}
	meaning := w.rangeMeaning()
	if hidden.Of(&p).Resized != nil {
		meaning = chunkRangeMeaning
	}
	return fmt.Sprintf("The run takes %s now and %s after: %s. %s", w.time(p.Makespan), w.timesOver(p.Range), change, meaning)
}

// pathAfterwards says what the critical path of the changed run is. Over a range, only the recorded order has one.
func (w wording) pathAfterwards(p advisor.Prediction) string {
	when := "Afterwards"
	switch isWide := reportdata.IsWide(p.Range, p.Makespan); {
	case isWide && hidden.Of(&p).Resized != nil:
		when = "With the recorded chunks, afterwards"
	case isWide && w.traits.HasPossibleWaits:
		when = "With every possible wait, afterwards"
	case isWide:
		when = "In the recorded order, afterwards"
	}
	return fmt.Sprintf("%s the critical path is %s.", when, w.spentOn(p.After, p.Predicted))
}

type rangeJSON struct {
	Shortest  float64 `json:"shortest"`
	Longest   float64 `json:"longest"`
	LeastGain float64 `json:"least_gain"`
	MostGain  float64 `json:"most_gain"`
}

// newRangeJSON returns nil for nil.
func newRangeJSON(r *advisor.Range, makespan float64) *rangeJSON {
	if r == nil {
		return nil
	}
	out := &rangeJSON{Shortest: r.Shortest, Longest: r.Longest}
	out.LeastGain, out.MostGain = r.Gains(makespan)
	return out
}

// rangeCSV returns the least and the most gain, which are empty without a range.
func rangeCSV(r *advisor.Range, makespan float64) []string {
	if r == nil {
		return []string{"", ""}
	}
	least, most := r.Gains(makespan)
	return []string{text.CSVNumber(least), text.CSVNumber(most)}
}
