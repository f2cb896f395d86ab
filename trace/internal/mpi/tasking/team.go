package tasking

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// team is what one OpenMP team did, in all its parallel regions.
type team struct {
	id      uint32
	queues  otf2.Queues
	threads []int32
	// own has each thread's own part of the team.
	own  map[int32]*task
	byID map[otf2.TaskID]*task

	turns    []*turn
	barriers []*barrier
	// ends has those of the tasks since the latest barrier.
	ends []timeline.Point

	created, begun int
	// merged counts the tasks of the program that make up the blocks.
	merged, blocks int
	// fittedLoops counts the taskloops that the runtime has cut by the size of the team.
	fittedLoops int
	// ticks is the time in tasks.
	ticks int64
	// isBroken is set if the records contradict each other, or lack something.
	isBroken bool
}

// task is one of OpenMP, or a thread's own part of a team.
type task struct {
	// number is 0 until it begins. Numbers count within a rank.
	number int32
	origin *creation
	// isLate is set if it was really created later than that, since creations were merged.
	isLate   bool
	readyFor int64  // the ticks before such a task began
	ordinal  uint64 // among the tasks of its creation, as far as that is known
	// place is in the order of creation, among all tasks of its team. It counts from 1.
	place          int32
	hasDependences bool
	hasChildren    bool
	priority       int32
	mutexes        []uint64

	// first is the turn at which it began, and host that at which the task which it interrupted had stopped.
	first, host *turn
	// stopped is the turn at which it last gave up its thread, or nil while it runs.
	stopped    *turn
	isComplete bool
	// fulfilled is nil unless it is detached, and its event has come.
	fulfilled *timeline.Point
	// suspended is what an untied task takes along to its next part.
	suspended *scope
}

// creation is a call that creates one task or more.
type creation struct {
	call     timeline.Point
	parent   *task
	sequence int32
	tasks    int
	// siblings is what the parent's next taskwait is for, and group the innermost taskgroup, or nil.
	siblings, group *awaited
}

// awaited has the ends of some tasks, as far as they have come.
type awaited struct {
	ends []timeline.Point
}

// add takes nil too.
func (a *awaited) add(end timeline.Point) {
	if a != nil {
		a.ends = append(a.ends, end)
	}
}

// turn is a call at which a thread may turn from one task to another.
type turn struct {
	call timeline.Point
	// The task before the call, and why it stops
	from  *task
	pause queueing.Pause
	// The task after the call, and the calls that it waits for
	to     *task
	causes []timeline.Point
	// isIdle is set at a barrier that no task came before, where nothing is dealt.
	isIdle bool
}

// follow passes over a task that is unknown, or has not completed.
func (t *turn) follow(earlier *task) {
	if earlier == nil || !earlier.isComplete {
		return
	}
	t.causes = append(t.causes, earlier.stopped.call)
	if earlier.fulfilled != nil {
		t.causes = append(t.causes, *earlier.fulfilled)
	}
}

func (t *turn) beginsTask() bool { return t.to.first == t }

// barrier is one that some of a team's threads have met at.
type barrier struct {
	firstExit int64
	turns     []*turn
	ends      []timeline.Point
	// isLeftLate is set if a member stayed in it to run tasks that came after it.
	isLeftLate bool
}
