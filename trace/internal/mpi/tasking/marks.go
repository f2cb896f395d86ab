package tasking

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/priority"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// rank is the state of one process as its marks are gone through.
type rank struct {
	run   *timeline.Run
	teams []*team
	byID  map[uint64]*team
	tasks int32 // that have a number
}

// walker goes through the marks of one thread.
type walker struct {
	*rank
	thread *timeline.Thread
	marks  []timeline.TaskMark
	time   int64          // of the next one
	asks   []timeline.Ask // from the next on
	frames []*frame
	// latest is the thread's latest turn.
	latest *turn
	// starting is the task that the details in hand are about, from its TaskBegins up to the next call.
	starting *task
}

// frame is a task that a thread is in. One that is included in its parent's code has that parent as its task.
type frame struct {
	team *team
	*task
	*scope
	isIncluded bool
	began      int64

	// What the wait under way is for, if the trace says so
	awaits  otf2.Scope
	awaited []otf2.TaskID
}

// scope is what a task's next children become part of.
type scope struct {
	children *awaited
	groups   []*awaited // the innermost last
}

func (s *scope) group() *awaited {
	if len(s.groups) == 0 {
		return nil
	}
	return s.groups[len(s.groups)-1]
}

// newScope begins within a group, which may be nil.
func newScope(group *awaited) *scope { return &scope{children: &awaited{}, groups: []*awaited{group}} }

// teamsOf returns the teams of some threads of one process. It numbers their tasks on from a count.
func teamsOf(run *timeline.Run, threads []*timeline.Thread, tasks *int32) []*team {
	r := &rank{run: run, byID: map[uint64]*team{}, tasks: *tasks}
	walkers := priority.NewQueue(byNextMark)
	for _, thread := range threads {
		w := &walker{rank: r, thread: thread, marks: thread.Meetings.Tasks, asks: thread.Meetings.Asks}
		if w.findNext() {
			walkers.Add(w)
		}
	}
	for walkers.Len() > 0 {
		w := walkers.Next()
		w.handle(w.marks[0])
		w.marks = w.marks[1:]
		if w.findNext() {
			walkers.Add(w)
		} else {
			w.catchUp(timeline.NoCall)
		}
	}
	*tasks = r.tasks
	return r.teams
}

// findNext reports whether there is another mark, and sets its time. What ends a wait takes place as its call returns.
func (w *walker) findNext() bool {
	if len(w.marks) == 0 {
		return false
	}
	switch next := w.marks[0]; {
	case next.Call == timeline.NoCall:
	case endsWait(next.Kind):
		w.time = w.thread.Exit(next.Call)
	default:
		w.time = w.thread.Entry(next.Call)
	}
	return true
}

func endsWait(kind timeline.TaskMarkKind) bool {
	return kind == timeline.TaskBegins || kind == timeline.TaskWaitEnds || kind == timeline.BarrierEnds
}

func byNextMark(a, b *walker) int {
	return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.lateness(), b.lateness()), cmp.Compare(a.thread.Index, b.thread.Index))
}

// lateness orders marks of the same time. The end of a wait comes after what it may have waited for: after all other marks,
// and after the waits of younger tasks.
func (w *walker) lateness() int32 {
	if !endsWait(w.marks[0].Kind) || len(w.frames) == 0 {
		return math.MinInt32
	}
	return -w.top().number
}

func (w *walker) top() *frame { return w.frames[len(w.frames)-1] }

func (w *walker) handle(mark timeline.TaskMark) {
	if mark.Kind == timeline.TeamBegins {
		w.catchUp(mark.Call)
		w.beginTeam(mark.Value)
		return
	}
	if mark.Kind == timeline.EventFulfilled {
		w.catchUp(mark.Call)
		w.fulfill(w.thread.Point(mark.Call), otf2.TaskID(mark.Value))
		return
	}
	if len(w.frames) == 0 {
		return
	}
	if mark.Kind == timeline.TaskDetail {
		w.noteDetail(mark.Parameter, mark.Value)
		return
	}

	w.catchUp(mark.Call)
	call := w.thread.Point(mark.Call)
	switch mark.Kind {
	case timeline.TaskCreated:
		w.create(call, otf2.TaskID(mark.Value))
	case timeline.TaskBegins:
		w.begin(call, otf2.TaskID(mark.Value))
	case timeline.TaskCompletes, timeline.TaskSuspends:
		w.stop(call, mark.Kind == timeline.TaskCompletes)
	case timeline.TaskWaitEnds:
		w.endWait(call)
	case timeline.BarrierEnds:
		w.endBarrier(call)
	default:
		w.endTeam(call)
	}
}

func (w *walker) number(t *task) *task {
	w.tasks++
	t.number = w.tasks
	return t
}

// catchUp notes what the thread has done before a call without leaving a mark.
func (w *walker) catchUp(call uint32) {
	if len(w.frames) == 0 {
		return
	}
	w.settleStart()
	if w.latest != nil && w.latest.to == nil && w.latest.call.Call != call {
		w.goOn(w.latest) // It is back from a task that it ran at once.
	}
	passed := 0
	for passed < len(w.asks) && w.asks[passed].Call < call && call != timeline.NoCall {
		passed++
	}
	if passed > 0 {
		w.takeChunk(w.asks[passed-1])
		w.asks = w.asks[passed:]
	}
}

// takeChunk makes a chunk of a loop, or a section, own code of its own. A replay may run it beside others of this thread.
func (w *walker) takeChunk(ask timeline.Ask) {
	in := w.top().team
	if w.top().first != nil || ask.Team != in.id && ask.Team != timeline.NoTeam {
		return
	}
	own := in.own[w.thread.Index]
	if ask.Chunks > 0 && ask.Deal != otf2.SingleBlock {
		own = w.number(&task{})
	}
	for i := len(w.frames) - 1; i >= 0 && w.frames[i].team == in; i-- {
		w.frames[i].task = own
	}
}

func (w *walker) beginTeam(id uint64) {
	joined := w.byID[id]
	if joined == nil {
		joined = &team{id: uint32(id), own: map[int32]*task{}, byID: map[otf2.TaskID]*task{}}
		w.byID[id] = joined
		w.teams = append(w.teams, joined)
	}
	if joined.own[w.thread.Index] == nil {
		joined.own[w.thread.Index] = w.number(&task{})
		joined.threads = append(joined.threads, w.thread.Index)
	}
	if slices.ContainsFunc(w.frames, func(f *frame) bool { return f.team == joined }) {
		joined.isBroken = true
	}
	w.frames = append(w.frames, &frame{team: joined, task: joined.own[w.thread.Index], scope: newScope(nil)})
}

// endTeam is a barrier too if tasks have run since the last one, since a team of one thread may have none at its end.
func (w *walker) endTeam(call timeline.Point) {
	left := w.top().team
	if len(left.ends) > 0 && len(left.threads) == 1 && call.Call != timeline.NoCall {
		w.endBarrier(call)
	}
	for len(w.frames) > 0 && w.top().team == left {
		left.isBroken = left.isBroken || w.top().origin != nil
		w.frames = w.frames[:len(w.frames)-1]
	}
}
