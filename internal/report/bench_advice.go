package report

import (
	"fmt"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/trace"
)

// AdviceBench writes how simple ways to choose types compare with the optimum.
func AdviceBench(out Output, rules bench.AdviceRules, scores []bench.Score, warnings []trace.Warning) error {
	return write(out, adviceBench{rules.Top, rules.MaxImprovement, listOf(scores), listOf(warnings)}, warnings)
}

type adviceBench struct {
	Top            int             `json:"top"`
	MaxImprovement float64         `json:"max_improvement"`
	Scores         []bench.Score   `json:"scores"`
	Warnings       []trace.Warning `json:"warnings"`
}

func (b adviceBench) json() adviceBench { return b }

func (b adviceBench) document() *document {
	d := &document{}
	if len(b.Scores) == 0 {
		d.say("There is nothing to compare: no graph has a proved gain.")
		return d
	}
	d.say("The share of the optimal gain that %s reach, with %s off each, by how they are chosen:", units.Count(b.Top, "type"), units.Percent(b.MaxImprovement))
	var chart bench.Table
	for _, s := range b.Scores {
		chart.Cells = append(chart.Cells, bench.Cell{Row: s.Family, Column: s.Strategy, Mean: s.Mean, Margin: s.Margin, IsShare: true})
	}
	d.illustrateTable(chart)
	d.showAll([]string{"Graphs", "Choice", "Count", "Mean share", "Worst", "Optimal in"}, 2, len(b.Scores), func(i int) []string {
		s := b.Scores[i]
		return []string{
			s.Family, s.Strategy, strconv.Itoa(s.Graphs), fmt.Sprintf("%.1f%% ± %.1f", 100*s.Mean, 100*s.Margin), units.Percent(s.Worst), units.Percent(s.Optimal),
		}
	})
	d.say("± is the 95%% interval of the mean. The greedy choice adds, one at a time, the type that gains most by replay.")
	return d
}

func (b adviceBench) csv() [][]string {
	rows := [][]string{{"family", "strategy", "graphs", "mean_share", "margin", "worst_share", "optimal_share"}}
	for _, s := range b.Scores {
		rows = append(rows, []string{s.Family, s.Strategy, strconv.Itoa(s.Graphs), csvNumber(s.Mean), csvNumber(s.Margin), csvNumber(s.Worst), csvNumber(s.Optimal)})
	}
	return rows
}
