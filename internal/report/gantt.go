package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	page "github.com/pathtune/pathtune/internal/report/html"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
)

// gantt draws each task as a bar with its id, as far as that fits. Idle time is dots.
func (s schedules) gantt() string {
	const width = 80
	column := func(time float64) int { return int(math.Round(width * time / s.Makespan)) }
	rows := make([][]rune, min(len(s.Platform.Processors), longestTable+2))
	for p := range rows {
		rows[p] = slices.Repeat([]rune{'·'}, width)
	}
	for job, slot := range s.Slots {
		from, to := column(slot.Start), column(slot.Finish)
		bar := []rune(strings.Repeat("=", to-from))
		if label := []rune("|" + printable.Text(s.jobs[job].ID)); len(label) <= len(bar) {
			copy(bar, label)
		} else if len(bar) > 1 {
			bar[0] = '|'
		}
		for _, p := range slot.Processors {
			if p < len(rows) {
				copy(rows[p][from:], bar)
			}
		}
	}
	var out strings.Builder
	for p, row := range rows {
		fmt.Fprintf(&out, "%8.8s %s\n", printable.Text(s.Platform.Processors[p].Name), string(row))
	}
	fmt.Fprintf(&out, "%9s0%*s\n", "", width-1, s.time(s.Makespan))
	if hidden := len(s.Platform.Processors) - len(rows); hidden > 0 {
		fmt.Fprintf(&out, "and %s\n", units.Count(hidden, "more processor"))
	}
	return out.String()
}

// timeline is the Gantt chart of a page, with a row for the master's link if it sends files.
func (s schedules) timeline() *page.Timeline {
	g := s.Placed.Graph
	types, isCritical, typeOf := g.Types(taskgraph.ByFunction), make([]bool, g.Len()), make([]int, g.Len())
	sweeper := types.NewSweeper()
	sweeper.Sweep(nil)
	for _, t := range sweeper.CriticalTasks() {
		isCritical[g.Job(t)] = true
	}
	for t := range g.Tasks() { // by its largest piece of code, or failing that of anything
		most, isCode := -1.0, false
		for k, work := range types.Work(t) {
			if code := types.Function(k).Kind == taskgraph.Code; code && !isCode || code == isCode && work.Time > most {
				typeOf[g.Job(t)], most, isCode = k, work.Time, code
			}
		}
	}
	colours, transfer := mainTypes(types), types.Len()
	play := page.Play{Title: "Makespan", Makespan: s.Makespan}
	for _, p := range s.Platform.Processors {
		play.Lanes = append(play.Lanes, p.Name)
	}
	var spans []page.Span
	for job, slot := range s.Slots {
		for i := 0; i < len(slot.Processors) && slot.Finish > slot.Start; i++ {
			spans = append(spans, page.Span{Lane: slot.Processors[i], Type: typeOf[job], Task: job, Start: slot.Start, Duration: slot.Finish - slot.Start, IsCritical: isCritical[job] && i == 0})
		}
	}
	if s.Transfers != nil {
		play.Lanes = append(play.Lanes, sched.Master)
	}
	for i, t := range s.Transfers { // the placed run has them as further jobs
		job := len(s.Slots) + i
		spans = append(spans, page.Span{Lane: len(play.Lanes) - 1, Type: transfer, Task: job, Start: t.Start, Duration: t.Finish - t.Start, IsCritical: job < len(isCritical) && isCritical[job]})
	}
	play.Spans = slices.Values(spans)
	play.Type = func(k int) page.Key {
		if k == transfer {
			return page.Key{Name: "Transfer", Colour: page.MPI}
		}
		if types.Function(k).Kind != taskgraph.Code {
			return colours.keyOf(types.Name(k), taskgraph.Overhead)
		}
		return colours.keyOf(types.Name(k), taskgraph.Code)
	}
	play.Task = func(job int) string {
		if job < len(s.Slots) {
			return s.jobs[job].ID
		}
		t := s.Transfers[job-len(s.Slots)]
		return s.files[t.File].Name + " → " + s.Platform.Processors[t.Processor].Name
	}
	timeline := page.NewTimeline(s.run.Unit, "Idle", colours.keys(s.noun(), play.Type(transfer), overheadKey), play)
	timeline.NamesTasks = true
	return timeline
}

func (s schedules) scalingPlot() page.Block {
	plot := page.Plot{
		XAxis: page.Axis{Name: "Processors", Kind: "count"}, YAxis: page.Axis{Name: "Makespan", Kind: "time", Unit: s.run.Unit},
		Lines: []page.Line{{Key: page.Key{Name: "Makespan"}}, {Key: page.Key{Name: "Lower bound", Colour: 1}}},
		Mark:  &[2]float64{float64(len(s.Platform.Processors)), s.Makespan},
	}
	for _, row := range s.all {
		plot.X = append(plot.X, float64(len(row.Platform.Processors)))
		plot.Lines[0].Y, plot.Lines[1].Y = append(plot.Lines[0].Y, row.Makespan), append(plot.Lines[1].Y, row.LowerBound)
	}
	return page.Block{Plots: []page.Plot{plot}}
}
