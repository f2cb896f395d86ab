package reportdata

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// WorthMoreProcessors is the share by which a schedule must be longer than the shortest, for more to be worth having.
const WorthMoreProcessors = replay.WorthMoreCores

// Scheduled is a schedule with its platform, and the run that follows it.
type Scheduled struct {
	*sched.Schedule
	Platform sched.Platform
	Placed   *trace.Run
	// Baseline is the makespan of the run as it is on that platform, or nil if only a scheduler could put it there.
	Baseline *float64
}

// Enough takes schedules on more and more processors, and returns the first that comes near the shortest.
func Enough(all []Scheduled) Scheduled {
	shortest := slices.MinFunc(all, func(a, b Scheduled) int { return cmp.Compare(a.Makespan, b.Makespan) })
	return all[slices.IndexFunc(all, func(s Scheduled) bool { return isNear(s.Makespan, shortest.Makespan) })]
}

func isNear(makespan, shortest float64) bool { return makespan <= (1+WorthMoreProcessors)*shortest }

// GainsByMore reports whether a sizing, which may be nil, shows that more processors than this schedule has are worth having.
func (s Scheduled) GainsByMore(sizing *Sizing) bool {
	if sizing == nil || sizing.Processors <= len(s.Platform.Processors) {
		return false
	}
	return sizing.IsEnough && sizing.Makespan < s.Reached() || !isNear(s.Reached(), sizing.Makespan)
}

// Reached returns the shortest makespan that is known on this platform, so that a poor schedule is not blamed on too few processors.
func (s Scheduled) Reached() float64 {
	if s.Baseline == nil {
		return s.Makespan
	}
	return min(s.Makespan, *s.Baseline)
}

// Refutation returns a time in which the run really ended, if that lies below this schedule's lower bound.
// Then the input contradicts itself: its tasks cannot have had those times and cores.
func (s Scheduled) Refutation(run *trace.Run) (makespan float64, isRefuted bool) {
	if s.Baseline == nil {
		return 0, false
	}
	makespan = *s.Baseline
	if makespan == run.Graph.Makespan() {
		makespan += min(0, replay.UnexplainedTime(run))
	}
	return makespan, Gain(s.LowerBound, makespan) > NegligibleGain
}

// LeavesCoresUnused reports whether an algorithm gives one processor each to jobs that could use more.
func LeavesCoresUnused(algorithm string, jobs []taskgraph.Job) bool {
	isSequential := algorithm != "best" && slices.Contains(sched.Algorithms(sched.Sequential), algorithm)
	return isSequential && slices.ContainsFunc(jobs, isMoldable)
}

// BusyShare returns the share of all processor time in which a task runs.
func (s Scheduled) BusyShare() float64 {
	if s.Makespan <= 0 {
		return 0
	}
	available := s.Makespan * float64(len(s.Platform.Processors))
	share := 0.0
	for _, slot := range s.Slots {
		share += (slot.Finish - slot.Start) * float64(len(slot.Processors)) / available
	}
	return share
}

// LinkUse returns how many different files a master sends, and for how long its link is busy.
func (s Scheduled) LinkUse() (files int, busy float64) {
	isSent := map[int]bool{}
	for _, transfer := range s.Transfers {
		isSent[transfer.File] = true
		busy = busy + transfer.Finish - transfer.Start
	}
	return len(isSent), busy
}

// Used returns how many processors get a task.
func (s Scheduled) Used() int {
	isUsed := map[int]bool{}
	for _, slot := range s.Slots {
		if slot.Finish > slot.Start {
			for _, processor := range slot.Processors {
				isUsed[processor] = true
			}
		}
	}
	return len(isUsed)
}

// Gantt is what a chart of a schedule needs beyond the slots. Its lists are by job, where transfers follow the tasks.
type Gantt struct {
	Types      *taskgraph.Types
	TypeOf     []int
	IsCritical []bool
	// CodeByTime has the types of code, the one with most time first.
	CodeByTime []int
	// Waits has the platform's processors as its lanes, and after them the master.
	Waits []diagnose.LaneWait
}

// Gantt sweeps the run that follows the schedule.
func (s Scheduled) Gantt() Gantt {
	g := s.Placed.Graph
	types := g.Types(taskgraph.ByFunction)
	gantt := Gantt{Types: types, TypeOf: make([]int, g.Len()), IsCritical: make([]bool, g.Len()), CodeByTime: CodeByTime(types)}

	table := replay.InFixedOrder(s.Placed, types).Timetable(nil)
	for task := range g.Tasks() {
		gantt.IsCritical[g.Job(task)] = table.IsCritical[task]
		gantt.TypeOf[g.Job(task)] = diagnose.MainFunction(g, int32(task))
	}
	s.moveToSlots(table)
	gantt.Waits = diagnose.WaitsOf(table, false)
	return gantt
}

// moveToSlots puts each task on the processors that the schedule gave it. A graph knows only the first of those.
func (s Scheduled) moveToSlots(table *replay.Timetable) {
	master := len(s.Platform.Processors)
	table.Lanes = make([]string, master+1)
	table.FurtherLanes = map[taskgraph.Task][]int32{}
	for task := range s.Placed.Graph.Tasks() {
		table.Lane[task] = int32(master)
		job := s.Placed.Graph.Job(task)
		if job >= len(s.Slots) {
			continue
		}
		for i, processor := range s.Slots[job].Processors {
			if i == 0 {
				table.Lane[task] = int32(processor)
			} else {
				table.FurtherLanes[task] = append(table.FurtherLanes[task], int32(processor))
			}
		}
	}
}
