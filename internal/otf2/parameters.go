package otf2

import "slices"

// Parameter is something that pathtune's recorder knows of a call, and that the format has no record for.
// A ParameterValue event within the call gives it a value.
type Parameter uint8

// The parameters.
const (
	// ForeignParameter stands for any that another tracer has defined.
	ForeignParameter Parameter = iota
	// Matching says how freely a receive, a probe or a test could choose its message. Its value is a Freedom.
	Matching
	// CallPlace is equal for those calls of locks in a process that have the same return addresses.
	CallPlace
	// MergedLockCalls counts the like calls of a lock that followed, and have no events of their own.
	MergedLockCalls

	// Round is the number of the OpenMP loop, sections or single construct in which a thread asks for work. The next four
	// follow it, unless they are 0.
	Round
	// FollowsRound is the team's round before, if no barrier lies between the two.
	FollowsRound
	// Asked is a Deal.
	Asked
	// Chunks is how many the thread has got, in this ask and in those that the recorder has merged with it.
	Chunks
	// Offset is the distance of the first of them from the loop's beginning, or the number of a section.
	Offset

	// Displacement is where in its target's window the transfer that follows goes.
	Displacement
	// MergedAccesses is how many calls on the same variable or lock of a window the recorder has left out before this one.
	MergedAccesses
	// NoNeighbours marks a neighbourhood collective in which the rank exchanges nothing.
	NoNeighbours

	// The next seven follow the TaskSwitch that starts an OpenMP task. The values of the first three are a TaskID.

	// TaskFollows names a task that must complete first. It may also stand in a wait.
	TaskFollows
	// TaskCreatedWith names the TaskCreate record of a task that has none of its own, as in a taskloop.
	TaskCreatedWith
	// TaskCreatedAfter does so for merged tasks, which were created somewhat later than that record says.
	TaskCreatedAfter
	// TaskReadyFor follows that, with the ticks for which the task had really been ready.
	TaskReadyFor
	// TaskOrdinal is how many of the tasks of that record were created before it, unless that is 0.
	TaskOrdinal
	// TaskExcludes numbers a set of tasks that run one at a time.
	TaskExcludes
	TaskPriority
	// MergedTasks comes before a TaskComplete, and says how many of the program's tasks that stands for.
	MergedTasks
	// TaskScope has a Scope.
	TaskScope
	// TaskFulfilled names a detached task, in the call that fulfills its event.
	TaskFulfilled
	// TasksFitTeam comes before the TaskCreate of a taskloop that the runtime has cut by the size of the team.
	TasksFitTeam
	// TaskQueues has a team's Queues, before its first TaskCreate. It also shows that the tracer records dependences.
	TaskQueues

	// CallSite is Score-P's, and only read. It is equal for the launches from one place and their kernels.
	CallSite
)

const callSiteParameter = "callsite id"

// parameterNames identifies them in an archive, so their numbers may change.
var parameterNames = []string{
	Matching:        "pathtune::matching",
	CallPlace:       "pathtune::call_place",
	MergedLockCalls: "pathtune::merged_lock_calls",

	Round:        "pathtune::round",
	FollowsRound: "pathtune::follows_round",
	Asked:        "pathtune::asked",
	Chunks:       "pathtune::chunks",
	Offset:       "pathtune::offset",

	Displacement:   "pathtune::displacement",
	MergedAccesses: "pathtune::merged_accesses",
	NoNeighbours:   "pathtune::no_neighbours",

	TaskFollows:      "pathtune::task_follows",
	TaskCreatedWith:  "pathtune::task_created_with",
	TaskCreatedAfter: "pathtune::task_created_after",
	TaskReadyFor:     "pathtune::task_ready_for",
	TaskOrdinal:      "pathtune::task_ordinal",
	TaskExcludes:     "pathtune::task_excludes",
	TaskPriority:     "pathtune::task_priority",
	MergedTasks:      "pathtune::merged_tasks",
	TaskScope:        "pathtune::task_scope",
	TaskFulfilled:    "pathtune::task_fulfilled",
	TasksFitTeam:     "pathtune::task_fits_team",
	TaskQueues:       "pathtune::task_queues",
}

// Freedom is a set of bits. With none of them, it only says that a probe has found its message.
type Freedom uint64

// The bits.
const (
	AnySource Freedom = 1 << iota
	AnyTag
	// AfterOtherPoll is set for a poll that succeeded after one for another source or request had failed.
	AfterOtherPoll
)

// parameterNamed returns ForeignParameter for a name that it does not know.
func parameterNamed(name string) Parameter {
	return Parameter(max(slices.Index(parameterNames, name), 0))
}

// writtenID counts from 0, as libotf2's tools expect.
func (p Parameter) writtenID() uint32 { return uint32(p) - 1 }

// parameters defines all of them.
func (d definitionWriter) parameters() {
	const unsignedParameter = 2
	for _, name := range parameterNames[ForeignParameter+1:] {
		text := d.text(name)
		d.body.uint32(parameterNamed(name).writtenID(), text)
		d.body.bytes(unsignedParameter)
		d.define(defParameter)
	}
}
