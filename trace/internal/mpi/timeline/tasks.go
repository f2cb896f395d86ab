package timeline

import "github.com/pathtune/pathtune/internal/otf2"

// TaskMark is something that a thread did which bears on OpenMP's tasks.
type TaskMark struct {
	Kind TaskMarkKind
	// Parameter is set for the kind TaskDetail.
	Parameter otf2.Parameter
	// Call is NoCall for that kind, and for the teams of a lone thread unless they end with tasks.
	Call uint32
	// Value is an otf2.TaskID, a team, or that of the parameter.
	Value uint64
}

// TaskMarkKind says what a thread did.
type TaskMarkKind uint8

// The kinds. One call may have several: it ends a task, and then begins the next or ends a wait.
const (
	TeamBegins TaskMarkKind = iota
	TeamEnds
	TaskCreated
	TaskBegins // or goes on, if it is untied and has run before
	TaskCompletes
	TaskSuspends
	TaskWaitEnds
	BarrierEnds
	EventFulfilled // by any thread, also one of no team
	TaskDetail
)
