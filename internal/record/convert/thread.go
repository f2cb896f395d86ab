package convert

import (
	"math"
	"syscall"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// thread turns the records of one file into events. The file may hold the lives of several threads, one after another.
type thread struct {
	rank    *rank
	process *process
	stream  *spool.Stream
	record  spool.Record // the one being handled, or else the next

	life       *life // nil between two
	endedLives uint64
	usage      accounting.Time // of all its lives

	stack       []frame
	memberships []membership
	isIdle      bool // in the OpenMP runtime, outside any team
	burst       burst
	locks       threadLocks
	tasks       threadTasks

	paths        map[uint64]*knownPath // by number, for all its lives
	scratchPath  []step
	scratchWords []uint64

	// What a record says about the one that follows it
	nextIsPersistent bool
	nextComm         *comm
}

// withPrevious stands for the time of the location's previous event.
const withPrevious = 0

// write takes a time on the process's clock, or withPrevious. The times of a location never decrease.
func (t *thread) write(time int64, event otf2.Event) {
	location := t.life.location
	if time != withPrevious {
		location.now = uint64(max(int64(location.now), t.rank.clock.at(time)))
	}
	event.Time = location.now
	if location.out != nil {
		location.out.Write(event)
	}
}

// advance reads the next record, and reports whether there is one.
func (t *thread) advance() bool { return t.stream.Next(&t.record) }

func (t *thread) isFirstOfProcess() bool { return t == t.process.threads[0] }

// handle writes the events of the current record. pmpi/spool.h lists the values of each kind.
func (t *thread) handle() {
	time := t.record.Time
	values := t.record.Values
	if t.mustSettleTasks() {
		t.settleTasks()
	}
	if t.record.Kind == spool.Path {
		t.definePath(values[0], values[1:])
		return
	}
	if t.record.Kind == spool.Blocked {
		t.handleBlocked(int64(values[0]))
		return
	}

	t.catchUp(time)
	if t.life == nil || t.record.Kind == spool.Begin {
		t.beginThread()
	}
	if t.stream.IsVersion1() && t.life.location.now == 0 {
		t.writeUnsampledStart()
		t.rank.lacksWildcards = true
	}

	switch t.record.Kind {
	// Calls and time
	case spool.EnterCall:
		t.enterCall(time, values[0], values[1:])
	case spool.LeaveCall:
		t.writeAwaited()
		t.leaveCall(time)
	case spool.QuietCalls:
		t.handleQuietCalls()
	case spool.EnterFunction:
		t.enterHookedFunction(values[0])
	case spool.LeaveFunction:
		t.leaveHookedFunction(values[0])
	case spool.Sample, spool.FaultSample:
		t.writeSample(t.record, time)
	case spool.Flush:
		until := max(0, t.rank.clock.at(int64(values[0])))
		t.write(time, otf2.Event{Kind: otf2.BufferFlush, Until: uint64(until)})
	case spool.Usage:
		t.addUsage(accounting.Time{Wall: values[0], CPU: values[1], Code: values[2], Queued: values[3], Blocked: values[4]})

	// Threads, locks and child processes
	case spool.Begin: // It was handled above.
	case spool.Create:
		t.handleCreate(values[0], values[1])
	case spool.Wait:
		t.handleWait(values[0])
	case spool.Exit:
		t.handleExit(t.record.Optional(0) != 0)
	case spool.Woken, spool.Wake:
		t.handleFutex(values[0])
	case spool.Acquire, spool.Release, spool.Raise, spool.Lower, spool.Signal, spool.Awaited:
		t.handleLockRecord(t.record)
	case spool.BriefCall:
		t.handleBriefCall()
	case spool.Spawn:
		t.handleSpawn(values[0])
	case spool.Reap:
		t.handleReap(values[0], syscall.WaitStatus(values[1]))

	case spool.Ask:
		t.handleAsk()
	case spool.Fork, spool.Join, spool.TeamBegin, spool.TeamEnd, spool.TeamDone, spool.TaskBegin, spool.TaskEnd:
		t.handleOpenMP()
	case spool.TaskMade, spool.TaskDepend, spool.TaskRun, spool.TaskComplete, spool.TaskSuspend, spool.TaskScope, spool.TaskAwait:
		t.handleTask()
	case spool.TaskDetach:
		t.handleDetach(values[0])
	case spool.TaskFulfill:
		t.handleFulfill(values[0], values[1], values[2:])
	default:
		t.handleMPI()
	}
}

func (t *thread) addUsage(more accounting.Time) {
	t.life.location.usage.Add(more)
	t.usage.Add(more)
}

// close ends a life that has no last record, at its last sample.
func (t *thread) close() {
	t.settleTasks()
	t.catchUp(math.MaxInt64)
	if t.life != nil {
		t.addUsage(t.stream.Usage)
		successor := t.process.spooled.Successor
		if t.isFirstOfProcess() && successor != nil {
			t.handOver(t.rank.processOf(successor))
		} else {
			t.endLife(withPrevious)
		}
	}

	if t.stream.Fault != 0 {
		t.rank.errno = t.stream.Fault
		t.rank.losses[accounting.StoppedThreads]++
	}
	t.countMissingSamples()
	t.stream.Close()
}
