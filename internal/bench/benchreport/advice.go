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

// Advice writes how simple ways to choose types compare with the optimum.
func Advice(out report.Output, rules bench.AdviceRules, scores []bench.Score, warnings []trace.Warning) error {
	suite := adviceSuite{
		Top:            rules.Top,
		MaxImprovement: rules.MaxImprovement,
		Scores:         text.OrEmpty(scores),
		warningsJSON:   newWarningsJSON(warnings),
	}
	return report.Write(out, suite, warnings)
}

type adviceSuite struct {
	Top            int           `json:"top"`
	MaxImprovement float64       `json:"max_improvement"`
	Scores         []bench.Score `json:"scores"`
	warningsJSON
}

func (s adviceSuite) JSON() adviceSuite { return s }

func (s adviceSuite) Document() *document.Document {
	doc := &document.Document{}
	if len(s.Scores) == 0 {
		doc.Say("There is nothing to compare: no graph has a proved gain.")
		return doc
	}
	doc.Sayf("The share of the optimal gain that %s reach, with %s off each, by how they are chosen:",
		units.Count(s.Top, "type"), units.Percent(s.MaxImprovement))

	var shares bench.Table
	for _, score := range s.Scores {
		cell := bench.Cell{Row: score.Family, Column: score.Strategy, Mean: score.Mean, Margin: score.Margin, IsShare: true}
		shares.Cells = append(shares.Cells, cell)
	}
	addBars(doc, shares)

	columns := document.Columns{Text: []string{"Graphs", "Choice"}, Numbers: []string{"Count", "Mean share", "Worst", "Optimal in"}}
	doc.AddWholeTable(columns, len(s.Scores), func(i int) []string {
		score := s.Scores[i]
		return []string{
			score.Family,
			score.Strategy,
			strconv.Itoa(score.Graphs),
			fmt.Sprintf("%.1f%% ± %.1f", 100*score.Mean, 100*score.Margin),
			units.Percent(score.Worst),
			units.Percent(score.Optimal),
		}
	})
	doc.Say("± is the 95% interval of the mean. The greedy choice adds, one at a time, the type that gains most by replay.")
	return doc
}

func (s adviceSuite) CSV() [][]string {
	rows := [][]string{{"family", "strategy", "graphs", "mean_share", "margin", "worst_share", "optimal_share"}}
	for _, score := range s.Scores {
		rows = append(rows, []string{
			score.Family,
			score.Strategy,
			strconv.Itoa(score.Graphs),
			text.CSVNumber(score.Mean),
			text.CSVNumber(score.Margin),
			text.CSVNumber(score.Worst),
			text.CSVNumber(score.Optimal),
		})
	}
	return rows
}
