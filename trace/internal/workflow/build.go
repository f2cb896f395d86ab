package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

const (
	// toleratedExcess is how many times the recorded makespan the model may take before the record counts as wrong.
	// It is a choice: a simulated order may be a little worse than the engine's own, but not by a tenth.
	toleratedExcess = 1.1
	// makespanRounding allows for engines that record the makespan in whole seconds.
	makespanRounding = 1.0
)

// build checks the record and makes its graph.
func (r *record) build() (*ingest.Result, error) {
	r.outcomes.warn(&r.Result)
	r.warnOfCache()
	r.Workload = workloadOf(r)
	r.Usage = r.usageByJob()
	warnOfSimilarTypes(&r.Result)

	order, err := r.Workload.Order()
	if err != nil {
		return nil, r.errorf("%w", err)
	}
	if err := r.place(order); err != nil {
		return nil, r.errorf("%w", err)
	}
	r.Graph, err = taskgraph.Compile(r.Workload, r.Placement)
	if err != nil {
		return nil, r.errorf("%w", err)
	}
	warnIfLongerThanRecorded(&r.Result)

	// A copy lets the record's tasks be freed.
	result := r.Result
	return &result, nil
}

func (r *record) usageByJob() []rundata.Usage {
	if !slices.ContainsFunc(r.tasks, func(t task) bool { return t.usage != rundata.Usage{} }) {
		return nil
	}
	usage := make([]rundata.Usage, len(r.tasks))
	for job := range r.tasks {
		usage[job] = r.tasks[job].usage
	}
	return usage
}

// workloadOf makes a job of each task. Its overhead comes first, and then its code.
func workloadOf(r *record) *taskgraph.Workload {
	var calls ingest.FlatCalls
	jobs := make([]taskgraph.Job, len(r.tasks))

	// The work of all jobs shares one array, which saves an allocation for each.
	work := make([]taskgraph.Work, 0, 2*len(r.tasks))
	for i := range r.tasks {
		t := &r.tasks[i]
		first := len(work)
		work = appendWork(work, t, &calls)
		jobs[i] = taskgraph.Job{
			ID:      t.id,
			Work:    slices.Clip(work[first:]),
			Cores:   t.cores,
			Inputs:  filesOf(t.inputs),
			Outputs: filesOf(t.outputs),
		}
	}

	return &taskgraph.Workload{
		Calls:        calls.Tree,
		Jobs:         jobs,
		Dependencies: edgesWithBytes(r.tasks, r.edges),
		Files:        r.files.list,
	}
}

func appendWork(work []taskgraph.Work, t *task, calls *ingest.FlatCalls) []taskgraph.Work {
	if t.isJoin {
		return work
	}
	if rest := t.length - t.code; rest > negligible || t.overhead.isWholeTask() {
		work = append(work, taskgraph.Work{Site: calls.SiteOf(overheadFunctions[t.overhead]), Time: rest})
	}
	if !t.overhead.isWholeTask() {
		function := codeFunction(cmp.Or(t.kind, t.id))
		work = append(work, taskgraph.Work{Site: calls.SiteOf(function), Time: t.code})
	}
	return work
}

// warnOfSimilarTypes points out types that may be one, spelt in two ways, such as "align" and "Align".
func warnOfSimilarTypes(result *ingest.Result) {
	spellingOf := map[string]string{}
	count := 0
	example := ""
	for _, function := range result.Workload.Calls.Functions {
		plain := strings.ToLower(strings.TrimRight(norm.NFKC.String(function.Name), ". "))
		if other, isSeen := spellingOf[plain]; isSeen {
			count++
			example = fmt.Sprintf("%q and %q", other, function.Name)
		}
		spellingOf[plain] = function.Name
	}
	result.Warn(warning.SimilarTypes, count, "%s differ only in spelling, and count as two types", example)
}

// warnIfLongerThanRecorded doubts a model that takes longer than the run did.
func warnIfLongerThanRecorded(result *ingest.Result) {
	makespan := result.Graph.Makespan()
	if result.Measured > 0 && makespan > toleratedExcess*result.Measured+makespanRounding {
		result.Warn(warning.Unreliable, 1,
			"the tasks need %s, but the whole run is recorded with %s, so their times, edges or cores are wrong",
			units.Time(makespan, "s"), units.Time(result.Measured, "s"))
	}
}
