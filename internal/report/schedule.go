package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/base/units"
	page "github.com/pathtune/pathtune/internal/report/html"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Schedules writes a schedule. Of several, on more and more processors, it compares all and shows the last worth having.
func Schedules(out Output, run *trace.Run, algorithm string, all []reportdata.Scheduled, warnings []trace.Warning) error {
	workload, _ := run.Workload()
	return Write(out, schedules{wording{run: run}, reportdata.Enough(all), algorithm, workload.Jobs[:len(all[0].Slots)], workload.Files, all, warnings}, warnings)
}

type schedules struct {
	wording
	reportdata.Scheduled
	algorithm string
	jobs      []taskgraph.Job
	files     []taskgraph.File
	all       []reportdata.Scheduled
	warnings  []trace.Warning
}

func (s schedules) Document() *Document {
	d := s.begin()
	if len(s.all) > 1 {
		d.ShowAll([]string{"Processors", "Makespan", "Lower bound", "Gain", "Busy"}, 0, len(s.all), func(i int) []string {
			row, gain := s.all[i], ""
			if i > 0 {
				gain = units.Percent(gainOf(s.all[i-1].Makespan, row.Makespan))
			}
			return []string{strconv.Itoa(len(row.Platform.Processors)), s.time(row.Makespan), s.time(row.LowerBound), gain, units.Percent(busy(row))}
		})
		d.illustrate(s.scalingPlot)
		if s.Schedule == s.all[len(s.all)-1].Schedule {
			d.Say("More processors still pay at %d.", len(s.Platform.Processors))
		} else {
			d.Say("More than %s gain under 5%%.", units.Count(len(s.Platform.Processors), "processor"))
		}
	}
	verdict := "No schedule is shorter."
	if !s.Optimal {
		verdict = fmt.Sprintf("No schedule can get below %s, which is %s less.", s.time(s.LowerBound), units.Percent(gainOf(s.Makespan, s.LowerBound)))
	}
	if s.algorithm != "best" && slices.Contains(sched.Algorithms(sched.Sequential), s.algorithm) && slices.ContainsFunc(s.jobs, func(job taskgraph.Job) bool { return job.Scaling != nil }) {
		verdict = "With one processor for each task, n" + verdict[1:] + " These are moldable, and best would give them more."
	}
	verb := "take"
	if len(s.jobs) == 1 {
		verb = "takes"
	}
	d.Say("With %s, %s %s %s on %s, busy %s of the time. %s", s.algorithm, units.Count(len(s.jobs), "task"), verb, s.time(s.Makespan),
		units.Count(len(s.Platform.Processors), "processor"), units.Percent(busy(s.Scheduled)), verdict)
	if s.Makespan > 0 {
		d.draw(s.gantt())
		d.illustrate(func() page.Block { return page.Block{Timeline: s.timeline()} })
	}
	if s.Transfers != nil {
		s.showTransfers(d)
	}
	if s.Layers != nil {
		s.showLayers(d)
	}
	return d
}

func busy(s reportdata.Scheduled) (share float64) {
	for _, slot := range s.Slots {
		if s.Makespan > 0 {
			share += (slot.Finish - slot.Start) * float64(len(slot.Processors)) / (s.Makespan * float64(len(s.Platform.Processors)))
		}
	}
	return share
}

type scheduleJSON struct {
	scalingJSON
	Unit       *string         `json:"unit"`
	Algorithm  string          `json:"algorithm"`
	Scaling    []scalingJSON   `json:"scaling"`
	Placements []placementJSON `json:"placements"`
	Layers     []layerJSON     `json:"layers"`
	Transfers  []transferJSON  `json:"transfers"`
	Warnings   []trace.Warning `json:"warnings"`
}

type scalingJSON struct {
	Processors int     `json:"processors"`
	Makespan   float64 `json:"makespan"`
	LowerBound float64 `json:"lower_bound"`
	Optimal    bool    `json:"optimal"`
}

type placementJSON struct {
	Task       string  `json:"task"`
	Processors []int   `json:"processors"`
	Start      float64 `json:"start"`
	Finish     float64 `json:"finish"`
}

func newScalingJSON(s reportdata.Scheduled) scalingJSON {
	return scalingJSON{len(s.Platform.Processors), s.Makespan, s.LowerBound, s.Optimal}
}

func (s schedules) JSON() scheduleJSON {
	out := scheduleJSON{scalingJSON: newScalingJSON(s.Scheduled), Unit: optional(s.run.Unit), Algorithm: s.algorithm, Layers: s.layersJSON(), Transfers: s.transfersJSON(), Warnings: ListOf(s.warnings)}
	for _, row := range s.all {
		out.Scaling = append(out.Scaling, newScalingJSON(row))
	}
	for job, slot := range s.Slots {
		out.Placements = append(out.Placements, placementJSON{s.jobs[job].ID, slot.Processors, slot.Start, slot.Finish})
	}
	return out
}

func (s schedules) CSV() [][]string {
	if len(s.all) > 1 {
		rows := [][]string{{"processors", "makespan", "lower_bound", "optimal"}}
		for _, row := range s.all {
			rows = append(rows, []string{strconv.Itoa(len(row.Platform.Processors)), CSVNumber(row.Makespan), CSVNumber(row.LowerBound), strconv.FormatBool(row.Optimal)})
		}
		return rows
	}
	rows := [][]string{{"task", "processors", "start", "finish"}}
	for job, slot := range s.Slots {
		rows = append(rows, []string{CSVText(s.jobs[job].ID), strings.Trim(fmt.Sprint(slot.Processors), "[]"), CSVNumber(slot.Start), CSVNumber(slot.Finish)})
	}
	return rows
}
