package spool

// The kinds for OpenMP's tasks.
const (
	TaskMade Kind = iota + 48
	TaskDepend
	TaskRun
	TaskComplete
	TaskSuspend
	TaskScope
	TaskAwait
	TaskDetach
	TaskFulfill
)

// IsOfTasks reports whether it is one of those, but for the last two, which are about events.
func (k Kind) IsOfTasks() bool { return k >= TaskMade && k <= TaskAwait }

// TaskTraits is the second value of TaskMade, as at enum task_traits of pmpi/spool.h.
type TaskTraits uint64

// The bits, and where the numbers above them begin.
const (
	ManyTasks TaskTraits = 1 << iota
	SharedQueue
	FitsTeam

	PriorityShift = 8
	CallShift     = 40
)

// Priority is 0 unless the runtime heeds one.
func (t TaskTraits) Priority() uint32 { return uint32(t >> PriorityShift) }

// Call returns the number of the call that has made the task.
func (t TaskTraits) Call() uint64 { return uint64(t >> CallShift) }

// AfterRuntime is set in the value of TaskRun if the thread has been in the runtime since its record before.
const AfterRuntime = 1 << 63

// Access is what a task does to an address. Writing to AllMemory is writing to every one.
type Access uint8

// These are enum access of pmpi/spool.h.
const (
	Reads Access = iota
	Writes
	WritesInAnyOrder // mutexinoutset
	WritesTogether   // inoutset

	AccessBits = 2
	AllMemory  = 0
)

// SplitDependence takes a value of TaskDepend.
func SplitDependence(word uint64) (address uint64, access Access) {
	return word >> AccessBits, Access(word % (1 << AccessBits))
}
