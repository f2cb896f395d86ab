package benchreport

import (
	"fmt"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/trace"
)

// Advice writes how simple ways to choose types compare with the optimum.
func Advice(out report.Output, rules bench.AdviceRules, scores []bench.Score, warnings []trace.Warning) error {
	return report.Write(out, adviceBench{rules.Top, rules.MaxImprovement, report.ListOf(scores), report.ListOf(warnings)}, warnings)
}

type adviceBench struct {
	Top            int             `json:"top"`
	MaxImprovement float64         `json:"max_improvement"`
	Scores         []bench.Score   `json:"scores"`
	Warnings       []trace.Warning `json:"warnings"`
}

func (b adviceBench) JSON() adviceBench { return b }

func (b adviceBench) Document() *report.Document {
	d := &report.Document{}
	if len(b.Scores) == 0 {
		d.Say("There is nothing to compare: no graph has a proved gain.")
		return d
	}
	d.Say("The share of the optimal gain that %s reach, with %s off each, by how they are chosen:", units.Count(b.Top, "type"), units.Percent(b.MaxImprovement))
	var chart bench.Table
	for _, s := range b.Scores {
		chart.Cells = append(chart.Cells, bench.Cell{Row: s.Family, Column: s.Strategy, Mean: s.Mean, Margin: s.Margin, IsShare: true})
	}
	illustrateTable(d, chart)
	d.ShowAll([]string{"Graphs", "Choice", "Count", "Mean share", "Worst", "Optimal in"}, 2, len(b.Scores), func(i int) []string {
		s := b.Scores[i]
		return []string{
			s.Family, s.Strategy, strconv.Itoa(s.Graphs), fmt.Sprintf("%.1f%% ± %.1f", 100*s.Mean, 100*s.Margin), units.Percent(s.Worst), units.Percent(s.Optimal),
		}
	})
	d.Say("± is the 95%% interval of the mean. The greedy choice adds, one at a time, the type that gains most by replay.")
	return d
}

func (b adviceBench) CSV() [][]string {
	rows := [][]string{{"family", "strategy", "graphs", "mean_share", "margin", "worst_share", "optimal_share"}}
	for _, s := range b.Scores {
		rows = append(rows, []string{s.Family, s.Strategy, strconv.Itoa(s.Graphs), report.CSVNumber(s.Mean), report.CSVNumber(s.Margin), report.CSVNumber(s.Worst), report.CSVNumber(s.Optimal)})
	}
	return rows
}
