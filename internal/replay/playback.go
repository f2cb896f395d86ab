package replay

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// Hardware times the tasks and messages of a Playback. It is called in the order of time.
type Hardware interface {
	// Start begins a task on a processor, which may be graph.NoProcessor. It reports whether the task takes time there.
	// If so, the hardware's owner calls Playback.End when it is done.
	Start(task taskgraph.Task, processor int32, now float64) (takesTime bool)
	// Send returns when one task hears that another has ended, without the delay of the edge between them.
	Send(from, to Endpoint, now float64) (arrival float64)
}

// Endpoint is where a task runs. Both are graph.NoProcessor for the meeting point of a collective.
type Endpoint struct {
	// Recorded is its processor in the graph, and Processor the one that runs it now. They differ where workers change places.
	Recorded, Processor int32
}

// Playback plays a model's run on other hardware, which several runs may share. So its caller holds the clock:
// after Begin, it calls Step or End, whichever is due first, until IsFinished.
type Playback struct {
	*queueing.Simulator
	machine *machine
	jobOf   []int32 // by task
	stretch float64
}

// NewPlayback plays the model's tasks on their processors, which they change only as workers do.
// So a model that would choose among the cores of its hosts is played in its recorded order.
func NewPlayback(model Model, hardware Hardware) *Playback {
	stretch := 1.0
	if withQueues, ok := model.(*queued); ok {
		stretch = withQueues.stretch
		if withQueues.system.HasHosts() {
			model = withQueues.recorded
		}
	}

	g := model.Types().Graph()
	system := model.jobs()
	m := &machine{
		hardware:    hardware,
		system:      system,
		whereabouts: queueing.NewWhereabouts(system.System, g),
		sink:        graph.Of(g).Edges.Sink(),
	}
	m.whereabouts.MoveOnlyJobs()
	simulator := system.NewSimulatorOn(m)
	m.table = simulator.Timetable()
	return &Playback{Simulator: simulator, machine: m, jobOf: system.byTask(g), stretch: stretch}
}

// End tells of the end of a task that took time.
func (p *Playback) End(task taskgraph.Task, now float64) {
	p.machine.running--
	p.Simulator.End(p.jobOf[task], now)
}

// Makespan returns the length of a finished run that began at time 0. On the hardware of the record it is the model's own.
func (p *Playback) Makespan() float64 { return p.Timetable().Makespan * p.stretch }

// IsDeadlocked reports whether the run can never finish. Only the order of InFixedOrder is then known to work.
func (p *Playback) IsDeadlocked() bool {
	return p.machine.running == 0 && !p.HasSteps() && !p.IsFinished()
}

// machine translates between the simulator's jobs and the hardware's tasks and processors.
type machine struct {
	hardware    Hardware
	system      *jobs
	whereabouts *queueing.Whereabouts
	table       *queueing.Timetable
	sink        int32
	running     int // the tasks whose end the hardware has yet to tell
}

func (m *machine) Start(job int32, now float64) (finish float64, isKnown bool) {
	m.whereabouts.NoteStart(job, m.table)
	task := m.system.taskOf[job]
	takesTime := task != noTask && m.hardware.Start(task, m.whereabouts.Of(job), now)
	if takesTime {
		m.running++
	}
	return now, !takesTime
}

func (m *machine) Send(edge queueing.Edge, now float64) float64 {
	const source = 0
	if edge.From == source || edge.To == m.sink {
		return now
	}
	return m.hardware.Send(m.endpointOf(edge.From), m.endpointOf(edge.To), now)
}

func (m *machine) endpointOf(job int32) Endpoint {
	return Endpoint{Recorded: m.whereabouts.Recorded(job), Processor: m.whereabouts.Of(job)}
}
