package workflow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// The keys come in any order, and the first may fill the whole head.
var cromwellStart = regexp.MustCompile(`(?s)^\{\s*"calls"\s*:\s*\{|` +
	`^\{.*"(workflowName"\s*:\s*"|submittedFiles"\s*:\s*\{|workflowProcessingEvents"\s*:\s*\[|executionStatus"\s*:\s*")`)

// IsCromwell reports whether a text begins like the metadata of a run of Cromwell.
func IsCromwell(head []byte) bool { return cromwellStart.Match(head) }

type cromwellReader struct {
	*record
	epoch    time.Time // what the tasks' starts count from
	attempts int
	// withPolling counts the tasks whose command has no time of its own, on a backend that makes them wait.
	withPolling int
}

// ReadCromwell reads the metadata of a run, or the digest that Cromwell's scripts make of it. The path is for messages.
func ReadCromwell(path string, text []byte) (*ingest.Result, error) {
	var root cromwellWorkflow
	if err := json.Unmarshal(text, &root); err != nil {
		return nil, textfile.JSONError(path, text, err)
	}
	r := cromwellReader{record: newRecord(path), epoch: root.firstStart()}
	if _, err := r.readWorkflow(&root, cromwellScope{}); err != nil {
		return nil, r.errorf("%w", err)
	}
	if r.attempts == 0 {
		return nil, r.errorf("the metadata has no calls")
	}
	if err := checkSomethingRan(r.record, r.attempts); err != nil {
		return nil, err
	}

	r.hasStarts = true
	r.origin = new(0.0)
	if !root.End.IsZero() {
		r.Measured = r.outcomes.nonNegative(r.seconds(root.End))
	}
	r.Warn(warning.WaitsInCode, r.withPolling,
		"the backend does not time the commands, so a call's time includes its wait in the queue and Cromwell's polling")
	makeIDsUnique(r.tasks)
	return r.build()
}

func (r *cromwellReader) seconds(moment time.Time) float64 { return moment.Sub(r.epoch).Seconds() }

// firstStart is the workflow's own start or, where that is missing, that of its first call.
func (w *cromwellWorkflow) firstStart() time.Time {
	first := w.Start
	for _, attempts := range w.Calls {
		for i := range attempts {
			if start := attempts[i].Start; !start.IsZero() && (first.IsZero() || start.Before(first)) {
				first = start
			}
		}
	}
	return first
}

// cromwellScope is what the names of a sub-workflow's calls begin with.
type cromwellScope struct {
	id   string // such as "per_sample[3]."
	kind string // such as "per_sample."
}

var (
	// digestShard ends a call's name in a digest.
	digestShard = regexp.MustCompile(`\.shard_\d+$`)
	// nestedScatter is the sub-workflow that Cromwell makes of a scatter within a scatter. The user never named it.
	nestedScatter = regexp.MustCompile(`^ScatterAt\d+_\d+$`)
)

// namesOf returns the id and the kind of a call's shard, without the name of the workflow.
func (s cromwellScope) namesOf(call string, shard int) (id, kind string) {
	name := call[strings.Index(call, ".")+1:]
	name = digestShard.ReplaceAllString(name, "")
	id = s.id + name
	if shard >= 0 {
		id = fmt.Sprintf("%s[%d]", id, shard)
	}
	return id, s.kind + name
}

// readWorkflow adds the tasks of a workflow with the edges among them, and returns its calls.
func (r *cromwellReader) readWorkflow(workflow *cromwellWorkflow, scope cromwellScope) ([]cromwellCall, error) {
	var calls []cromwellCall
	for _, name := range slices.Sorted(maps.Keys(workflow.Calls)) {
		attempts := workflow.Calls[name]
		slices.SortStableFunc(attempts, func(a, b cromwellAttempt) int { return cmp.Or(a.shard()-b.shard(), a.Attempt-b.Attempt) })

		latest := map[int]int{} // the index into calls of each shard
		for i := range attempts {
			attempt := &attempts[i]
			if attempt.Start.IsZero() { // It was never started, or only gathers the shards' outputs.
				continue
			}
			id, kind := scope.namesOf(name, attempt.shard())
			call, hasRun, err := r.readAttempt(attempt, id, kind)
			if err != nil {
				return nil, err
			}
			if !hasRun {
				continue
			}
			if earlier, isRetry := latest[attempt.shard()]; isRetry && calls[earlier].hasFailed {
				r.retry(calls[earlier].last, call.first)
				calls[earlier].continueWith(call)
				continue
			}
			latest[attempt.shard()] = len(calls)
			calls = append(calls, call)
		}
	}
	r.linkCalls(calls, r.seconds(workflow.firstStart()))
	return calls, nil
}

