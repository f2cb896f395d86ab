package benchreport

import (
	"fmt"
	"math"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/text"
)

// Accuracy writes predictions beside real re-runs.
func Accuracy(out report.Output, reruns []bench.Rerun) error {
	suite := accuracySuite{Reruns: reruns, warningsJSON: newWarningsJSON(nil)}
	for _, rerun := range reruns {
		suite.WorstError = max(suite.WorstError, math.Abs(rerun.Predicted-rerun.Measured))
	}
	return report.Write(out, suite, nil)
}

type accuracySuite struct {
	WorstError float64       `json:"worst_error"`
	Reruns     []bench.Rerun `json:"reruns"`
	warningsJSON
}

func (s accuracySuite) JSON() accuracySuite { return s }

func (s accuracySuite) Document() *document.Document {
	doc := &document.Document{}
	var gains bench.Table
	for _, rerun := range s.Reruns {
		row := rerun.Name() + ": " + rerun.Change()
		gains.Cells = append(gains.Cells,
			bench.Cell{Row: row, Column: "Predicted gain", Mean: rerun.Predicted, IsShare: true},
			bench.Cell{Row: row, Column: "Measured gain", Mean: rerun.Measured, IsShare: true})
	}
	addBars(doc, gains)

	columns := document.Columns{
		Text:    []string{"Program", "Names from", "Change"},
		Numbers: []string{"Unmatched", "Predicted", "Measured", "Error, points"},
	}
	doc.AddWholeTable(columns, len(s.Reruns), func(i int) []string {
		rerun := s.Reruns[i]
		namesFrom := "hooks"
		if rerun.IsSampled {
			namesFrom = "samples"
		}
		return []string{
			rerun.Name(),
			namesFrom,
			rerun.Change(),
			strconv.Itoa(rerun.Unmatched),
			units.Percent(rerun.Predicted),
			units.Percent(rerun.Measured),
			fmt.Sprintf("%+.2f", 100*(rerun.Predicted-rerun.Measured)),
		}
	})
	doc.Sayf("The worst error is %.2f points.", 100*s.WorstError)
	for _, rerun := range s.Reruns {
		if rerun.IsOrderSensitive {
			doc.Sayf("For %s with %s, the prediction warns that the gain hangs on chance.", rerun.Name(), rerun.Change())
		}
	}
	return doc
}

func (s accuracySuite) CSV() [][]string {
	rows := [][]string{{
		"program", "ranks", "faster", "sampled", "unmatched", "before", "after", "predicted_gain", "measured_gain", "threads", "compiler",
		"new_ranks", "new_threads",
	}}
	for _, rerun := range s.Reruns {
		rows = append(rows, []string{
			text.CSVText(rerun.Program),
			strconv.Itoa(rerun.Ranks),
			text.CSVText(rerun.Faster),
			strconv.FormatBool(rerun.IsSampled),
			strconv.Itoa(rerun.Unmatched),
			text.CSVNumber(rerun.Before),
			text.CSVNumber(rerun.After),
			text.CSVNumber(rerun.Predicted),
			text.CSVNumber(rerun.Measured),
			strconv.Itoa(rerun.Threads),
			text.CSVText(rerun.Compiler),
			strconv.Itoa(rerun.NewRanks),
			strconv.Itoa(rerun.NewThreads),
		})
	}
	return rows
}
