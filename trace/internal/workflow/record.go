package workflow

import (
	"fmt"
	"math"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// record is a run as its engine wrote it down. A reader fills it, and then calls build.
type record struct {
	ingest.Result
	path    string // for messages
	options Options
	tasks   []task
	edges   []taskgraph.Dependency
	files   fileSet

	// hasStarts is set if every task has a start.
	hasStarts bool
	// origin is when the run began, if that is known and was before all starts.
	origin *float64

	// machines are those that the input declares. If there are none, the starts show how many cores there were.
	machines []queueing.Host
	// limits has what the input declares of memory and named resources, for the whole run.
	limits []amount
	// declaresAllLimits is set if a resource that limits lacks is known to have had none.
	declaresAllLimits bool

	outcomes outcomes
}

// task is one attempt at a job, or a join. Times are in seconds.
type task struct {
	id string
	// kind names what it runs: the process, rule, package or program. Tasks of one kind are tuned together.
	kind string

	start float64
	// length is how long it held its cores.
	length float64
	// code is the part of length that tuning shortens.
	code float64
	// overhead says what the rest of length is.
	overhead overhead
	// rounding is how much earlier than start + length it may have ended, since the engine rounds its times.
	rounding float64

	cores   int    // 0 if not known
	machine string // empty if not known
	// requests has what it asked for besides cores.
	requests []amount
	usage    rundata.Usage
	inputs   []fileUse
	outputs  []fileUse

	// isJoin marks a task that takes no time and no core, and only passes dependencies on.
	isJoin bool
}

// amount is so many units of a resource. Those of rundata.Memory are mebibytes.
type amount struct {
	resource string
	units    int
}

func (t *task) end() float64 { return t.start + t.length }

// fail keeps the task's time, but not as code: nothing shows that a faster program would fail sooner.
func (t *task) fail() {
	t.length = max(t.length, t.code)
	t.code = 0
	t.overhead = failedAttempt
}

func newRecord(path string) *record {
	result := ingest.Result{Unit: "s", Workflow: &ingest.Workflow{Edges: ingest.Recorded}}
	return &record{path: path, Result: result}
}

func (r *record) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", r.path, fmt.Errorf(format, args...))
}

// add appends a task, and returns its index.
func (r *record) add(t task) int {
	r.tasks = append(r.tasks, t)
	return len(r.tasks) - 1
}

// link makes one task wait for another. The edge gets its bytes when the graph is built.
func (r *record) link(from, to int) {
	r.edges = append(r.edges, taskgraph.Dependency{From: from, To: to, Kind: graph.PlainEdge})
}

// retry makes a task the next attempt after one that failed.
func (r *record) retry(failedTask, next int) {
	r.link(failedTask, next)
	r.outcomes.failed--
	r.outcomes.retried++
}

// wholeCores rounds a share of a core up.
func wholeCores(cores float64) int {
	return int(math.Ceil(min(max(cores, 0), math.MaxInt32)))
}
