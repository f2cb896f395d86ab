package tasking

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// Find states the tasks of all teams, and counts in each rank's first thread what has become of them.
func Find(run *timeline.Run, plan *dealing.Plan) {
	var numbered int32
	for _, first := range run.Ranks() {
		threads := first.WithFurther()
		if slices.ContainsFunc(threads, createsTasks) {
			for _, found := range teamsOf(run, threads, &numbered) {
				dealer := dealer{team: found, run: run, plan: plan}
				dealer.deal(&first.Counts)
			}
		}
		for _, thread := range threads {
			thread.Meetings.Tasks = nil
		}
	}
}

func createsTasks(thread *timeline.Thread) bool {
	return slices.ContainsFunc(thread.Meetings.Tasks, func(mark timeline.TaskMark) bool { return mark.Kind == timeline.TaskCreated })
}

// dealer states one team.
type dealer struct {
	*team
	run  *timeline.Run
	plan *dealing.Plan

	crew            dealing.PoolID
	highestPriority int32
	mutexes         map[uint64]*mutex
	// waits has the turns at which a task begins to wait, by their calls.
	waits map[timeline.Point]*turn
	// inBarriers has, by thread and in order, the turns at which it may take any task.
	inBarriers map[int32][]*turn
}

// mutex is a set of tasks that run one at a time.
type mutex struct {
	pool   dealing.PoolID
	holder *task // the latest
}

func (d *dealer) deal(counts *timeline.Counts) {
	isUnfinished := func(at *turn) bool { return at.to == nil }
	if d.isBroken || slices.ContainsFunc(d.turns, isUnfinished) {
		return
	}
	counts.OpenMPTasks -= d.created
	counts.MergedPieces += d.merged
	counts.Blocks += d.blocks
	// A team of one is dealt only to answer for more threads. Beside others, it is one that is meant to be serial.
	isSerial := len(d.threads) == 1 && d.run.Threads[d.run.Threads[d.threads[0]].Rank].Further != nil
	if isSerial || !d.plan.IsNoteworthy(d.ticks) {
		return
	}
	d.findWaits()
	counts.GuidedLoops += d.fittedLoops
	counts.LostRaces += d.costlyRaces()
	if d.queues == otf2.UnknownQueues {
		counts.UnorderedTasks += d.begun
	}

	serving := queueing.SharedQueue
	if d.queues == otf2.QueueByThread {
		serving = queueing.QueueByWorker
	}
	slices.Sort(d.threads)
	d.crew = d.plan.AddPool(queueing.Pool{Name: "OpenMP tasks", Kind: queueing.Threads, Workers: d.threads, Serving: serving})
	d.mutexes = map[uint64]*mutex{}
	d.placeTasks()
	for _, at := range d.turns {
		d.highestPriority = max(d.highestPriority, at.to.priority)
	}
	for _, at := range d.turns {
		if !at.isIdle {
			d.addTurn(at)
		}
	}
	for _, met := range d.barriers {
		d.addBarrier(met)
	}
}

func (d *dealer) addTurn(at *turn) {
	pause := at.pause
	if pause == queueing.ForChildren && d.queues != otf2.SharedQueue { // Only GCC's runtime is stricter than the standard.
		pause = queueing.ForDescendants
	}
	d.plan.GiveNested(at.call, d.crew, queueing.Nesting{Task: at.from.number, Pause: pause})
	d.plan.Detach(at.call)
	if at.beginsTask() {
		d.addStart(at)
	} else {
		d.plan.TakeNested(at.call, d.crew, dealing.Turn{}, queueing.Nesting{Task: at.to.number})
	}
	for _, cause := range at.causes {
		d.plan.After(at.call, cause, graph.JobEdge)
	}
}

func (d *dealer) addStart(at *turn) {
	begun := at.to
	at.causes = append(at.causes, begun.origin.call)
	if begun.isLate {
		d.dropIdleTime(at)
	}
	turn := dealing.Turn{Rank: d.highestPriority - begun.priority, Tie: d.placeInQueue(begun)}
	nesting := queueing.Nesting{Task: begun.number, Parent: begun.origin.parent.number, Race: d.raceFor(at)}
	d.plan.TakeNested(at.call, d.crew, turn, nesting)
	if begun.isComplete {
		d.addMutexes(begun)
	}
}

// dropIdleTime lets a task whose creation was merged begin as soon after its causes as it did after the real ones. Its thread
// has waited for those, and that time would else stay in the graph as if it were work.
func (d *dealer) dropIdleTime(at *turn) {
	thread := d.run.Threads[at.call.Thread]
	exit := thread.Exits.At(at.call.Call)
	ready := thread.Entry(at.call.Call)
	for _, cause := range at.causes {
		ready = max(ready, d.run.Entry(cause))
	}
	*exit = min(*exit, ready+at.to.readyFor)
}

// placeTasks numbers them from the oldest.
func (d *dealer) placeTasks() {
	var tasks []*task
	for _, at := range d.turns {
		if at.beginsTask() {
			tasks = append(tasks, at.to)
		}
	}
	slices.SortFunc(tasks, func(a, b *task) int {
		return cmp.Or(
			cmp.Compare(a.origin.sequence, b.origin.sequence),
			cmp.Compare(a.ordinal, b.ordinal),
			cmp.Compare(d.placeInLoop(a), d.placeInLoop(b)))
	})
	for index, placed := range tasks {
		placed.place = int32(index + 1)
	}
}

// placeInLoop orders the tasks that GCC's runtime makes in one call. There is only the record of who took them to go by.
func (d *dealer) placeInLoop(begun *task) int32 {
	isInBarrier := begun.host == nil || begun.host.pause == queueing.ForAny
	wasNewest := begun.first.call.Thread == begun.origin.call.Thread && (d.queues == otf2.QueueByThread || !isInBarrier)
	if wasNewest {
		return math.MaxInt32 - begun.number
	}
	return begun.number
}

// placeInQueue orders the tasks that become ready together, from the oldest.
func (d *dealer) placeInQueue(begun *task) int32 {
	if begun.hasDependences && d.queues == otf2.QueueByThread { // LLVM's runtime releases the last successor first.
		return math.MaxInt32 - begun.place
	}
	return begun.place
}

func (d *dealer) addMutexes(begun *task) {
	for _, number := range slices.Compact(slices.Sorted(slices.Values(begun.mutexes))) {
		set := d.mutexes[number]
		if set == nil {
			set = &mutex{pool: d.plan.AddPool(queueing.Pool{Name: "mutexinoutset", Kind: queueing.Lock, Size: 1})}
			d.mutexes[number] = set
		}
		if set.holder != nil {
			d.plan.After(begun.first.call, set.holder.stopped.call, graph.QueueEdge)
		}
		set.holder = begun
		d.plan.Take(begun.first.call, set.pool, dealing.Turn{})
		d.plan.Give(begun.stopped.call, set.pool)
	}
}

// addBarrier lets its members go on after all tasks, and once each has come. Each turn's first cause is where its thread came.
func (d *dealer) addBarrier(met *barrier) {
	if len(met.ends) == 0 && !met.isLeftLate {
		return
	}
	var calls []timeline.Point
	causes := met.ends
	for _, at := range met.turns {
		calls = append(calls, at.call)
		causes = append(causes, at.causes...)
	}
	d.plan.AfterAll(calls, causes, graph.ThreadEdge)
}
