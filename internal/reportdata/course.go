package reportdata

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Course is one replay of a run, with the cause of each wait.
type Course struct {
	*replay.Timetable
	Waits []diagnose.LaneWait
	// IsOfProgram is set if its tasks wait in calls, and its lanes are ranks, threads and streams.
	IsOfProgram bool
}

// CourseOf replays a run as it is.
func CourseOf(run *trace.Run, by taskgraph.By) Course {
	return newCourse(run, replay.ModelOf(run, run.Graph.Types(by)).Timetable(nil))
}

func newCourse(run *trace.Run, table *replay.Timetable) Course {
	return Course{Timetable: table, Waits: diagnose.WaitsOf(table, run.Pinned), IsOfProgram: run.Pinned}
}

// WaitingTime returns that of all lanes together.
func (c Course) WaitingTime() (time float64) {
	for _, wait := range c.Waits {
		time += wait.Duration()
	}
	return time
}

// BusyTimes returns what all lanes together spend in code, and in anything else but waiting.
func (c Course) BusyTimes() (code, fixed float64) {
	for _, piece := range c.All {
		if c.Types.Function(piece.Type).Kind == taskgraph.Code {
			code += piece.Duration
		} else {
			fixed += piece.Duration
		}
	}
	return code, fixed
}

// IdleTime is all gaps for one reason.
type IdleTime struct {
	IdleReason
	Count int
	Time  float64
}

// IdleReason says that the function Waiter waits for the function Cause, or for a delay after that. Either may be None.
type IdleReason struct {
	Waiter, Cause int32
	IsDelay       bool
}

// IdleTimes returns the longest, in that order.
func (c Course) IdleTimes() []IdleTime {
	var times []IdleTime
	indexOf := map[IdleReason]int{}
	add := func(reason IdleReason, time float64) {
		if time <= numeric.TimeTolerance*c.Makespan {
			return
		}
		if _, isKnown := indexOf[reason]; !isKnown {
			indexOf[reason] = len(times)
			times = append(times, IdleTime{IdleReason: reason})
		}
		times[indexOf[reason]].Count++
		times[indexOf[reason]].Time += time
	}
	for _, wait := range c.Waits {
		sent := max(wait.Start, wait.SentAt)
		add(IdleReason{Waiter: wait.Waiter, Cause: wait.Function}, sent-wait.Start)
		add(IdleReason{Waiter: wait.Waiter, Cause: wait.Function, IsDelay: true}, wait.End-sent)
	}
	slices.SortStableFunc(times, func(a, b IdleTime) int { return cmp.Compare(b.Time, a.Time) })
	return times[:min(len(times), MostRowsOfWaits)]
}
