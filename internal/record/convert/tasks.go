package convert

import (
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// OpenMP's tasks go into the archive in three steps. This file follows their records. dependences.go finds which tasks each
// one follows. tiny_tasks.go merges those that are tiny, and jobs.go writes what is left.

// task is one of OpenMP. A thread's own part of a team is one too, and so is a task that is part of its parent's code.
type task struct {
	team     *team
	function uint64 // an address in its code, or 0
	caller   uint32 // the context in which its outermost ancestor was created
	traits   spool.TaskTraits

	family   *family
	creation *creation // nil while heldBy has the record of that, or if there is none
	ordinal  uint64    // how many others of that creation were made before it
	heldBy   *thread
	follows  []*task
	mutexes  []*mutexSet

	createdAt, endedAt int64
	// readyFor is how long it could have begun before it did.
	readyFor int64
	// level is the length of the longest chain of dependences up to its end.
	level int64
	job   *job // from when it is known whether it is merged

	children *children // nil until it has any
}

// family is some children of one task that the same wait is for.
type family struct{ _ byte }

// children is what a parent knows of the tasks that it has created.
type children struct {
	family   *family
	accesses accesses
}

func (t *task) offspring() *children {
	if t.children == nil {
		t.children = &children{family: &family{}}
	}
	return t.children
}

// runningTask is one that a thread is in.
type runningTask struct {
	*task
	name       uint64 // the recorder's
	isExplicit bool
	began      int64
	// The depths of the thread's stack before the task, without and with the call that it runs in. They are 0 until it is written.
	stackDepth, callDepth int
	// awaited has the tasks that its wait with dependences is for.
	awaited []*task
}

// processTasks is what the threads of a process share.
type processTasks struct {
	byName    map[uint64]*task
	byEvent   map[uint64]*job // that is not fulfilled yet
	count     uint32          // of the ids that were given out
	mutexSets uint64
	blocks    []*job // the latest
	hasMerged bool
}

// threadTasks is what a thread knows of its latest records about tasks.
type threadTasks struct {
	// latest is the time of the last one. While isHolding, the samples since are in held.
	latest    int64
	isHolding bool
	held      []heldRecord
	// depending is the task that dependences are meant for, or nil if they are those of a wait.
	depending *task
	// lastCall is the latest in which the thread created a task.
	lastCall callSite

	trial trial
	batch batch
}

// callSite is a call of the runtime, and the context that it is made from.
type callSite struct {
	region, caller uint32
	isKnown        bool
}

// runningTasks returns those of the innermost team, of which there must be one. The first is the thread's own part of it.
func (t *thread) runningTasks() *[]runningTask {
	in := t.innermostMembership()
	if in.tasks == nil {
		in.tasks = []runningTask{{task: &task{team: in.team}}}
	}
	return &in.tasks
}

func (t *thread) currentTask() *runningTask {
	running := *t.runningTasks()
	return &running[len(running)-1]
}

// handleTask takes a record of one of the kinds for tasks.
func (t *thread) handleTask() {
	if len(t.memberships) == 0 {
		return
	}
	values := t.record.Values
	switch t.record.Kind {
	case spool.TaskMade:
		t.handleMade(values[0], spool.TaskTraits(values[1]), values[2], values[3:])
	case spool.TaskDepend:
		t.handleDependences(values)
		return
	case spool.TaskRun:
		t.handleRun(values[0]&^spool.AfterRuntime, values[0]&spool.AfterRuntime != 0)
	case spool.TaskComplete, spool.TaskSuspend:
		t.handleStop(t.record.Kind == spool.TaskComplete, t.record.Optional(0))
	case spool.TaskScope:
		t.settleTasks()
		t.handleScope(otf2.Scope(values[0]))
	case spool.TaskAwait:
		t.settleTasks()
		t.enterCall(t.record.Time, values[1], values[2:])
		t.handleScope(otf2.Scope(values[0]))
	}
	t.tasks.latest = t.record.Time
	t.tasks.isHolding = true
}

func (t *thread) handleMade(name uint64, traits spool.TaskTraits, function uint64, place []uint64) {
	parent := t.currentTask()
	made := &task{team: parent.team, function: function, traits: traits, family: parent.offspring().family, createdAt: t.record.Time}
	if function == 0 {
		made.function = t.functionByCreator(place[0], parent.task)
	}
	if t.process.tasks.byName == nil {
		t.process.tasks.byName = map[uint64]*task{}
	}
	t.process.tasks.byName[name] = made
	t.tasks.depending = made

	record := heldRecord{time: t.record.Time, made: made}
	record.setPlace(place)
	if t.isStillTiny(record.time) {
		made.heldBy = t
		t.tasks.held = append(t.tasks.held, record)
		return
	}
	t.endTrial()
	t.addCreation(record)
}

// functionByCreator names a task by the code that creates it. Where a runtime splits a loop, that is its parent's.
func (t *thread) functionByCreator(returnAddress uint64, parent *task) uint64 {
	if returnAddress == 0 || t.process.symbolizer.codeAt(returnAddress-1, t.record.Time).isRuntime() {
		return parent.function
	}
	return returnAddress - 1
}

func (t *thread) handleRun(name uint64, isAfterRuntime bool) {
	running := t.process.tasks.byName[name]
	switch {
	case running == nil:
		running = &task{team: t.currentTask().team, caller: t.callerAt(nil)}
	case running.heldBy != nil:
		running.heldBy.endTrial()
	}
	if running.traits&spool.ManyTasks != 0 {
		copied := *running
		running = &copied
	}

	ready := running.createdAt
	for _, earlier := range running.follows {
		ready = max(ready, earlier.endedAt)
	}
	running.readyFor = max(0, t.record.Time-ready)

	t.endTrial()
	stack := t.runningTasks()
	*stack = append(*stack, runningTask{task: running, name: name, isExplicit: true, began: t.record.Time})
	t.tasks.trial = trial{isUnderWay: true, since: t.tasks.latest, isAfterRuntime: isAfterRuntime && t.tasks.isHolding}
}

// handleStop takes the number of descendants that count as the task's own code.
func (t *thread) handleStop(isComplete bool, descendants uint64) {
	stopped := t.currentTask()
	if !stopped.isExplicit {
		return
	}
	stopped.stopAt(t.record.Time, stopped.began)
	if isComplete && t.mayMerge() {
		t.mergeTrial(descendants)
	} else {
		t.settleTasks()
		t.writeStop(stopped, isComplete, descendants)
	}

	if isComplete {
		stopped.release()
		if stopped.traits&spool.ManyTasks == 0 {
			delete(t.process.tasks.byName, stopped.name)
		}
	}
	t.leaveTask()
}

func (t *thread) leaveTask() {
	stack := t.runningTasks()
	*stack = (*stack)[:len(*stack)-1]
}

// stopAt takes the end and the start of a task, or of a part of it.
func (t *task) stopAt(end, began int64) {
	for _, earlier := range t.follows {
		t.level = max(t.level, earlier.level)
	}
	t.level += end - began
	t.endedAt = end
}

// release lets go of the tasks that a completed one refers to, so that they do not all stay in memory.
func (t *task) release() {
	for _, set := range t.mutexes {
		set.lastHolder = t
	}
	t.follows = nil
	t.children = nil
}

func (t *thread) handleScope(scope otf2.Scope) {
	current := t.currentTask()
	stack := t.runningTasks()
	switch {
	case scope == otf2.IncludedBegins:
		included := &task{team: current.team, function: current.function, caller: current.caller, job: current.job}
		*stack = append(*stack, runningTask{task: included})
	case scope == otf2.IncludedEnds && !current.isExplicit && len(*stack) > 1:
		t.leaveTask()
	case scope == otf2.AwaitsChildren:
		current.children = nil
	default:
		current.offspring().family = &family{}
	}
	t.tasks.depending = nil
	t.writeParameter(t.record.Time, otf2.TaskScope, uint64(scope))
}

// handleDetach comes once the running task has been written.
func (t *thread) handleDetach(event uint64) {
	if len(t.memberships) == 0 {
		return
	}
	if t.process.tasks.byEvent == nil {
		t.process.tasks.byEvent = map[uint64]*job{}
	}
	t.process.tasks.byEvent[event] = t.currentTask().job
}

// handleFulfill passes over an event whose task has not begun, and which so holds up nothing.
func (t *thread) handleFulfill(event, call uint64, place []uint64) {
	detached := t.process.tasks.byEvent[event]
	if detached == nil {
		return
	}
	delete(t.process.tasks.byEvent, event)
	t.enterCall(t.record.Time, call, place)
	t.writeParameter(t.record.Time, otf2.TaskFulfilled, uint64(detached.id))
	t.leaveCall(t.record.Time)
}

// passBarrier forgets the children of the thread's own part of a team, which will all have ended.
func (t *thread) passBarrier() {
	if in := t.innermostMembership(); in != nil && len(in.tasks) == 1 {
		t.currentTask().children = nil
	}
}

// newTaskID names a task, or a block of them.
func (t *thread) newTaskID(in *team) otf2.TaskID {
	t.process.tasks.count++
	return otf2.NewTaskID(t.numberIn(in), t.process.tasks.count)
}

func (t *thread) numberIn(in *team) uint32 {
	return uint32(max(0, slices.Index(t.rank.comms[in.comm].Groups[0], t.life.location.id)))
}
