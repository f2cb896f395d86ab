package requests

import (
	"cmp"
	"slices"
	"sync"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// workflow is a run with its jobs grouped by step.
type workflow struct {
	run      *trace.Run
	workload *taskgraph.Workload
	rules    *queueing.Rules
	usage    []rundata.Usage // by job, or nil
	// knownPools returns nil if the limit on memory is known. Only other cores need it; see needsKnownMemory.
	knownPools func() []queueing.Pool
	// steps has those with most time first.
	steps     []*step
	stepNamed map[string]*step
}

// step is a process or rule. An engine gives all its tasks the same settings, failed attempts included.
type step struct {
	name      string
	jobs      []int
	time      float64
	hasFailed bool
}

func newWorkflow(run *trace.Run) (*workflow, error) {
	if !replay.TraitsOf(run).SharesCores {
		return nil, ErrNoEngine
	}
	workload, _ := run.Workload()
	w := &workflow{run: run, workload: workload, rules: replay.RulesOf(run), usage: rundata.Of(run).Usage, stepNamed: map[string]*step{}}
	w.knownPools = sync.OnceValue(w.poolsWithKnownMemory)

	retryOf := w.retries()
	for job := range workload.Jobs {
		last := job
		for next, isRetried := retryOf[last]; isRetried; next, isRetried = retryOf[last] {
			last = next
		}
		name := workload.TypeOf(last)
		if name == "" {
			continue
		}
		s := w.stepNamed[name]
		if s == nil {
			s = &step{name: name}
			w.stepNamed[name] = s
			w.steps = append(w.steps, s)
		}
		s.jobs = append(s.jobs, job)
		s.time += workload.Jobs[job].Time()
		s.hasFailed = s.hasFailed || last != job
	}
	slices.SortFunc(w.steps, func(a, b *step) int { return cmp.Or(cmp.Compare(b.time, a.time), cmp.Compare(a.name, b.name)) })
	return w, nil
}

// retries maps each failed attempt to the next. An attempt has no code, so only its retry tells its step.
func (w *workflow) retries() map[int]int {
	isFailure := func(work taskgraph.Work) bool {
		return w.workload.Calls.FunctionAt(work.Site).Role == graph.FailedAttempts
	}
	retryOf := map[int]int{}
	for _, edge := range w.workload.Dependencies {
		if slices.ContainsFunc(w.workload.Jobs[edge.From].Work, isFailure) && w.workload.TypeOf(edge.From) == "" {
			retryOf[edge.From] = edge.To
		}
	}
	return retryOf
}

// askedBy returns what a job asked for in the run.
func (w *workflow) askedBy(job int, resource string) int {
	if resource == Cores {
		return max(w.workload.Jobs[job].Cores, 1)
	}
	for _, need := range w.rules.Claims[job].Needs {
		if need.Use == queueing.Holds && isOf(w.rules.Pools[need.Pool], resource) {
			return need.Amount
		}
	}
	return 0
}

// asked returns the most that any task of a step asked for.
func (w *workflow) asked(s *step, resource string) int {
	most := 0
	for _, job := range s.jobs {
		most = max(most, w.askedBy(job, resource))
	}
	return most
}

// usedBy returns 0 where the record does not say.
func (w *workflow) usedBy(job int, resource string) float64 {
	switch {
	case w.usage == nil:
		return 0
	case resource == Cores:
		return w.usage[job].Cores
	case resource == Memory:
		return w.usage[job].PeakMemory
	}
	return 0
}

// used returns the most that any task of a step used, or 0 if that is not known. Engines miss the use of very short tasks,
// so a task without a figure is passed over if a longer one has one.
func (w *workflow) used(s *step, resource string) float64 {
	var most, longestMeasured, longest float64
	for _, job := range s.jobs {
		time := w.workload.Jobs[job].Time()
		longest = max(longest, time)
		if used := w.usedBy(job, resource); used > 0 {
			most = max(most, used)
			longestMeasured = max(longestMeasured, time)
		}
	}
	if longestMeasured < longest {
		return 0
	}
	return most
}
