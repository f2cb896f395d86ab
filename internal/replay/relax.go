package replay

import (
	"iter"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// Relax has two kinds of bound side by side. No order beats the jobs' own edges, with no waiting in any queue.
// And none beats the work on any host or pool, spread evenly over its units: in the whole run, and in each of its phases.
func (m *queued) Relax(limit Shares) *taskgraph.Types {
	g := m.types.Graph()
	b := m.newBuilder(m.leastUnexplained(), min(m.stretch, 1))
	loads := m.newLoads()
	phasesEndingAt := m.phases(limit)
	atLimits := queueing.NewTimetable(m.system.Len())
	jobOf := m.system.byTask(g)
	for task := range g.Tasks() {
		job := jobOf[task]
		ended := b.addPhases(phasesEndingAt[job])
		b.add(job, nil, m.launchDelayOf(job))
		for _, other := range ended {
			b.edges.After(other)
		}

		atLimits.Finish[job] = m.system.ReadyTime(atLimits, job)
		for k, time := range m.heldWork(job) {
			atLimits.Finish[job] += time * (1 - limit[k])
			loads.add(job, k, time)
		}
		atLimits.Makespan = max(atLimits.Makespan, atLimits.Finish[job])
	}
	b.addPhases(phasesEndingAt[queueing.None])

	// A load that is shorter than the edges at their limits can never be the bound.
	for _, load := range loads.byStock {
		if load.total() > atLimits.Makespan {
			b.addLoad(load, queueing.None)
		}
	}
	return b.finish()
}

// addPhases returns the tasks that it has added.
func (b *builder) addPhases(phases []phase) (tasks []int32) {
	for _, p := range phases {
		tasks = append(tasks, b.addLoad(p.load, p.after))
	}
	return tasks
}

// leastUnexplained is the time that every prediction has on top of its order. A mean of several orders may have less.
func (m *queued) leastUnexplained() float64 {
	if m.chaos().Trials > 0 {
		return 0
	}
	return max(m.system.Unexplained, 0)
}

// launchDelayOf is 0 for a job that enters no queue.
func (m *queued) launchDelayOf(job int32) float64 {
	if m.system.DemandOf(job) == queueing.None {
		return 0
	}
	return m.system.Claims[job].LaunchDelay
}

// heldWork yields the time of each type in a job, without the fixed time that it does not spend on its cores.
func (m *queued) heldWork(job int32) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		unheld := queueing.UnheldTime(m.system.ClaimOf(job).Unheld)
		for _, piece := range m.workOf(job) {
			if !yield(piece.Type, unheld.TakeFrom(piece.Time, m.types.Function(piece.Type).Kind)) {
				return
			}
		}
	}
}

// load is the time of each type that falls to one unit of a host or pool. Few of the types occur in one.
type load map[int]float64

func (l load) types() []int { return slices.Sorted(maps.Keys(l)) }

func (l load) total() float64 {
	total := 0.0
	for _, k := range l.types() {
		total += l[k]
	}
	return total
}

// loads has one for each of a system's stocks, and then one for its workers.
type loads struct {
	system   *jobs
	graph    *taskgraph.Graph
	isWorker map[int]bool // by processor
	byStock  []load
}

func (m *queued) newLoads() *loads {
	l := &loads{system: m.system, graph: m.types.Graph(), isWorker: map[int]bool{}}
	for range len(m.system.Stocks) + 1 {
		l.byStock = append(l.byStock, load{})
	}
	for _, processor := range m.system.Workers {
		l.isWorker[int(processor)] = true
	}
	return l
}

func (l *loads) add(job int32, k int, time float64) {
	for _, need := range l.system.NeedsOf(job) {
		if need.Use == queueing.Holds {
			l.byStock[need.Pool][k] += time * float64(need.Amount) / float64(l.system.Stocks[need.Pool])
		}
	}
	if l.isWorker[l.graph.Processor(l.system.taskOf[job])] {
		l.byStock[len(l.system.Stocks)][k] += time / float64(len(l.isWorker))
	}
}
