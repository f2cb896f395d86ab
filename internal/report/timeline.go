package report

import (
	"cmp"
	"iter"
	"slices"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/taskgraph"
)

// Beyond either of these the eye loses the critical path, so it gets lanes of its own. Both are judgements.
const (
	maxLanesToFollow = 16
	maxTasksToFollow = 5000
)

// titledCourse is what one panel of a timeline shows.
type titledCourse struct {
	title string
	reportdata.Course
}

// timelineMaker draws courses of one program or workflow, with the same colours and names in all.
type timelineMaker struct {
	wording
	colours palette
	// nameOf takes the full name of a type or a function.
	nameOf   func(string) string
	overhead document.Key
}

// timeline needs at least one course.
func (m timelineMaker) timeline(courses ...titledCourse) document.Timeline {
	first := courses[0]
	g := first.Types.Graph()
	panels := mapped(courses, m.panel)
	if len(first.Lanes) > maxLanesToFollow || g.Len() > maxTasksToFollow {
		panels = append([]document.Panel{document.CriticalPaths(panels...)}, panels...)
	}

	timeline := document.Timeline{
		Unit:         m.run.Unit,
		Panels:       panels,
		Keys:         m.colours.legend(m.noun(), m.communicationKey(), m.overhead),
		Gap:          "Idle",
		WaitsInCalls: first.IsOfProgram,
	}
	if first.IsOfProgram {
		timeline.Gap = waitingKey.Name
		timeline.NoteOnSpans = "Between two calls that may wait, each function's time is drawn in one piece."
	}
	if !slices.Equal(first.Lanes, g.Processors()) {
		timeline.Note = "Each task is drawn on the first rows that are free when it starts, so a row is no particular core."
	}
	return timeline
}

func (m timelineMaker) panel(course titledCourse) document.Panel {
	types := course.Types
	keys := make([]document.Key, types.Len())
	for k := range keys {
		keys[k] = m.colours.keyOf(m.nameOf(types.Name(k)), types.Function(k).Kind)
	}
	lanes, rowOf := lanesByRank(course.Course)

	spans := func(yield func(document.Span) bool) {
		for lane, piece := range course.All {
			isFirstLane := lane == int(course.Lane[piece.Task]) // the path is drawn under one lane only
			span := document.Span{
				Lane:       rowOf[lane],
				Type:       piece.Type,
				Task:       int(piece.Task),
				Start:      piece.Start,
				Duration:   piece.Duration,
				IsCritical: course.IsCritical[piece.Task] && isFirstLane,
			}
			if !yield(span) {
				return
			}
		}
	}
	taskName := m.briefly(types.Graph().ID)
	return document.Panel{
		Title:    course.title,
		Makespan: course.Makespan,
		Lanes:    lanes,
		Spans:    spans,
		Type:     func(k int) document.Key { return keys[k] },
		Task:     func(task int) string { return taskName(taskgraph.Task(task)) },
		Waits:    waitsOnRows(course.Waits, rowOf),
		Function: func(index int) string { return m.nameOf(types.Graph().Calls().Functions[index].Name) },
	}
}

// lanesByRank puts each rank's threads and streams below it. It returns the names in that order, and where each lane has gone.
func lanesByRank(course reportdata.Course) (names []string, rowOf []int) {
	arrays := graph.Of(course.Types.Graph())
	rankOf := func(lane int) int {
		if course.IsOfProgram && lane < len(arrays.Processors) {
			return arrays.RankOf(lane)
		}
		return lane
	}

	lanes := numbersBelow(len(course.Lanes))
	slices.SortStableFunc(lanes, func(a, b int) int { return cmp.Compare(rankOf(a), rankOf(b)) })
	rowOf = make([]int, len(lanes))
	for row, lane := range lanes {
		names = append(names, course.Lanes[lane])
		rowOf[lane] = row
	}
	return names, rowOf
}

func numbersBelow(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func waitsOnRows(waits []diagnose.LaneWait, rowOf []int) iter.Seq[document.Wait] {
	row := func(lane int32) int {
		if lane == taskgraph.None {
			return document.None
		}
		return rowOf[lane]
	}
	return func(yield func(document.Wait) bool) {
		for _, wait := range waits {
			drawn := document.Wait{
				Lane:     row(wait.Lane),
				Start:    wait.Start,
				Duration: wait.Duration(),
				Reason:   document.Reason{Waiter: int(wait.Waiter), Cause: int(wait.Function), Origin: row(wait.Origin)},
				Sender:   row(wait.SenderLane),
				SentAt:   wait.SentAt,
			}
			if !yield(drawn) {
				return
			}
		}
	}
}