func (r *cromwellReader) readAttempt(attempt *cromwellAttempt, id, kind string) (_ cromwellCall, hasRun bool, _ error) {
	call := cromwellCall{start: r.seconds(attempt.Start), inputs: attempt.Inputs, outputs: attempt.Outputs}
	if attempt.SubWorkflowMetadata != nil {
		err := r.readSubWorkflow(&call, attempt.SubWorkflowMetadata, id, kind)
		return call, true, err
	}
	if attempt.SubWorkflowID != "" {
		return call, false, fmt.Errorf("the calls of the sub-workflow %s are missing: get the metadata with ?expandSubWorkflows=true", id)
	}

	status := attempt.status()
	r.attempts++
	r.outcomes.count(status)
	if attempt.End.IsZero() {
		return call, false, nil
	}
	t, err := r.taskOf(attempt, status)
	if err != nil {
		return call, false, fmt.Errorf("call %s: %w", id, err)
	}
	t.id = id
	t.kind = kind
	call.first = r.add(t)
	call.last = call.first
	call.end = max(r.seconds(attempt.End), call.start)
	call.hasFailed = status == failed
	return call, true, nil
}

// readSubWorkflow puts the inner calls between two joins: Cromwell starts none before all inputs are there,
// and hands on no output before all have ended.
func (r *cromwellReader) readSubWorkflow(call *cromwellCall, workflow *cromwellWorkflow, id, kind string) error {
	scope := cromwellScope{id: id + ".", kind: kind + "."}
	if outer := strings.LastIndex(kind, ".") + 1; nestedScatter.MatchString(kind[outer:]) {
		scope.kind = kind[:outer]
	}
	call.first = r.addJoin("(start of " + id + ")")
	inner, err := r.readWorkflow(workflow, scope)
	if err != nil {
		return err
	}

	call.last = r.addJoin("(end of " + id + ")")
	call.end = call.start
	r.link(call.first, call.last)
	for _, c := range inner {
		r.link(call.first, c.first)
		r.link(c.last, call.last)
		call.end = max(call.end, c.end)
		// A nested scatter lists no values of its own.
		call.inputs = append(call.inputs, c.inputs...)
		call.outputs = append(call.outputs, c.outputs...)
	}
	return nil
}

func (a *cromwellAttempt) status() status {
	switch {
	case a.End.IsZero():
		return aborted
	case a.CallCaching.Hit && a.ExecutionStatus == "Done":
		return cached
	case a.ExecutionStatus == "Done" || a.ExecutionStatus == "":
		return completed
	case a.ExecutionStatus == "Failed" || a.ExecutionStatus == "RetryableFailure":
		return failed
	}
	return aborted
}

// taskOf has a task start when it gets its token, since until then it waits under the limit on concurrent jobs.
func (r *cromwellReader) taskOf(attempt *cromwellAttempt, status status) (task, error) {
	start := attempt.Start
	if _, granted := attempt.event("RequestingExecutionToken"); granted.After(start) && granted.Before(attempt.End) {
		start = granted
	}
	t := task{start: r.seconds(start), length: r.outcomes.nonNegative(attempt.End.Sub(start).Seconds())}
	switch status {
	case completed:
		t.code = min(max(r.commandTime(attempt, start), 0), t.length)
	case cached:
		// Copying the earlier results took this run's time, but no machine.
		t.overhead = bookkeeping
		r.outcomes.cached++
		return t, nil
	default:
		t.fail()
	}
	err := readRuntimeAttributes(attempt, &t)
	return t, err
}

// commandTime returns how long the user's command ran or, where the backend does not say, how long that had the job.
func (r *cromwellReader) commandTime(attempt *cromwellAttempt, start time.Time) float64 {
	if attempt.UserCommandTimeSeconds != nil {
		return *attempt.UserCommandTimeSeconds
	}
	if began, ended := attempt.event("UserAction"); !ended.IsZero() {
		return ended.Sub(began).Seconds()
	}

	if !strings.HasPrefix(strings.ToLower(attempt.Backend), "local") {
		r.withPolling++
	}
	handedOver, _ := attempt.event("RunningJob")
	cachedAt, _ := attempt.event("UpdatingCallCache")
	storedAt, _ := attempt.event("UpdatingJobStore")
	return cmp.Or(cachedAt, storedAt, attempt.End).Sub(cmp.Or(handedOver, start)).Seconds()
}

// readRuntimeAttributes knows the names of WDL, and those that a cluster's configuration commonly has instead.
func readRuntimeAttributes(attempt *cromwellAttempt, t *task) error {
	attributes := attempt.RuntimeAttributes
	cpu := string(cmp.Or(attributes.CPU, attributes.CPUs, "0"))
	cores, err := textfile.Numbers{}.Parse(cpu)
	if err != nil {
		return fmt.Errorf("%q is not a number of cores", cpu)
	}
	t.cores = wholeCores(cores)

	memory, unit := attempt.memory()
	mebibytes, err := parseMemory(textfile.Numbers{}, string(memory), unit)
	t.requestMemory(mebibytes)
	return err
}
