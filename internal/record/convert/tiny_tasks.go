package convert

import (
	"slices"

	"github.com/pathtune/pathtune/internal/record/spool"
)

// A program may run millions of tasks of some microseconds. So a thread's records are gathered in a batch, as long as they
// follow each other closely and its tasks are tiny. The batch is then written with like things side by side:
//
//	recorded   make own make [a] own make [b] own make [a]
//	written    make own own own [a a b]
//
// Its creations become one, and the tasks of one family become one job, a block. Samples move with the time that they fell in.

// A batch may last longer with each job of the process. So a run with few tasks keeps all, and 10 s of tiny ones leave
// some 15,000 jobs. All three values are judgements, and are in nanoseconds.
const (
	batchByJob   = 100
	longestBatch = 4_000_000
	longestTiny  = 100_000
)

// fewestTasksInBatch keeps a task from being merged where that would save little.
const fewestTasksInBatch = 4

func (p *processTasks) batchLength() int64 { return min(int64(p.count)*batchByJob, longestBatch) }

// tinyLength is the most that a task may take to be merged, and the longest pause within a batch.
func (p *processTasks) tinyLength() int64 {
	return min(p.batchLength()/fewestTasksInBatch, longestTiny)
}

// heldRecord is a sample or a creation that cannot be written yet.
type heldRecord struct {
	time int64
	made *task      // nil for a sample
	kind spool.Kind // of a sample
	// The place of a sample or a creation has at most two words.
	words  [2]uint64
	length int
}

func (h *heldRecord) setPlace(place []uint64) { h.length = copy(h.words[:], place) }
func (h *heldRecord) place() []uint64         { return h.words[:h.length] }

// trial is the start of a task that may yet turn out to be tiny, so that nothing of it is written.
type trial struct {
	isUnderWay bool
	// isAfterRuntime is set if the thread has been in a call that creates tasks, since the given time.
	isAfterRuntime bool
	since          int64
}

type batch struct {
	isOpen        bool
	began, latest int64

	// The own code of the task that the thread is in, between the others
	ownTime    int64
	ownSamples []heldRecord
	creation   *creation
	call       callSite

	blocks []*block
}

// block is the tiny tasks of one family in a batch.
type block struct {
	*job
	first *task
	began int64
	tasks uint64
	parts []blockPart
	// The time before its tasks: in which one was ready, and in which one waited for another to end
	scheduling, waiting int64
}

// blockPart is a block's time in one function.
type blockPart struct {
	function uint64
	caller   uint32
	time     int64
	samples  []heldRecord
}

// holdSample reports whether a sample has to wait, since the time that it fell in may be moved.
func (t *thread) holdSample(sample spool.Record) bool {
	if t.tasks.isHolding {
		held := heldRecord{time: sample.Time, kind: sample.Kind}
		held.setPlace(sample.Values)
		t.tasks.held = append(t.tasks.held, held)
	}
	return t.tasks.isHolding
}

// takeHeld returns the records from before a time.
func (t *thread) takeHeld(before int64) []heldRecord {
	count := 0
	for count < len(t.tasks.held) && t.tasks.held[count].time < before {
		count++
	}
	taken := t.tasks.held[:count:count]
	t.tasks.held = t.tasks.held[count:]
	return taken
}

// isStillTiny reports whether the task that has just begun may be merged, as far as its length up to a time goes.
func (t *thread) isStillTiny(time int64) bool {
	return t.tasks.trial.isUnderWay && time-t.currentTask().began <= t.process.tasks.tinyLength()
}

// mayMerge is for a task that completes now. It cannot be merged after a wait, which would then pass for code.
func (t *thread) mayMerge() bool {
	ended := t.currentTask()
	hasWaited := t.tasks.trial.isAfterRuntime && ended.began-t.tasks.trial.since > t.process.tasks.tinyLength()
	return t.isStillTiny(t.record.Time) && ended.job == nil && ended.creation != nil && !hasWaited
}

// extendBatch takes the batch up to a time, or else opens a new one there. It returns how long it has grown.
func (t *thread) extendBatch(time int64, isInRuntime bool) (pause int64) {
	open := &t.tasks.batch
	limits := &t.process.tasks
	if open.isOpen && (time-open.latest > limits.tinyLength() || time-open.began > limits.batchLength()) {
		t.writeBatch()
	}
	samples := t.takeHeld(time)
	if !open.isOpen {
		t.writeInPlace(samples)
		*open = batch{isOpen: true, began: time, latest: time}
		return 0
	}

	pause = time - open.latest
	open.latest = time
	if !isInRuntime {
		open.ownTime += pause
		open.ownSamples = append(open.ownSamples, samples...)
		return 0
	}
	return pause
}

// addCreation takes one by the innermost task that has been written.
func (t *thread) addCreation(record heldRecord) {
	t.extendBatch(record.time, false)
	open := &t.tasks.batch
	made := record.made
	made.heldBy = nil
	call := callSite{region: t.callNumbered(made.traits.Call()).region, caller: t.callerAt(record.place()), isKnown: true}
	t.tasks.lastCall = call
	made.caller = call.caller
	if parent := t.currentTask(); parent.job != nil {
		made.caller = parent.caller
	}

	if open.creation == nil {
		open.creation = &creation{id: t.newTaskID(made.team), team: made.team, time: open.began, first: made, traits: made.traits}
		open.call = call
	}
	open.creation.traits |= made.traits & spool.FitsTeam
	made.creation = open.creation
	made.ordinal = open.creation.tasks
	open.creation.tasks++
}

