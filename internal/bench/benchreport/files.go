package benchreport

import (
	"fmt"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/trace"
)

// Files writes how the heuristics for shared files compare.
func Files(out report.Output, summary bench.FilesSummary) error {
	return report.Write(out, filesBench{summary, []trace.Warning{}}, nil)
}

type filesBench struct {
	bench.FilesSummary
	Warnings []trace.Warning `json:"warnings"`
}

func (b filesBench) JSON() filesBench { return b }

func (b filesBench) Document() *report.Document {
	d := &report.Document{}
	d.Say("%s. Performance is the makespan against the best of all heuristics on each, and cost the time against the fastest. ± is the standard deviation.",
		units.Count(b.Instances, "instance"))
	chart := bench.Table{IsRatio: true}
	for _, s := range b.Scores {
		if s.PaperPerformance != nil {
			chart.Cells = append(chart.Cells, bench.Cell{Row: s.Heuristic, Column: "Measured", Mean: s.Performance, Paper: s.PaperPerformance})
		}
	}
	d.Aside("The bars are the performance of those heuristics that the paper has a figure for. Shorter is better.")
	illustrateTable(d, chart)
	d.ShowAll([]string{"Heuristic", "Performance", "Paper", "Cost", "Paper"}, 1, len(b.Scores), func(i int) []string {
		s := b.Scores[i]
		row := []string{s.Heuristic, fmt.Sprintf("%.3f ± %.3f", s.Performance, s.PerformanceDeviation), "", fmt.Sprintf("%.1f ± %.1f", s.Cost, s.CostDeviation), ""}
		if s.PaperPerformance != nil {
			row[2], row[4] = fmt.Sprintf("%.3f", *s.PaperPerformance), fmt.Sprintf("%.1f", *s.PaperCost)
		}
		return row
	})
	d.Say("The best sorted list is %s. Its makespan is on average %.3f times that of sufferage, which in all takes %.0f times as long.", b.BestList, b.MakespanRatio, b.TimeRatio)
	return d
}

func (b filesBench) CSV() [][]string {
	rows := [][]string{{"heuristic", "performance", "performance_deviation", "cost", "cost_deviation", "seconds", "paper_performance", "paper_cost", "instances"}}
	for _, s := range b.Scores {
		rows = append(rows, []string{
			s.Heuristic, report.CSVNumber(s.Performance), report.CSVNumber(s.PerformanceDeviation), report.CSVNumber(s.Cost), report.CSVNumber(s.CostDeviation), report.CSVNumber(s.Seconds),
			report.CSVOptional(s.PaperPerformance), report.CSVOptional(s.PaperCost), strconv.Itoa(b.Instances),
		})
	}
	return rows
}
