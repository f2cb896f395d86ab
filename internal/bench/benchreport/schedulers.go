package benchreport

import (
	"fmt"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/trace"
)

// Schedulers writes how the algorithms compare with known optima. There must be scores.
func Schedulers(out report.Output, scores []bench.SchedulerScore, warnings []trace.Warning) error {
	return report.Write(out, schedulerBench{scores, report.ListOf(warnings)}, warnings)
}

type schedulerBench struct {
	Scores   []bench.SchedulerScore `json:"scores"`
	Warnings []trace.Warning        `json:"warnings"`
}

func (b schedulerBench) JSON() schedulerBench { return b }

func (b schedulerBench) Document() *report.Document {
	d := &report.Document{}
	d.Say("Makespan against the known optimum, in %s:", units.Count(b.Scores[0].Cases, "case"))
	chart := bench.Table{IsRatio: true}
	for _, s := range b.Scores {
		chart.Cells = append(chart.Cells, bench.Cell{Row: s.Algorithm, Column: "Mean", Mean: s.Mean, Margin: s.Margin})
	}
	illustrateTable(d, chart)
	d.ShowAll([]string{"Algorithm", "Mean", "Worst", "Reached", "Proved", "Conflicts", "Time"}, 1, len(b.Scores), func(i int) []string {
		s := b.Scores[i]
		return []string{
			s.Algorithm, fmt.Sprintf("%.4f ± %.4f", s.Mean, s.Margin), fmt.Sprintf("%.3f", s.Worst),
			strconv.Itoa(s.Reached), strconv.Itoa(s.Proved), strconv.Itoa(s.Conflicts), fmt.Sprintf("%.2f s", s.Seconds),
		}
	})
	d.Say("A conflict is a schedule below the known optimum, or a lower bound above it.")
	return d
}

func (b schedulerBench) CSV() [][]string {
	rows := [][]string{{"algorithm", "cases", "mean_ratio", "margin", "worst_ratio", "reached", "proved", "conflicts", "seconds"}}
	for _, s := range b.Scores {
		rows = append(rows, []string{
			s.Algorithm, strconv.Itoa(s.Cases), report.CSVNumber(s.Mean), report.CSVNumber(s.Margin), report.CSVNumber(s.Worst),
			strconv.Itoa(s.Reached), strconv.Itoa(s.Proved), strconv.Itoa(s.Conflicts), report.CSVNumber(s.Seconds),
		})
	}
	return rows
}
