package convert

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// job is a task of the archive: one of the program's, or a block of tiny ones.
type job struct {
	id     otf2.TaskID
	family *family
	isTiny bool // it is written with its batch
	// isMerged is set once it is written as a block of several.
	isMerged    bool
	descendants uint64 // that count as its code
	follows     []*job
	level       int64 // the highest of its tasks
	end         int64 // as written, or math.MaxInt64 until then
}

// creation is a TaskCreate record of the archive, which stands for all those of a batch.
type creation struct {
	id     otf2.TaskID
	team   *team
	time   int64
	first  *task // which gets the id
	tasks  uint64
	traits spool.TaskTraits
}

func (t *thread) newJob(first *task) *job {
	started := &job{family: first.family, end: math.MaxInt64}
	if first.creation != nil && first.creation.first == first {
		started.id = first.creation.id
	} else {
		started.id = t.newTaskID(first.team)
	}
	return started
}

// recentlyFollowed is how far back a job's list is searched for one that it has already. A double does no harm.
const recentlyFollowed = 16

// follow takes nil for a task that has not run, as a cancelled one.
func (j *job) follow(earlier *job) {
	if earlier != nil && earlier != j && !slices.Contains(j.follows[max(0, len(j.follows)-recentlyFollowed):], earlier) {
		j.follows = append(j.follows, earlier)
	}
}

func (t *thread) writeParameter(time int64, parameter otf2.Parameter, value uint64) {
	t.write(time, otf2.Event{Kind: otf2.ParameterValue, Parameter: parameter, Serial: value})
}

func (t *thread) writeTaskEvent(time int64, kind otf2.Kind, in *team, id otf2.TaskID) {
	t.write(time, otf2.Event{Kind: kind, Comm: in.comm, Serial: uint64(id)})
}

// writeFollowed names the jobs that must end before the thread goes on at a time. A block may overlap what follows one of its
// tasks, and then those that the block follows stand in for it.
func (t *thread) writeFollowed(time int64, followed []*job) {
	for _, earlier := range followed {
		if earlier.end <= time {
			t.writeParameter(time, otf2.TaskFollows, uint64(earlier.id))
			continue
		}
		for _, before := range earlier.follows {
			t.writeParameter(time, otf2.TaskFollows, uint64(before.id))
		}
	}
}

// writeAwaited ends a wait with dependences.
func (t *thread) writeAwaited() {
	if in := t.innermostMembership(); in == nil || in.tasks == nil {
		return
	}
	waiting := t.currentTask()
	var wait job
	for _, earlier := range waiting.awaited {
		wait.follow(earlier.job)
	}
	waiting.awaited = nil
	t.writeFollowed(t.record.Time, wait.follows)
}

// enterRuntime sees to it that the thread is in a call, within which it can turn to another task.
func (t *thread) enterRuntime(time int64) {
	call := t.tasks.lastCall
	switch {
	case t.isInCall():
	case call.isKnown:
		t.enter(time, frame{kind: callFrame, region: call.region}, call.caller)
	default:
		t.enterRegion(time, openMPRegion, t.callerAt(nil))
	}
}

// writeStart turns the thread to a job, whose first task tells where it comes from.
func (t *thread) writeStart(time int64, started *job, first *task, isExact bool) {
	t.writeTaskEvent(time, otf2.TaskSwitch, first.team, started.id)
	switch made := first.creation; {
	case made == nil:
	case !isExact || made.time < first.createdAt:
		t.writeParameter(time, otf2.TaskCreatedAfter, uint64(made.id))
		t.writeParameter(time, otf2.TaskReadyFor, uint64(first.readyFor))
	case made.id != started.id:
		t.writeParameter(time, otf2.TaskCreatedWith, uint64(made.id))
	}
	if first.ordinal > 0 {
		t.writeParameter(time, otf2.TaskOrdinal, first.ordinal)
	}
	if priority := first.traits.Priority(); priority > 0 {
		t.writeParameter(time, otf2.TaskPriority, uint64(priority))
	}
	t.writeFollowed(time, started.follows)
	if isExact {
		for _, set := range first.mutexes {
			t.writeParameter(time, otf2.TaskExcludes, set.number)
		}
	}
}

// enterTask enters a task's function. It continues the call path of the task's creation, not that of the call that it
// interrupts, so that like tasks have one path however deeply they nest.
func (t *thread) enterTask(time int64, function uint64, caller uint32) {
	region := t.rank.defined.regionID(taskRegion)
	if found := t.process.symbolizer.codeAt(function, time); function != 0 && !found.isRuntime() {
		region = found.outermost()
	}
	scope := t.scopeOf(step{region: region})
	scope.isOpenMP = true
	t.enter(time, scope, caller)
}

// writeRun writes the start of a task that is a job by itself, or of a later part of it.
func (t *thread) writeRun(running *runningTask, calledAt int64) {
	running.stackDepth = len(t.stack)
	t.enterRuntime(calledAt)
	running.callDepth = len(t.stack)
	if running.job != nil {
		t.writeTaskEvent(running.began, otf2.TaskSwitch, running.team, running.job.id)
	} else {
		running.job = t.newJob(running.task)
		for _, earlier := range running.follows {
			running.job.follow(earlier.job)
		}
		t.writeStart(running.began, running.job, running.task, true)
	}
	t.enterTask(running.began, running.function, running.caller)
}

