package report

import (
	"fmt"
	"strconv"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/units"
	"github.com/pathtune/pathtune/trace"
)

func (a advice) sayLink(d *document) {
	if a.Link == nil {
		return
	}
	verdict := "Code limits the run more than the master's link does."
	if a.Link.HalvedLink > a.Link.HalvedCode {
		verdict = "The master's link limits the run more than code does."
	}
	d.say("%s The link is busy %s of the time. In this schedule, halving the time of all transfers would gain %s, and that of all code %s.",
		verdict, percentOf(a.Link.Busy, a.Makespan), units.Percent(a.Link.HalvedLink), units.Percent(a.Link.HalvedCode))
}

type linkJSON struct {
	Busy       float64 `json:"busy_time"`
	HalvedLink float64 `json:"halved_link_gain"`
	HalvedCode float64 `json:"halved_code_gain"`
}

func newLinkJSON(l *advisor.Link) *linkJSON { return (*linkJSON)(l) }

func (s schedules) showTransfers(d *document) {
	const mostShown = 8
	busy, files := 0.0, map[int]bool{}
	for _, t := range s.Transfers {
		busy, files[t.File] = busy+t.Finish-t.Start, true
	}
	d.say("The master sends %s in %s, and is busy %s of the time.", units.Count(len(files), "file"), units.Count(len(s.Transfers), "transfer"), percentOf(busy, s.Makespan))
	if len(s.Transfers) == 0 {
		return
	}
	d.showAll([]string{"File", "To", "From", "Until"}, 2, min(len(s.Transfers), mostShown), func(i int) []string {
		t := s.Transfers[i]
		return []string{s.files[t.File].Name, s.Platform.Processors[t.Processor].Name, s.time(t.Start), s.time(t.Finish)}
	})
	if len(s.Transfers) > mostShown {
		d.say("%s left out; --format json has them all.", units.Count(len(s.Transfers)-mostShown, "more transfer"))
	}
}

type transferJSON struct {
	File      string  `json:"file"`
	Processor int     `json:"processor"`
	Start     float64 `json:"start"`
	Finish    float64 `json:"finish"`
}

func (s schedules) transfersJSON() (list []transferJSON) {
	for _, t := range s.Transfers {
		list = append(list, transferJSON{s.files[t.File].Name, t.Processor, t.Start, t.Finish})
	}
	return list
}

// FilesBench writes how the heuristics for shared files compare.
func FilesBench(out Output, summary bench.FilesSummary) error {
	return write(out, filesBench{summary, []trace.Warning{}}, nil)
}

type filesBench struct {
	bench.FilesSummary
	Warnings []trace.Warning `json:"warnings"`
}

func (b filesBench) json() filesBench { return b }

func (b filesBench) document() *document {
	d := &document{}
	d.say("%s. Performance is the makespan against the best of all heuristics on each, and cost the time against the fastest. ± is the standard deviation.",
		units.Count(b.Instances, "instance"))
	chart := bench.Table{IsRatio: true}
	for _, s := range b.Scores {
		if s.PaperPerformance != nil {
			chart.Cells = append(chart.Cells, bench.Cell{Row: s.Heuristic, Column: "Performance", Mean: s.Performance, Paper: s.PaperPerformance})
		}
	}
	d.illustrateTable(chart)
	d.showAll([]string{"Heuristic", "Performance", "Paper", "Cost", "Paper"}, 1, len(b.Scores), func(i int) []string {
		s := b.Scores[i]
		row := []string{s.Heuristic, fmt.Sprintf("%.3f ± %.3f", s.Performance, s.PerformanceDeviation), "", fmt.Sprintf("%.1f ± %.1f", s.Cost, s.CostDeviation), ""}
		if s.PaperPerformance != nil {
			row[2], row[4] = fmt.Sprintf("%.3f", *s.PaperPerformance), fmt.Sprintf("%.1f", *s.PaperCost)
		}
		return row
	})
	d.say("The best sorted list is %s. Its makespan is on average %.3f times that of sufferage, which in all takes %.0f times as long.", b.BestList, b.MakespanRatio, b.TimeRatio)
	return d
}

func (b filesBench) csv() [][]string {
	rows := [][]string{{"heuristic", "performance", "performance_deviation", "cost", "cost_deviation", "seconds", "paper_performance", "paper_cost", "instances"}}
	for _, s := range b.Scores {
		rows = append(rows, []string{
			s.Heuristic, csvNumber(s.Performance), csvNumber(s.PerformanceDeviation), csvNumber(s.Cost), csvNumber(s.CostDeviation), csvNumber(s.Seconds),
			csvOptional(s.PaperPerformance), csvOptional(s.PaperCost), strconv.Itoa(b.Instances),
		})
	}
	return rows
}
