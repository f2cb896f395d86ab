// Package workflow reads what workflow engines write. Each reader fills a record, and one builder makes the graph of it.
// docs/workflows.md has the rules.
package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/dispatch"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// The names of time that cannot be tuned, besides dispatch.Queueing.
const (
	staging        = "(staging)"
	queueAndStage  = "(queueing and staging)"
	failedAttempts = "(failed attempts)"
	bookkeeping    = "(cache and bookkeeping)"
)

// task is one attempt at a job, or a join.
type task struct {
	id, kind string
	// code is the time that tuning shortens. What length has beyond that is fixed, under the name fixedAs.
	code, length float64
	fixedAs      string
	start        float64
	// rounding is how much earlier than start + length it may have ended.
	rounding        float64
	cores           int
	machine         string
	inputs, outputs []fileUse
	isJoin          bool
}

func (t *task) end() float64 { return t.start + t.length }

// fail keeps the task's time, but not as code: nothing shows that a faster program would fail sooner.
func (t *task) fail() { t.length, t.code, t.fixedAs = max(t.length, t.code), 0, failedAttempts }

// record is a run as its engine wrote it down.
type record struct {
	ingest.Result
	path  string
	tasks []task
	edges []taskgraph.Dependency
	files fileSet
	// hasStarts is set if the tasks have a start, and origin is then when the run began, if that was before them all.
	hasStarts bool
	origin    *float64
	// machines are those declared. If there are none, starts show how many cores there were.
	machines []dispatch.Pool
	outcomes outcomes
}

// outcomes counts the tasks that did not simply run once.
type outcomes struct {
	failed, retried, aborted, cached, negative, untimed int
}

func newRecord(path string) *record {
	return &record{path: path, Result: ingest.Result{Unit: "s", Workflow: &ingest.Workflow{Edges: ingest.Recorded}}}
}

func (r *record) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", r.path, fmt.Errorf(format, args...))
}

func (r *record) link(from, to int) {
	r.edges = append(r.edges, taskgraph.Dependency{From: from, To: to})
}

// seconds returns a recorded time, or 0 for a negative one.
func (r *record) seconds(time float64) float64 {
	if time < 0 {
		r.outcomes.negative++
	}
	return max(time, 0)
}

// coresOf rounds a share of a core up.
func coresOf(cores float64) int { return int(math.Ceil(min(max(cores, 0), math.MaxInt32))) }

func (r *record) warnOfOutcomes() {
	warn := func(code warning.Code, count int, noun, rule string) {
		r.Warn(code, count, "%s %s", units.Count(count, noun), rule)
	}
	o := r.outcomes
	warn("retried_tasks", o.retried, "attempt", "failed and had a retry; the time lost is fixed overhead")
	warn("failed_tasks", o.failed, "task", "failed for good; the time lost is fixed overhead")
	warn("aborted_tasks", o.aborted, "task", "did not finish, so the advice holds only for the part that ran")
	warn("cached_tasks", o.cached, "task", "had a result from an earlier run, so the advice holds only for what ran this time")
	warn("negative_times", o.negative, "time", "below 0 counted as 0")
	warn("missing_times", o.untimed, "task", "without a recorded time counted as 0")
}

// build checks the record and makes its graph.
func (r *record) build() (*ingest.Result, error) {
	r.warnOfOutcomes()
	r.Workload = r.workload()
	r.warnOfLookalikes()
	order, err := r.Workload.Order()
	if err == nil {
		err = r.place(order)
	}
	if err == nil {
		r.Graph, err = taskgraph.Compile(r.Workload, r.Placement)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.path, err)
	}
	r.warnOfExcess()
	result := r.Result // so that the tasks can be freed
	return &result, nil
}

// warnOfLookalikes points out types that may be one, typed in two ways.
func (r *record) warnOfLookalikes() {
	seen, count, example := map[string]string{}, 0, ""
	for _, f := range r.Workload.Calls.Functions {
		plain := strings.ToLower(strings.TrimRight(norm.NFKC.String(f.Name), ". "))
		if other, found := seen[plain]; found {
			count, example = count+1, fmt.Sprintf("%q and %q", other, f.Name)
		}
		seen[plain] = f.Name
	}
	r.Warn(warning.SimilarTypes, count, "%s differ only in spelling, and count as two types", example)
}

// warnOfExcess doubts a model that takes longer than the run did.
func (r *record) warnOfExcess() {
	const tolerated, wholeSecond = 1.1, 1
	if makespan := r.Graph.Makespan(); r.Measured > 0 && makespan > tolerated*r.Measured+wholeSecond {
		r.Warn(warning.Unreliable, 1, "the tasks need %s, but the whole run is recorded with %s, so their times, edges or cores are wrong",
			units.Time(makespan, "s"), units.Time(r.Measured, "s"))
	}
}

func (r *record) workload() *taskgraph.Workload {
	w := &taskgraph.Workload{Jobs: make([]taskgraph.Job, len(r.tasks)), Files: r.files.list}
	sites := map[string]int{}
	work := make([]taskgraph.Work, 0, 2*len(r.tasks))
	spend := func(name string, kind taskgraph.Kind, time float64) {
		site, known := sites[name]
		if !known {
			site = addFunction(&w.Calls, name, kind)
			sites[name] = site
			if kind != taskgraph.Code {
				w.Calls.Functions[site].Role = fixedRoles[name]
			}
		}
		work = append(work, taskgraph.Work{Site: site, Time: time})
	}
	for i := range r.tasks {
		t, first := &r.tasks[i], len(work)
		isFixed := t.fixedAs == failedAttempts || t.fixedAs == bookkeeping
		if fixed := t.length - t.code; isFixed || fixed > negligible && !t.isJoin {
			spend(cmp.Or(t.fixedAs, staging), taskgraph.Overhead, fixed)
		}
		if !isFixed && !t.isJoin {
			spend(cmp.Or(t.kind, t.id), taskgraph.Code, t.code)
		}
		w.Jobs[i] = taskgraph.Job{ID: t.id, Work: slices.Clip(work[first:]), Cores: t.cores, Inputs: filesOf(t.inputs), Outputs: filesOf(t.outputs)}
	}
	w.Dependencies = r.sizedEdges()
	return w
}

var fixedRoles = map[string]graph.Role{
	staging: graph.Staging, queueAndStage: graph.Staging, bookkeeping: graph.Staging, failedAttempts: graph.FailedAttempts,
}

func addFunction(calls *taskgraph.CallTree, name string, kind taskgraph.Kind) (site int) {
	calls.Sites = append(calls.Sites, taskgraph.Site{Function: len(calls.Functions), Caller: taskgraph.None})
	calls.Functions = append(calls.Functions, taskgraph.Function{Name: name, Kind: kind})
	return len(calls.Sites) - 1
}

// names finds tasks by their ids.
type names map[string]int

var errNoID = errors.New("a task has no id")

// add gives the next task an id that must be new.
func (n names) add(id string, index int) error {
	if _, repeated := n[id]; repeated {
		return fmt.Errorf("two tasks have the id %q", id)
	} else if id == "" {
		return errNoID
	}
	n[id] = index
	return nil
}

// makeIDsUnique numbers the later tasks that share an id.
func (r *record) makeIDsUnique() {
	uses := make(map[string]int, len(r.tasks))
	for i := range r.tasks {
		t := &r.tasks[i]
		for wanted := t.id; uses[t.id] > 0; t.id = fmt.Sprintf("%s #%d", wanted, uses[wanted]) {
			uses[wanted]++
		}
		uses[t.id]++
	}
}
