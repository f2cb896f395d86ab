package benchreport

import (
	"fmt"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/trace"
)

// Schedulers writes how the algorithms compare with known optima. There must be scores.
func Schedulers(out report.Output, scores []bench.SchedulerScore, warnings []trace.Warning) error {
	return report.Write(out, schedulerSuite{Scores: scores, warningsJSON: newWarningsJSON(warnings)}, warnings)
}

type schedulerSuite struct {
	Scores []bench.SchedulerScore `json:"scores"`
	warningsJSON
}

func (s schedulerSuite) JSON() schedulerSuite { return s }

func (s schedulerSuite) Document() *document.Document {
	doc := &document.Document{}
	doc.Sayf("Makespan against the known optimum, in %s:", units.Count(s.Scores[0].Cases, "case"))

	ratios := bench.Table{IsRatio: true}
	for _, score := range s.Scores {
		ratios.Cells = append(ratios.Cells, bench.Cell{Row: score.Algorithm, Column: "Mean", Mean: score.Mean, Margin: score.Margin})
	}
	addBars(doc, ratios)

	columns := document.Columns{Text: []string{"Algorithm"}, Numbers: []string{"Mean", "Worst", "Reached", "Proved", "Conflicts", "Time"}}
	doc.AddWholeTable(columns, len(s.Scores), func(i int) []string {
		score := s.Scores[i]
		return []string{
			score.Algorithm,
			fmt.Sprintf("%.4f ± %.4f", score.Mean, score.Margin),
			fmt.Sprintf("%.3f", score.Worst),
			strconv.Itoa(score.Reached),
			strconv.Itoa(score.Proved),
			strconv.Itoa(score.Conflicts),
			fmt.Sprintf("%.2f s", score.Seconds),
		}
	})
	doc.Say("A conflict is a schedule below the known optimum, or a lower bound above it.")
	return doc
}

func (s schedulerSuite) CSV() [][]string {
	rows := [][]string{{"algorithm", "cases", "mean_ratio", "margin", "worst_ratio", "reached", "proved", "conflicts", "seconds"}}
	for _, score := range s.Scores {
		rows = append(rows, []string{
			score.Algorithm,
			strconv.Itoa(score.Cases),
			text.CSVNumber(score.Mean),
			text.CSVNumber(score.Margin),
			text.CSVNumber(score.Worst),
			strconv.Itoa(score.Reached),
			strconv.Itoa(score.Proved),
			strconv.Itoa(score.Conflicts),
			text.CSVNumber(score.Seconds),
		})
	}
	return rows
}
