package replay

import (
	"sync"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// queued is the model of a run whose jobs wait in queues.
//
// Queues can deadlock, as where a farm's workers wait for each other too and so cannot change places.
// The recorded order is then the only one known to work, and the model falls back on it.
type queued struct {
	run       *trace.Run
	types     *taskgraph.Types
	system    *jobs
	simulator *queueing.Simulator
	recorded  *fixed
	// stretch multiplies all times, so that changing nothing gains nothing. It is not quite 1 where the record served
	// some waiting jobs out of turn.
	stretch float64
	// chaos is found when it is first needed.
	chaos func() chaos

	// pieces has the work of all jobs in turn, and piecesEnd where each job's ends, after a leading 0.
	pieces    []taskgraph.TypeTime
	piecesEnd []int32
	durations []float64 // scratch, by job
}

func newQueued(run *trace.Run, types *taskgraph.Types) *queued {
	m := newUnstretched(run, types)
	if m.system.HasHosts() { // reading has calibrated the rules, which give the record exactly
		return m
	}

	unchanged := m
	if types.Graph() != run.Graph {
		unchanged = newUnstretched(run, run.Graph.Types(taskgraph.ByFunction))
	}
	if table := unchanged.play(nil); table.IsComplete() && table.Makespan > 0 {
		m.stretch = run.Graph.Makespan() / unchanged.predictedAfter(table, nil)
	}
	return m
}

func newUnstretched(run *trace.Run, types *taskgraph.Types) *queued {
	return newOfJobs(run, types, jobsOf(run, types.Graph()))
}

func newOfJobs(run *trace.Run, types *taskgraph.Types, system *jobs) *queued {
	m := &queued{
		run:       run,
		types:     types,
		system:    system,
		simulator: system.NewSimulator(),
		recorded:  newFixed(run, types),
		stretch:   1,
		pieces:    make([]taskgraph.TypeTime, 0, len(graph.Of(types.Graph()).Work.Time)),
		piecesEnd: make([]int32, 1, system.Len()+1),
		durations: make([]float64, system.Len()),
	}
	m.chaos = sync.OnceValue(m.findChaos)
	for _, task := range system.taskOf {
		if task != noTask {
			for k, work := range types.Work(task) {
				m.pieces = append(m.pieces, taskgraph.TypeTime{Type: k, Time: work.Time})
			}
		}
		m.piecesEnd = append(m.piecesEnd, int32(len(m.pieces)))
	}
	return m
}

func (m *queued) Types() *taskgraph.Types { return m.types }
func (m *queued) Traits() Traits          { return TraitsOf(m.run) }
func (m *queued) jobs() *jobs             { return m.system }

func (m *queued) workOf(job int32) []taskgraph.TypeTime {
	return m.pieces[m.piecesEnd[job]:m.piecesEnd[job+1]]
}

func (m *queued) setDurations(x Shares) {
	for job := range m.durations {
		m.durations[job] = taskgraph.Path{Times: m.workOf(int32(job))}.Length(x)
	}
}

// play returns times that are not stretched yet. They hold until the next call.
func (m *queued) play(x Shares) *queueing.Timetable {
	m.setDurations(x)
	return m.simulator.Run(m.durations)
}

func (m *queued) Plays() int { return max(1, m.chaos().Trials) }

func (m *queued) Makespan(x Shares) float64 {
	if m.chaos().Trials > 0 && !m.system.CanDeadlock() {
		return m.typicalMakespan(x)
	}
	table := m.play(x)
	if !table.IsComplete() {
		return m.recorded.Makespan(x)
	}
	return m.predictedAfter(table, x)
}

// predictedAfter takes one complete replay, which is enough unless the run is chaotic.
func (m *queued) predictedAfter(played *queueing.Timetable, x Shares) float64 {
	if m.chaos().Trials > 0 {
		return m.typicalMakespan(x)
	}
	return played.Makespan * m.stretch
}

func (m *queued) Timetable(x Shares) *Timetable {
	table := m.simulated(x)
	if table == nil {
		table = m.recorded.sweep(x)
		for job, task := range m.system.taskOf {
			table.Start[task] += m.system.ClaimOf(int32(job)).Unheld
		}
	}

	if m.system.Claims != nil {
		table.unheld = make([]float64, len(table.Start))
		for job, task := range m.system.taskOf {
			table.unheld[task] = m.system.Claims[job].Unheld
		}
	}
	if m.system.HasHosts() {
		table.packOnHosts(m.system)
	} else {
		table.packFreeTasks(m.run)
	}
	return table
}

// simulated returns nil where the graph itself is the answer: after a deadlock, and for the unchanged run, whose
// critical path must be the one that the path command shows.
func (m *queued) simulated(x Shares) *Timetable {
	if x == nil {
		return nil
	}
	makespan := m.Makespan(x)
	played := m.play(x)
	if !played.IsComplete() {
		return nil
	}

	lead, stretch := m.fitTo(makespan, played)
	table := newTimetable(m.types, x)
	table.Makespan = makespan
	for k := range table.scale {
		table.scale[k] *= stretch
	}
	for job, task := range m.system.taskOf {
		if task != noTask {
			table.Start[task] = lead + played.Start[job]*stretch
		}
	}
	m.noteCauses(table, played)
	if m.system.Workers != nil {
		m.followWorkers(table, played)
	}
	table.packCrews(m.system.System)
	if m.system.HasWorkingMaster() {
		table.setOverlapsApart()
	}
	return table
}

// noteCauses marks the critical path, and says what each task waited for.
func (m *queued) noteCauses(table *Timetable, played *queueing.Timetable) {
	taskOf := m.system.taskOf
	waitedFor := m.system.WaitedFor(played)
	for _, job := range played.CriticalJobs(waitedFor) {
		if task := taskOf[job]; task != noTask {
			table.IsCritical[task] = true
		}
	}

	table.waitedFor = make([]taskgraph.Task, len(table.Start))
	for job, task := range taskOf {
		cause := waitedFor[job]
		for cause != queueing.None && taskOf[cause] == noTask {
			cause = waitedFor[cause]
		}
		if task != noTask && cause != queueing.None {
			table.waitedFor[task] = taskOf[cause]
		}
	}
}

// fitTo says how some played times come to the predicted makespan. Time that belongs to no job leads them.
func (m *queued) fitTo(makespan float64, played *queueing.Timetable) (lead, stretch float64) {
	end := played.End() * m.stretch
	if makespan >= end {
		return makespan - end, m.stretch
	}
	return 0, m.stretch * makespan / end
}

// followWorkers moves each task to the lane of the worker that now runs it.
func (m *queued) followWorkers(table *Timetable, played *queueing.Timetable) {
	whereabouts := queueing.NewWhereabouts(m.system.System, m.types.Graph())
	for _, job := range played.Order {
		whereabouts.NoteStart(job, played)
		if task := m.system.taskOf[job]; task != noTask {
			table.Lane[task] = whereabouts.Of(job)
		}
	}
}
