package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
)

// ganttCharts has one for each number of processors, in the same colours.
func (s schedules) ganttCharts() document.Block {
	gantt := s.chosen.Gantt()
	colours := newPalette(gantt.CodeByTime, func(k int) string { return s.name(gantt.Types.Name(k)) })
	if len(s.all) == 1 {
		return s.ganttChart(s.chosen, colours)
	}

	charts := document.Timelines{Label: "Processors"}
	for i, schedule := range s.all {
		charts.Names = append(charts.Names, strconv.Itoa(processorsOf(schedule)))
		charts.All = append(charts.All, s.ganttChart(schedule, colours))
		if schedule.Schedule == s.chosen.Schedule {
			charts.First = i
		}
	}
	return charts
}

var transferKey = document.Key{Name: "Transfer", Colour: document.MPI}

// transferType is the Type of a span in which the master sends a file. No type of a graph has that number.
const transferType = -1

// mostRowsWithUnused is up to how many processors those without a task are drawn too. It is a judgement.
const mostRowsWithUnused = 32

// ganttChart has a lane for the master if that sends files.
func (s schedules) ganttChart(schedule reportdata.Scheduled, colours palette) document.Timeline {
	gantt := schedule.Gantt()
	spans := spansOf(schedule, gantt)
	lanes, rowOf := rowsOfGantt(schedule, spans)
	for i := range spans {
		spans[i].Lane = rowOf[spans[i].Lane]
	}

	nameOf := func(k int) string { return s.name(gantt.Types.Name(k)) }
	inText := s.names.InText()
	panel := document.Panel{
		Title:    "On " + units.Count(processorsOf(schedule), "processor"),
		Makespan: schedule.Makespan,
		Lanes:    lanes,
		Spans:    slices.Values(spans),
		Task:     func(job int) string { return inText.Replace(s.jobName(schedule, job)) },
		Waits:    waitsOnRows(gantt.Waits, rowOf),
		Function: nameOf,
	}
	panel.Type = func(k int) document.Key {
		switch {
		case k == transferType:
			return transferKey
		case gantt.Types.Function(k).Kind == taskgraph.Code:
			return colours.keyOf(nameOf(k), taskgraph.Code)
		}
		return colours.keyOf(nameOf(k), taskgraph.Overhead) // the colour of MPI is taken by the transfers
	}

	timeline := document.Timeline{
		Unit:       s.run.Unit,
		Panels:     []document.Panel{panel},
		Keys:       colours.legend(s.noun(), transferKey, overheadKey),
		Gap:        "Idle",
		NamesTasks: true,
	}
	if unused := processorsOf(schedule) - schedule.Used(); unused > 0 && processorsOf(schedule) > mostRowsWithUnused {
		timeline.Note = fmt.Sprintf("Left out: %s without a task.", units.Count(unused, "processor"))
	}
	return timeline
}

// rowsOfGantt returns the names of the lanes that are drawn, and the row of each processor and of the master.
func rowsOfGantt(schedule reportdata.Scheduled, spans []document.Span) (names []string, rowOf []int) {
	master := processorsOf(schedule)
	isUsed := make([]bool, master+1)
	for _, span := range spans {
		isUsed[span.Lane] = true
	}

	for lane, processor := range schedule.Platform.Processors {
		rowOf = append(rowOf, len(names))
		if isUsed[lane] || master <= mostRowsWithUnused {
			names = append(names, processor.Name)
		}
	}
	rowOf = append(rowOf, len(names))
	if schedule.Transfers != nil {
		names = append(names, sched.Master)
	}
	return names, rowOf
}

// spansOf numbers the transfers as further jobs, after the tasks, as the run that follows the schedule does.
func spansOf(schedule reportdata.Scheduled, gantt reportdata.Gantt) []document.Span {
	var spans []document.Span
	for job, slot := range schedule.Slots {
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

	for i, sent := range schedule.Transfers {
		job := len(schedule.Slots) + i
		spans = append(spans, document.Span{
			Lane:       processorsOf(schedule),
			Type:       transferType,
			Task:       job,
			Start:      sent.Start,
			Duration:   sent.Finish - sent.Start,
			IsCritical: job < len(gantt.IsCritical) && gantt.IsCritical[job],
		})
	}
	return spans
}

func (s schedules) jobName(schedule reportdata.Scheduled, job int) string {
	if job < len(s.jobs) {
		return s.jobs[job].ID
	}
	sent := schedule.Transfers[job-len(s.jobs)]
	return s.files[sent.File].Name + " → " + schedule.Platform.Processors[sent.Processor].Name
}
