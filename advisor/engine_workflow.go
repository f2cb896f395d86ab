package advisor

import (
	"fmt"
	"math/rand/v2"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/dispatch"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// workflowEngine starts the changed tasks as cores come free.
type workflowEngine struct {
	*dispatch.Dispatcher
	types    *taskgraph.Types
	makespan float64
	taskOf   []taskgraph.Task // by job
	// pieces has the work of all jobs in turn, and piecesEnd where each job's ends.
	pieces    []taskgraph.TypeTime
	piecesEnd []int32

	shares    []float64 // scratch by type, zero between uses
	durations []float64 // scratch by job
}

// newWorkflowEngine takes the types of the run's graph, or of a variant with other work.
func newWorkflowEngine(run *trace.Run, types *taskgraph.Types) *workflowEngine {
	workload, _ := run.Workload()
	g := types.Graph()
	work := graph.Of(g).Work
	d := &workflowEngine{
		Dispatcher: dispatch.NewEngine(workload, run.Rules()).NewDispatcher(), types: types, makespan: run.Graph.Makespan(),
		taskOf: dispatch.TasksByJob(g), pieces: make([]taskgraph.TypeTime, 0, len(work.Time)), piecesEnd: make([]int32, 1, g.Len()+1),
		shares: make([]float64, types.Len()), durations: make([]float64, g.Len()),
	}
	for _, t := range d.taskOf {
		for k, work := range types.Work(t) {
			d.pieces = append(d.pieces, taskgraph.TypeTime{Type: k, Time: work.Time})
		}
		d.piecesEnd = append(d.piecesEnd, int32(len(d.pieces)))
	}
	return d
}

func (d *workflowEngine) workOf(job int) []taskgraph.TypeTime {
	return d.pieces[d.piecesEnd[job]:d.piecesEnd[job+1]]
}

func (d *workflowEngine) setDurations(changes []change) {
	for _, c := range changes {
		d.shares[c.typ] = c.share
	}
	for job := range d.durations {
		d.durations[job] = 0
		for _, piece := range d.workOf(job) {
			d.durations[job] += float64(piece.Time * (1 - d.shares[piece.Type]))
		}
	}
	for _, c := range changes {
		d.shares[c.typ] = 0
	}
}

func (d *workflowEngine) deal(changes []change) *dispatch.Timetable {
	d.setDurations(changes)
	return d.Run(d.durations)
}

func (d *workflowEngine) replay(changes []change) float64 { return d.deal(changes).Makespan }
func (d *workflowEngine) size() int                       { return len(d.durations) }

// doubts warns if the gain hangs on the luck of one order, as shows when all times stray a little.
func (d *workflowEngine) doubts(changes []change) []trace.Warning {
	const trials, stray, noteworthy, mostTasks = 8, 0.01, 0.02, 50_000 // with more tasks, luck evens out
	if len(changes) == 0 || len(d.durations) > mostTasks || d.makespan == 0 {
		return nil
	}
	strayed := func(changes []change, seed uint64) float64 {
		d.setDurations(changes)
		random := rand.New(rand.NewPCG(seed, 0))
		for job := range d.durations {
			d.durations[job] += (d.durations[job] - d.Claims[job].Unheld) * stray * (2*random.Float64() - 1)
		}
		return d.Run(d.durations).Makespan
	}
	gain := 1 - d.replay(changes)/d.makespan
	least, most := gain, gain
	for seed := range uint64(trials) {
		other := 1 - shareOf(strayed(changes, seed), strayed(nil, seed))
		least, most = min(least, other), max(most, other)
	}
	if max(gain-least, most-gain) <= noteworthy {
		return nil
	}
	return []trace.Warning{{Code: "order_sensitive", Count: 1, Message: fmt.Sprintf(
		"the gain hangs on the order in which tasks happen to start: with times that stray by 1%%, it lies between %s and %s", units.Percent(least), units.Percent(most))}}
}
