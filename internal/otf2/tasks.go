package otf2

// TaskID names an OpenMP task within its team, by the thread that has created it and that thread's count.
// A record of a task has it as its Serial.
type TaskID uint64

// NewTaskID takes the creating thread's number in the team. Generation 0 is that thread's own part of the team.
func NewTaskID(creator, generation uint32) TaskID { return TaskID(creator)<<32 | TaskID(generation) }

// IsImplicit reports whether it stands for a thread's own part of the team.
func (id TaskID) IsImplicit() bool { return id.generation() == 0 }

func (id TaskID) creator() uint32    { return uint32(id >> 32) }
func (id TaskID) generation() uint32 { return uint32(id) }

// Scope is the value of the parameter TaskScope. It says which tasks a wait is for.
type Scope uint64

// The scopes. They are also enum task_scope of the recorder's spool.h.
const (
	GroupBegins Scope = iota
	// An included task is part of its parent's code, as under "if (0)", but has children of its own.
	IncludedBegins
	IncludedEnds
	AwaitsChildren
	AwaitsGroup
	AwaitsDependences // those that the parameter TaskFollows names
)

// Queues is the value of the parameter TaskQueues. It says how a runtime keeps the tasks that are ready.
type Queues uint64

// The ways to keep them.
const (
	UnknownQueues Queues = iota
	SharedQueue          // one for the team, as in GCC's runtime
	QueueByThread        // from which other threads steal, as in LLVM's
)
