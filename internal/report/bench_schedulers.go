package report

import (
	"fmt"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/trace"
)

// SchedulerBench writes how the algorithms compare with known optima. There must be scores.
func SchedulerBench(out Output, scores []bench.SchedulerScore, warnings []trace.Warning) error {
	return write(out, schedulerBench{scores, listOf(warnings)}, warnings)
}

type schedulerBench struct {
	Scores   []bench.SchedulerScore `json:"scores"`
	Warnings []trace.Warning        `json:"warnings"`
}

func (b schedulerBench) json() schedulerBench { return b }

func (b schedulerBench) document() *document {
	d := &document{}
	d.say("Makespan against the known optimum, in %s:", units.Count(b.Scores[0].Cases, "case"))
	chart := bench.Table{IsRatio: true}
	for _, s := range b.Scores {
		chart.Cells = append(chart.Cells, bench.Cell{Row: s.Algorithm, Column: "Mean", Mean: s.Mean, Margin: s.Margin})
	}
	d.illustrateTable(chart)
	d.showAll([]string{"Algorithm", "Mean", "Worst", "Reached", "Proved", "Conflicts", "Time"}, 1, len(b.Scores), func(i int) []string {
		s := b.Scores[i]
		return []string{
			s.Algorithm, fmt.Sprintf("%.4f ± %.4f", s.Mean, s.Margin), fmt.Sprintf("%.3f", s.Worst),
			strconv.Itoa(s.Reached), strconv.Itoa(s.Proved), strconv.Itoa(s.Conflicts), fmt.Sprintf("%.2f s", s.Seconds),
		}
	})
	d.say("A conflict is a schedule below the known optimum, or a lower bound above it.")
	return d
}

func (b schedulerBench) csv() [][]string {
	rows := [][]string{{"algorithm", "cases", "mean_ratio", "margin", "worst_ratio", "reached", "proved", "conflicts", "seconds"}}
	for _, s := range b.Scores {
		rows = append(rows, []string{
			s.Algorithm, strconv.Itoa(s.Cases), csvNumber(s.Mean), csvNumber(s.Margin), csvNumber(s.Worst),
			strconv.Itoa(s.Reached), strconv.Itoa(s.Proved), strconv.Itoa(s.Conflicts), csvNumber(s.Seconds),
		})
	}
	return rows
}
