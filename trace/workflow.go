package trace

import (
	"errors"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// Evidence says how a part of a workflow's graph is known.
type Evidence string

// The kinds of evidence. With an Unknown order there is no limit on cores, and with Unknown edges there are none.
const (
	Recorded  Evidence = ingest.Recorded
	Inferred  Evidence = ingest.Inferred
	Simulated Evidence = ingest.Simulated
	Unknown   Evidence = ingest.Unknown
)

// Queueing is the function for the time that tasks waited although their inputs and their cores were there.
const Queueing = queueing.Queueing

// Workflow says what is known of an engine's run, and what is guessed.
type Workflow struct {
	Edges, Order Evidence
	// Basis tells people what Inferred edges rest on.
	Basis string
	// Joins is how many of the graph's tasks have no work, and only stand for many inferred edges.
	Joins int
}

// OnCores returns a Workflow's run as its engine would dispatch it on so many cores. What was measured no longer holds.
func (r *Run) OnCores(cores int) (*Run, error) {
	if r.Workflow == nil || cores < 1 {
		return nil, errors.New("only a workflow's run can be dealt to other cores, and it needs at least one")
	}

	workload, _ := r.Workload()
	rules := queueing.Unlimited(len(workload.Jobs), r.queues()).OnOneHost(cores)
	if err := rules.Check(); err != nil {
		return nil, err
	}
	dispatched, err := r.simulatedOnHosts(rules)
	if err == nil && r.hasBetterOrderThan(dispatched) {
		dispatched, err = r.inOwnOrderOn(dispatched)
	}
	if err != nil {
		return nil, err
	}

	tooWide := 0
	for _, job := range workload.Jobs {
		if job.Cores > cores {
			tooWide++
		}
	}
	if tooWide > 0 {
		dispatched.warn(warning.TooFewCores.New(tooWide,
			"%s had more cores than there are now; each takes them all, for its recorded time", units.Count(tooWide, "task")))
	}
	return dispatched, nil
}

// hasBetterOrderThan reports whether a simulated run has lost only the lead that the engine's order had over the simulator's.
func (r *Run) hasBetterOrderThan(dispatched *Run) bool {
	own := r.queues()
	return own.HasHosts() && own.Unexplained < 0 &&
		len(dispatched.Graph.Processors()) >= len(r.Graph.Processors()) &&
		dispatched.Graph.Makespan() > r.Graph.Makespan()
}

// inOwnOrderOn returns the run in the order that it has, on the cores and under the rules of a simulated one.
func (r *Run) inOwnOrderOn(dispatched *Run) (*Run, error) {
	workload, placement := r.Workload()
	_, simulated := dispatched.Workload()
	processors := make([]taskgraph.Processor, len(simulated.Processors))
	copy(processors, placement.Processors)
	for i := range processors {
		processors[i].Name = simulated.Processors[i].Name
	}
	placement.Processors = processors
	kept, err := r.compiled(workload, placement)
	if err != nil {
		return nil, err
	}

	rules := r.queues().OnOneHost(len(processors))
	queueing.OfWorkload(workload, rules).Calibrate(queueing.Durations(workload), kept.Graph.Makespan())
	rundata.Of(kept).Queues = rules
	rundata.Of(kept).Usage = rundata.Of(r).Usage
	kept.Workflow = dispatched.Workflow
	return kept, nil
}