func (t *thread) writeStop(stopped *runningTask, isComplete bool, descendants uint64) {
	time := t.record.Time
	t.leaveTo(time, stopped.callDepth)
	if isComplete {
		t.writeCompletion(time, stopped.job, stopped.team, descendants)
		stopped.job.follows = nil
	}
	t.writeReturn(time, stopped.team, stopped.stackDepth, len(*t.runningTasks())-1)
}

// writeCompletion takes the number of further tasks that the job stands for.
func (t *thread) writeCompletion(time int64, completed *job, in *team, further uint64) {
	if further > 0 {
		t.process.tasks.hasMerged = true
		t.writeParameter(time, otf2.MergedTasks, further+1)
	}
	t.writeTaskEvent(time, otf2.TaskComplete, in, completed.id)
	completed.end = time
}

// writeReturn turns the thread back to the innermost of its first so many tasks that has been written.
func (t *thread) writeReturn(time int64, in *team, stackDepth, tasks int) {
	id := otf2.NewTaskID(t.numberIn(in), 0)
	for _, outer := range slices.Backward((*t.runningTasks())[:tasks]) {
		if outer.callDepth > 0 {
			id = outer.job.id
			break
		}
	}
	t.writeTaskEvent(time, otf2.TaskSwitch, in, id)
	t.leaveTo(time, stackDepth)
}

// writeBatch closes the batch, if one is open.
func (t *thread) writeBatch() {
	open := &t.tasks.batch
	if !open.isOpen {
		return
	}
	open.isOpen = false
	if open.creation != nil {
		t.writeTaskCreation(open.creation, open.call)
	}
	t.writeMoved(open.ownSamples, open.began)
	time := open.began + open.ownTime
	for _, merged := range open.blocks {
		time = t.writeBlock(max(time, merged.began), merged)
	}
}

func (t *thread) writeTaskCreation(made *creation, call callSite) {
	depth := len(t.stack)
	t.enter(made.time, frame{kind: callFrame, region: call.region}, call.caller)
	if !made.team.hasTasks {
		made.team.hasTasks = true
		queues := otf2.QueueByThread
		if made.traits&spool.SharedQueue != 0 {
			queues = otf2.SharedQueue
		}
		t.writeParameter(made.time, otf2.TaskQueues, uint64(queues))
	}
	if made.traits&spool.FitsTeam != 0 {
		t.writeParameter(made.time, otf2.TasksFitTeam, 1)
	}
	t.writeTaskEvent(made.time, otf2.TaskCreate, made.team, made.id)
	t.leaveTo(made.time, depth)
}

// writeBlock returns its end.
func (t *thread) writeBlock(time int64, merged *block) int64 {
	first := merged.first
	merged.isMerged = merged.tasks > 1
	if merged.isMerged {
		t.process.tasks.loosen(merged, time)
	}
	stackDepth := len(t.stack)
	t.enterRuntime(time)
	callDepth := len(t.stack)
	t.writeStart(time, merged.job, first, !merged.isMerged)

	for _, part := range merged.parts {
		t.enterTask(time, part.function, part.caller)
		t.writeMoved(part.samples, time)
		time += part.time
		t.leaveTo(time, callDepth)
	}
	time = t.spendIn(schedulerRegion, time, merged.scheduling, first.caller)
	time = t.spendIn(openMPRegion, time, merged.waiting, first.caller)

	t.writeCompletion(time, merged.job, first.team, merged.tasks-1+merged.descendants)
	t.writeReturn(time, first.team, stackDepth, len(*t.runningTasks()))
	t.process.tasks.remember(merged.job)
	return time
}

// spendIn writes a region of some length, and returns its end.
func (t *thread) spendIn(region otf2.Region, time, length int64, caller uint32) int64 {
	if length > 0 {
		t.enterRegion(time, region, caller)
		t.leaveTo(time+length, len(t.stack)-1)
	}
	return time + length
}

// rememberedBlocks is how many a block may follow. With more chains of tiny tasks than this, blocks count as independent.
const rememberedBlocks = 256

func (p *processTasks) remember(written *job) {
	p.blocks = append(p.blocks, written)
	if len(p.blocks) > rememberedBlocks {
		p.blocks[0].follows = nil
		p.blocks = p.blocks[1:]
	}
}

// loosen replaces the dependences of a block on tiny tasks. As they are, they would put all blocks in a row where only
// their tasks are in several. So it follows just the one block that ends where its own work could begin, by their levels.
// With k chains of tasks that is the k-th block before it, and no chain of blocks is longer than the longest one of tasks.
func (p *processTasks) loosen(merged *block, began int64) {
	count := len(merged.follows)
	merged.follows = slices.DeleteFunc(merged.follows, func(earlier *job) bool { return earlier.isTiny })
	if len(merged.follows) == count {
		return
	}

	highest := merged.level
	for _, part := range merged.parts {
		highest -= part.time
	}
	var nearest *job
	for _, earlier := range p.blocks {
		fits := earlier.family == merged.family && earlier.end <= began && earlier.level <= highest
		if fits && (nearest == nil || earlier.level > nearest.level) {
			nearest = earlier
		}
	}
	merged.follow(nearest)
}
