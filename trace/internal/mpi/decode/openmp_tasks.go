package decode

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// A thread turns to an OpenMP task within a call of the runtime. That call ends there as one step, and begins again as another
// when the task stops:
//
//	| own code | taskwait | task | taskwait | task | taskwait | own code |
//	             begins     completes, begins   completes, wait ends

// runningTask is an OpenMP task that a thread is in, and what that has interrupted.
type runningTask struct {
	id      otf2.TaskID
	teams   int // that the thread is in
	call    call
	context *catalog.Context // of that call, in a sampled run
}

// isInTimedTeam reports whether the innermost team began within the timed part, so that its tasks can be followed.
func (c *callTracker) isInTimedTeam() bool {
	return len(c.teams) > 0 && c.teams[len(c.teams)-1].isTimed && c.tasks.isTimed()
}

func (c *callTracker) markAt(call uint32, kind timeline.TaskMarkKind, value uint64) {
	c.addMark(timeline.TaskMark{Kind: kind, Call: call, Value: value})
}

func (c *callTracker) addMark(mark timeline.TaskMark) {
	if c.isInTimedTeam() {
		c.thread.Meetings.Tasks = append(c.thread.Meetings.Tasks, mark)
	}
}

// markIfShared makes the wait under way a step, unless the thread is alone and has no tasks.
func (c *callTracker) markIfShared(kind timeline.TaskMarkKind) {
	if c.isInTimedTeam() && (c.communication.hasThreads || c.teams[len(c.teams)-1].hasTasks) {
		c.markAt(c.step(), kind, 0)
	}
}

// taskEvents follows the records of OpenMP's tasks.
type taskEvents struct {
	*decoder
	running []runningTask
}

// followLoneTeam takes any event of a process without further threads. Its teams make no steps until they have tasks.
func (t *taskEvents) followLoneTeam(event *otf2.Event) {
	calls := &t.calls
	switch innermost := len(calls.teams) - 1; {
	case event.Kind == otf2.TeamBegin:
		calls.teams = append(calls.teams, openTeam{isTimed: true})
		calls.markAt(timeline.NoCall, timeline.TeamBegins, uint64(event.Comm))
	case event.Kind == otf2.TeamEnd && innermost >= 0:
		call := timeline.NoCall
		if calls.teams[innermost].hasTasks {
			call = t.threads.resume()
		}
		calls.markAt(call, timeline.TeamEnds, 0)
		calls.teams = calls.teams[:innermost]
	}
}

func (t *taskEvents) takeParameter(event *otf2.Event) {
	switch {
	case event.Parameter == otf2.TaskFulfilled && t.tasks.isTimed() && !t.calls.isInMPI():
		mark := timeline.TaskMark{Kind: timeline.EventFulfilled, Call: t.threads.resume(), Value: event.Serial}
		t.thread.Meetings.Tasks = append(t.thread.Meetings.Tasks, mark)
	case event.Parameter >= otf2.TaskFollows && event.Parameter <= otf2.TaskQueues && event.Parameter != otf2.TaskFulfilled:
		mark := timeline.TaskMark{Kind: timeline.TaskDetail, Parameter: event.Parameter, Call: timeline.NoCall, Value: event.Serial}
		t.calls.addMark(mark)
	}
}

func (t *taskEvents) handle(event *otf2.Event) {
	if event.Kind == otf2.TaskCreate && t.tasks.isTimed() && (len(t.calls.teams) > 0 || t.calls.communication.hasThreads) {
		t.thread.Counts.OpenMPTasks++
	}
	id := otf2.TaskID(event.Serial)
	switch {
	case !t.calls.isInTimedTeam() || t.calls.isInMPI():
	case event.Kind == otf2.TaskCreate:
		t.calls.teams[len(t.calls.teams)-1].hasTasks = true
		t.calls.markAt(t.threads.resume(), timeline.TaskCreated, event.Serial)
	case event.Kind == otf2.TaskComplete:
		if t.isRunning(0, id) {
			t.stop(timeline.TaskCompletes)
		}
	case t.isRunning(0, id):
	case t.isRunning(1, id):
		t.stop(timeline.TaskSuspends)
	case !id.IsImplicit():
		t.begin(id)
	}
}

// isRunning reports whether a task is the innermost, or so many further out. The outermost is the thread's own part of its team.
func (t *taskEvents) isRunning(outwards int, id otf2.TaskID) bool {
	isInTeam := func(index int) bool { return index >= 0 && t.running[index].teams == len(t.calls.teams) }
	index := len(t.running) - 1 - outwards
	if isInTeam(index) {
		return t.running[index].id == id
	}
	return id.IsImplicit() && (outwards == 0 || isInTeam(index+1))
}

func (t *taskEvents) begin(id otf2.TaskID) {
	if len(t.running) > deepestStack {
		t.regions.reader.Refuse("tasks are nested deeper than the limit of a million")
		return
	}
	begun := runningTask{id: id, teams: len(t.calls.teams), call: t.calls.call}
	if t.calls.function == nil {
		t.threads.pause(catalog.ThreadRuntime)
	} else if t.sampler != nil {
		begun.context = t.sampler.entered
	}
	t.running = append(t.running, begun)
	t.calls.markAt(t.calls.step(), timeline.TaskBegins, uint64(id))
	t.calls.function = catalog.ThreadRuntime // Only the last part of a barrier or a wait is its end.
	t.calls.end()
}

func (t *taskEvents) stop(kind timeline.TaskMarkKind) {
	if len(t.running) == 0 || t.running[len(t.running)-1].teams != len(t.calls.teams) {
		return
	}
	stopped := t.running[len(t.running)-1]
	t.running = t.running[:len(t.running)-1]
	t.calls.endAny()
	if stopped.context != nil {
		t.sampler.moveTo(stopped.context)
		t.sampler.entered = stopped.context
	}

	if interrupted := stopped.call; interrupted.function != nil && interrupted.depth > 0 && interrupted.depth <= t.stack.top() {
		t.calls.begin(interrupted.function, interrupted.site, interrupted.depth)
	}
	t.calls.markAt(t.threads.resume(), kind, uint64(stopped.id))
}
