package workflow

import (
	"maps"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// mostStartLag is how many seconds Cromwell may take to start a call whose inputs are there.
// It is a judgement: in the published metadata of Cromwell's own tests, the lag is 1 to 3 s.
const mostStartLag = 5.0

// cromwellCall is one shard of a call with all its attempts, or one run of a sub-workflow.
type cromwellCall struct {
	// first is the task that waits for its inputs, and last the one that others wait for.
	first, last int
	// start is when Cromwell found it ready, before any wait for room.
	start, end      float64
	inputs, outputs []string
	hasFailed       bool
}

func (c *cromwellCall) continueWith(retry cromwellCall) {
	c.last = retry.last
	c.end = retry.end
	c.outputs = retry.outputs
	c.hasFailed = retry.hasFailed
}

func (c *cromwellCall) began() instant { return readyAt(c.start, c.first) }
func (c *cromwellCall) ended() instant { return endOf(c.last, c.start, c.end) }

// linkCalls makes each call of one workflow wait for those whose outputs it has as inputs, and that had ended by its start.
//
// An input that an expression computed matches no output. But then the call starts later than its other inputs explain,
// and it is taken to wait for all calls that had ended.
func (r *cromwellReader) linkCalls(calls []cromwellCall, workflowStart float64) {
	producersOf := map[string][]instant{}
	var ends []instant
	for i := range calls {
		ends = append(ends, calls[i].ended())
		for _, value := range eachOnce(calls[i].outputs) {
			producersOf[value] = append(producersOf[value], calls[i].ended())
		}
	}
	for _, producers := range producersOf {
		slices.SortFunc(producers, byTime)
	}

	consumersOf := map[string][]instant{}
	var late []instant
	for i := range calls {
		call := &calls[i]
		explainedUntil := workflowStart
		for _, value := range eachOnce(call.inputs) {
			if count, _ := slices.BinarySearchFunc(producersOf[value], call.began(), byTime); count > 0 {
				explainedUntil = max(explainedUntil, producersOf[value][count-1].time)
				consumersOf[value] = append(consumersOf[value], call.began())
			}
		}
		if call.start-explainedUntil > mostStartLag {
			late = append(late, call.began())
		}
	}

	for _, value := range slices.Sorted(maps.Keys(consumersOf)) {
		r.linkToThoseEnded(producersOf[value], consumersOf[value])
		// Two calls may well have the same number by chance, but not the same path.
		if !strings.Contains(value, "/") {
			r.noteGuessedEdges()
		}
	}
	matched := len(r.edges)
	r.linkToThoseEnded(ends, late)
	if len(r.edges) > matched {
		r.noteGuessedEdges()
	}
}

func eachOnce(values []string) []string {
	slices.Sort(values)
	return slices.Compact(slices.Clone(values))
}

func (r *cromwellReader) noteGuessedEdges() {
	if r.Workflow.Edges == ingest.Inferred {
		return
	}
	r.Workflow.Edges = ingest.Inferred
	r.Workflow.Basis = "the calls' inputs, outputs and times"
	r.Warn(warning.InferredEdges, 1, "files do not show all dependencies, so some are inferred from %s", r.Workflow.Basis)
}
