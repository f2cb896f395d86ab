package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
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
