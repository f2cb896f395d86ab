package benchreport

import (
	"fmt"
	"math"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/trace"
)

// Accuracy writes predictions beside real re-runs.
func Accuracy(out report.Output, rows []bench.Rerun) error {
	b := accuracyBench{Reruns: rows, Warnings: []trace.Warning{}}
	for _, row := range rows {
		b.WorstError = max(b.WorstError, math.Abs(row.Predicted-row.Measured))
	}
	return report.Write(out, b, nil)
}

type accuracyBench struct {
	WorstError float64         `json:"worst_error"`
	Reruns     []bench.Rerun   `json:"reruns"`
	Warnings   []trace.Warning `json:"warnings"`
}

func (b accuracyBench) JSON() accuracyBench { return b }

func (b accuracyBench) Document() *report.Document {
	d := &report.Document{}
	var chart bench.Table
	for _, r := range b.Reruns {
		row := r.Program + ": " + r.Faster
		chart.Cells = append(chart.Cells, bench.Cell{Row: row, Column: "Predicted gain", Mean: r.Predicted, IsShare: true}, bench.Cell{Row: row, Column: "Measured gain", Mean: r.Measured, IsShare: true})
	}
	illustrateTable(d, chart)
	d.ShowAll([]string{"Program", "Names from", "Taken off", "Unmatched", "Predicted", "Measured", "Error, points"}, 3, len(b.Reruns), func(i int) []string {
		r, names := b.Reruns[i], "hooks"
		if r.IsSampled {
			names = "samples"
		}
		return []string{r.Program, names, r.Faster, strconv.Itoa(r.Unmatched), units.Percent(r.Predicted), units.Percent(r.Measured), fmt.Sprintf("%+.2f", 100*(r.Predicted-r.Measured))}
	})
	d.Say("The worst error is %.2f points.", 100*b.WorstError)
	return d
}

func (b accuracyBench) CSV() [][]string {
	rows := [][]string{{"program", "ranks", "faster", "sampled", "unmatched", "before", "after", "predicted_gain", "measured_gain"}}
	for _, r := range b.Reruns {
		rows = append(rows, []string{
			report.CSVText(r.Program), strconv.Itoa(r.Ranks), report.CSVText(r.Faster), strconv.FormatBool(r.IsSampled), strconv.Itoa(r.Unmatched),
			report.CSVNumber(r.Before), report.CSVNumber(r.After), report.CSVNumber(r.Predicted), report.CSVNumber(r.Measured),
		})
	}
	return rows
}
