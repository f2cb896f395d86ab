package tasking

import "github.com/pathtune/pathtune/internal/otf2"

// noteDetail takes one of the parameters with which the recorder says what OTF2's records of tasks do not.
func (w *walker) noteDetail(parameter otf2.Parameter, value uint64) {
	f := w.top()
	named := f.team.byID[otf2.TaskID(value)]
	switch parameter {
	case otf2.TaskQueues:
		f.team.queues = otf2.Queues(value)
	case otf2.TasksFitTeam:
		f.team.fittedLoops++
	case otf2.MergedTasks:
		f.team.merged += int(min(value, mostMerged))
		f.team.blocks++
	case otf2.TaskScope:
		w.settleStart()
		w.changeScope(otf2.Scope(value))
	case otf2.TaskFollows:
		if w.starting != nil {
			f.first.follow(named)
			f.hasDependences = true
		} else {
			f.awaited = append(f.awaited, otf2.TaskID(value))
		}
	default:
		if w.starting != nil {
			w.starting.noteDetail(parameter, value, named)
		}
	}
}

// These keep damaged values from overflowing.
const (
	mostMerged      = 1 << 32
	highestPriority = 1 << 30
	longestReady    = 1 << 50
)

func (t *task) noteDetail(parameter otf2.Parameter, value uint64, named *task) {
	switch {
	case parameter == otf2.TaskPriority:
		t.priority = int32(min(value, highestPriority))
	case parameter == otf2.TaskReadyFor:
		t.readyFor = int64(min(value, longestReady))
	case parameter == otf2.TaskOrdinal:
		t.ordinal = value
	case parameter == otf2.TaskExcludes:
		t.mutexes = append(t.mutexes, value)
	case named != nil:
		t.origin = named.origin
		t.isLate = parameter == otf2.TaskCreatedAfter
	}
}

// settleStart comes once all details of a task's start are known.
func (w *walker) settleStart() {
	begun := w.starting
	if begun == nil {
		return
	}
	w.starting = nil
	f := w.top()
	if begun.origin == nil {
		f.team.isBroken = true
		return
	}
	begun.origin.tasks++
	f.groups[0] = begun.origin.group
}

func (w *walker) changeScope(change otf2.Scope) {
	f := w.top()
	switch change {
	case otf2.GroupBegins:
		f.groups = append(f.groups, &awaited{})
	case otf2.IncludedBegins:
		w.frames = append(w.frames, &frame{team: f.team, task: f.task, scope: newScope(f.group()), isIncluded: true})
	case otf2.IncludedEnds:
		if f.isIncluded {
			w.frames = w.frames[:len(w.frames)-1]
		}
	default:
		f.awaits = change
	}
}
