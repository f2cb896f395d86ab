package benchreport

import (
	"fmt"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/text"
)

// Files writes how the heuristics for shared files compare.
func Files(out report.Output, summary bench.FilesSummary) error {
	return report.Write(out, filesSuite{FilesSummary: summary, warningsJSON: newWarningsJSON(nil)}, nil)
}

type filesSuite struct {
	bench.FilesSummary
	warningsJSON
}

func (s filesSuite) JSON() filesSuite { return s }

func (s filesSuite) Document() *document.Document {
	doc := &document.Document{}
	doc.Sayf("%s. Performance is the makespan against the best of all heuristics on each, and cost the time against the fastest. "+
		"± is the standard deviation.", units.Count(s.Instances, "instance"))

	inPaper := bench.Table{IsRatio: true}
	for _, score := range s.Scores {
		if score.PaperPerformance != nil {
			cell := bench.Cell{Row: score.Heuristic, Column: "Measured", Mean: score.Performance, Paper: score.PaperPerformance}
			inPaper.Cells = append(inPaper.Cells, cell)
		}
	}
	doc.Asidef("The bars are the performance of those heuristics that the paper has a figure for. Shorter is better.")
	addBars(doc, inPaper)

	columns := document.Columns{Text: []string{"Heuristic"}, Numbers: []string{"Performance", "Paper", "Cost", "Paper"}}
	doc.AddWholeTable(columns, len(s.Scores), func(i int) []string {
		score := s.Scores[i]
		return []string{
			score.Heuristic,
			fmt.Sprintf("%.3f ± %.3f", score.Performance, score.PerformanceDeviation),
			paperFigure("%.3f", score.PaperPerformance),
			fmt.Sprintf("%.1f ± %.1f", score.Cost, score.CostDeviation),
			paperFigure("%.1f", score.PaperCost),
		}
	})
	doc.Sayf("The best sorted list on as many other instances is %s. On these, its makespan is on average %.3f times that of sufferage, "+
		"with a 95%% interval of ± %.3f. It is shorter on %d and longer on %d. In all, sufferage takes %.0f times as long to compute.",
		s.BestList, s.MakespanRatio, s.MakespanRatioMargin, s.Shorter, s.Longer, s.TimeRatio)
	return doc
}

// paperFigure leaves a cell empty where the paper has none.
func paperFigure(format string, figure *float64) string {
	if figure == nil {
		return ""
	}
	return fmt.Sprintf(format, *figure)
}

func (s filesSuite) CSV() [][]string {
	rows := [][]string{{
		"heuristic", "performance", "performance_deviation", "cost", "cost_deviation", "seconds",
		"paper_performance", "paper_cost", "instances",
	}}
	for _, score := range s.Scores {
		rows = append(rows, []string{
			score.Heuristic,
			text.CSVNumber(score.Performance),
			text.CSVNumber(score.PerformanceDeviation),
			text.CSVNumber(score.Cost),
			text.CSVNumber(score.CostDeviation),
			text.CSVNumber(score.Seconds),
			text.CSVOptional(score.PaperPerformance),
			text.CSVOptional(score.PaperCost),
			strconv.Itoa(s.Instances),
		})
	}
	return rows
}