// mergeTrial adds the task that completes now to a block.
func (t *thread) mergeTrial(descendants uint64) {
	tiny := t.currentTask()
	open := &t.tasks.batch
	endedWithin := func(earlier *task) bool {
		return earlier.job != nil && !earlier.job.isTiny && earlier.endedAt > open.began
	}
	if open.isOpen && slices.ContainsFunc(tiny.follows, endedWithin) {
		t.writeBatch()
	}
	pause := t.extendBatch(tiny.began, t.isInCall() || t.tasks.trial.isAfterRuntime)
	open.latest = tiny.endedAt
	t.tasks.trial = trial{}

	for _, set := range tiny.mutexes { // A block keeps the order in which they ran.
		if set.lastHolder != nil {
			tiny.follows = append(tiny.follows, set.lastHolder)
			tiny.level = max(tiny.level, set.lastHolder.level+tiny.endedAt-tiny.began)
		}
	}
	joined := t.blockFor(tiny)
	joined.add(tiny, pause, descendants)

	part := joined.partFor(tiny.task)
	part.time += tiny.endedAt - tiny.began
	for _, record := range t.tasks.held {
		if record.made == nil {
			part.samples = append(part.samples, record)
		} else {
			record.made.standIn(tiny.task)
		}
	}
	t.tasks.held = t.tasks.held[:0]
}

// standIn makes the child of a tiny task a sibling that follows it, since a block has no place at which to create others.
func (t *task) standIn(parent *task) {
	t.heldBy = nil
	t.creation = parent.creation
	t.ordinal = parent.ordinal
	t.family = parent.family
	t.caller = parent.caller
	t.follows = append(t.follows, parent)
}

func (t *thread) blockFor(tiny *runningTask) *block {
	open := &t.tasks.batch
	for _, candidate := range open.blocks {
		if candidate.family == tiny.family && candidate.first.traits.Priority() == tiny.traits.Priority() {
			return candidate
		}
	}
	opened := &block{job: t.newJob(tiny.task), first: tiny.task, began: tiny.began}
	opened.isTiny = true
	open.blocks = append(open.blocks, opened)
	return opened
}

// add leaves out the part of the pause in which the task did not exist yet. That is no work, and a replay decides it anew.
func (b *block) add(tiny *runningTask, pause int64, descendants uint64) {
	tiny.job = b.job
	b.tasks++
	b.descendants += descendants
	b.level = max(b.level, tiny.level)

	existed := max(tiny.began-pause, min(tiny.createdAt, tiny.began))
	ready := existed
	for _, earlier := range tiny.follows {
		ready = max(ready, min(earlier.endedAt, tiny.began))
		b.follow(earlier.job)
	}
	b.waiting += ready - existed
	b.scheduling += tiny.began - ready
}

func (b *block) partFor(tiny *task) *blockPart {
	for i := range b.parts {
		if part := &b.parts[i]; part.function == tiny.function && part.caller == tiny.caller {
			return part
		}
	}
	b.parts = append(b.parts, blockPart{function: tiny.function, caller: tiny.caller})
	return &b.parts[len(b.parts)-1]
}

// endTrial writes the start of a task that has turned out not to be tiny, if there is one, and takes up what it has done since.
func (t *thread) endTrial() {
	ended := t.tasks.trial
	if !ended.isUnderWay {
		return
	}
	t.tasks.trial = trial{}
	running := t.currentTask()
	t.writeBatch()

	calledAt := running.began
	before := t.takeHeld(running.began)
	if ended.isAfterRuntime {
		calledAt = ended.since
	} else {
		t.writeInPlace(before)
	}
	t.writeRun(running, calledAt)

	since := t.tasks.held
	t.tasks.held = nil
	for _, record := range since {
		if record.made == nil {
			t.tasks.held = append(t.tasks.held, record)
		} else {
			t.addCreation(record)
		}
	}
}

// mustSettleTasks reports whether the current record ends a batch. A path does only if a held sample may refer to its number.
func (t *thread) mustSettleTasks() bool {
	switch kind := t.record.Kind; {
	case !t.tasks.isHolding || kind.IsOfTasks() || kind == spool.Sample || kind == spool.FaultSample:
		return false
	case kind == spool.Ask:
		return spool.Deal(t.record.Values[0]) != spool.TakenBack
	case kind == spool.Path:
		return t.paths[t.record.Values[0]%spool.KnownPaths] != nil
	}
	return true
}

// settleTasks writes all that is held back. It must come before any other event of the thread.
func (t *thread) settleTasks() {
	if !t.tasks.isHolding {
		return
	}
	t.endTrial()
	t.writeBatch()
	t.writeInPlace(t.tasks.held)
	t.tasks.held = t.tasks.held[:0]
	t.tasks.isHolding = false
}

func (t *thread) writeInPlace(samples []heldRecord) {
	for _, sample := range samples {
		t.writeMoved([]heldRecord{sample}, sample.time)
	}
}

func (t *thread) writeMoved(samples []heldRecord, shown int64) {
	for _, sample := range samples {
		t.writeSampleNow(spool.Record{Kind: sample.kind, Time: sample.time, Values: sample.place()}, shown)
	}
}
