package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
)

// The size of a Gantt chart in text, in characters.
const (
	ganttNameWidth = 8
	ganttWidth     = 80
	maxGanttRows   = 32
)

// textGantt draws a row for each processor, on which idle time is dots:
//
//	p0 |a======|b====··········
//	p1 ········|c========|d====
func (s schedules) textGantt() document.Drawing {
	processors := s.chosen.Platform.Processors
	rows := make([][]rune, min(len(processors), maxGanttRows))
	for i := range rows {
		rows[i] = slices.Repeat([]rune{'·'}, ganttWidth)
	}

	columnAt := func(time float64) int { return int(math.Round(ganttWidth * time / s.chosen.Makespan)) }
	for job, slot := range s.chosen.Slots {
		first := columnAt(slot.Start)
		bar := taskBar(s.jobs[job].ID, columnAt(slot.Finish)-first)
		for _, processor := range slot.Processors {
			if processor < len(rows) {
				copy(rows[processor][first:], bar)
			}
		}
	}

	var drawn strings.Builder
	for i, row := range rows {
		fmt.Fprintf(&drawn, "%*.*s %s\n", ganttNameWidth, ganttNameWidth, printable.Text(processors[i].Name), string(row))
	}
	fmt.Fprintf(&drawn, "%*s 0%*s\n", ganttNameWidth, "", ganttWidth-1, s.time(s.chosen.Makespan))
	if hidden := len(processors) - len(rows); hidden > 0 {
		fmt.Fprintf(&drawn, "and %s\n", units.Count(hidden, "more processor"))
	}
	return document.Drawing(drawn.String())
}

// taskBar has the task's id if that fits, and else just a mark at its start.
func taskBar(id string, width int) []rune {
	bar := slices.Repeat([]rune{'='}, width)
	label := []rune("|" + printable.Text(id))
	if len(label) <= width {
		copy(bar, label)
	} else if width > 1 {
		bar[0] = '|'
	}
	return bar
}

var transferKey = document.Key{Name: "Transfer", Colour: document.MPI}

// transferType is the Type of a span in which the master sends a file. No type of a graph has that number.
const transferType = -1

// timeline is the Gantt chart of a page, with a lane for the master if it sends files.
func (s schedules) timeline() document.Block {
	gantt := s.chosen.Gantt()
	colours := newPalette(gantt.CodeByTime, gantt.Types.Name)

	panel := document.Panel{
		Title:    "Makespan",
		Makespan: s.chosen.Makespan,
		Spans:    slices.Values(s.spans(gantt)),
		Task:     s.jobName,
	}
	for _, processor := range s.chosen.Platform.Processors {
		panel.Lanes = append(panel.Lanes, processor.Name)
	}
	if s.chosen.Transfers != nil {
		panel.Lanes = append(panel.Lanes, sched.Master)
	}
	panel.Type = func(k int) document.Key {
		switch {
		case k == transferType:
			return transferKey
		case gantt.Types.Function(k).Kind == taskgraph.Code:
			return colours.keyOf(gantt.Types.Name(k), taskgraph.Code)
		}
		return colours.keyOf(gantt.Types.Name(k), taskgraph.Overhead) // the colour of MPI is taken by the transfers
	}

	return document.Timeline{
		Unit:       s.run.Unit,
		Panels:     []document.Panel{panel},
		Keys:       colours.legend(s.noun(), transferKey, overheadKey),
		Gap:        "Idle",
		NamesTasks: true,
	}
}

// spans numbers the transfers as further jobs, after the tasks, as the run that follows the schedule does.
func (s schedules) spans(gantt reportdata.Gantt) []document.Span {
	var spans []document.Span
	for job, slot := range s.chosen.Slots {
		if slot.Finish <= slot.Start {
			continue
		}
		for i, processor := range slot.Processors {
			spans = append(spans, document.Span{
				Lane:       processor,
				Type:       gantt.TypeOf[job],
				Task:       job,
				Start:      slot.Start,
				Duration:   slot.Finish - slot.Start,
				IsCritical: gantt.IsCritical[job] && i == 0, // the path is drawn under one lane only
			})
		}
	}

	masterLane := processorsOf(s.chosen)
	for i, sent := range s.chosen.Transfers {
		job := len(s.chosen.Slots) + i
		spans = append(spans, document.Span{
			Lane:       masterLane,
			Type:       transferType,
			Task:       job,
			Start:      sent.Start,
			Duration:   sent.Finish - sent.Start,
			IsCritical: job < len(gantt.IsCritical) && gantt.IsCritical[job],
		})
	}
	return spans
}

func (s schedules) jobName(job int) string {
	if job < len(s.jobs) {
		return s.jobs[job].ID
	}
	sent := s.chosen.Transfers[job-len(s.jobs)]
	return s.files[sent.File].Name + " → " + s.chosen.Platform.Processors[sent.Processor].Name
}
