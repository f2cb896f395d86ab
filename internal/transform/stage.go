package transform

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// mostStagesTried is how many of the largest types may become the stage when none is named. It is a judgement.
const mostStagesTried = 20

// Stage returns the tasks of some types as a run of their own, unplaced and each on one processor.
// They must not depend on each other. Without names, it takes the type with most time whose tasks do not.
func Stage(run *trace.Run, names []string) (*trace.Run, error) {
	if run.Pinned {
		return nil, ErrPinned
	}
	finder, err := newStageFinder(Untimed(run))
	if err != nil {
		return nil, err
	}

	types := run.Graph.Types(taskgraph.ByFunction)
	var stage []string
	if len(names) == 0 {
		stage, err = finder.largest(types)
	} else {
		stage, err = finder.named(run, names)
	}
	if err != nil {
		return nil, err
	}

	workload := finder.extract(stage)
	_, placement := run.Workload()
	staged, err := run.WithWorkload(workload, sched.PlatformOf(placement).Empty())
	if err != nil {
		return nil, err
	}
	rundata.Of(staged).Origin = nil // a stage is a run of its own, without the rest of the record

	if len(names) == 0 {
		staged.Warnings = append(slices.Clone(staged.Warnings), warning.StageChosen.New(len(workload.Jobs),
			"tasks that share files must be independent, so this is only about the %s of %s; --stage names others",
			units.Count(len(workload.Jobs), "task"), stage[0]))
	}
	return staged, nil
}

// stageFinder looks for stages in a workload. A stage is the names of its types.
type stageFinder struct {
	workload     *taskgraph.Workload
	typeOf       []string               // by job
	dependencies []taskgraph.Dependency // in topological order
}

func newStageFinder(workload *taskgraph.Workload) (*stageFinder, error) {
	order, err := workload.Order()
	if err != nil {
		return nil, err
	}

	f := &stageFinder{workload: workload, typeOf: make([]string, len(order)), dependencies: slices.Clone(workload.Dependencies)}
	position := make([]int, len(order))
	for i, job := range order {
		position[job] = i
		f.typeOf[job] = workload.TypeOf(job)
	}
	slices.SortFunc(f.dependencies, func(a, b taskgraph.Dependency) int { return position[a.From] - position[b.From] })
	return f, nil
}

func (f *stageFinder) named(run *trace.Run, names []string) ([]string, error) {
	finder := naming.FunctionFinder(run)
	var stage []string
	for _, name := range names {
		functions, err := finder.Find(name)
		if err != nil {
			return nil, err
		}
		for _, function := range functions {
			stage = append(stage, run.Graph.Calls().Functions[function].Name)
		}
	}
	return stage, f.checkIndependent(stage)
}

func (f *stageFinder) largest(types *taskgraph.Types) ([]string, error) {
	for _, k := range numeric.Largest(types.Len(), mostStagesTried, types.Total) {
		name := types.Name(k)
		first := slices.Index(f.typeOf, name)
		hasSeveralTasks := first >= 0 && slices.Contains(f.typeOf[first+1:], name)
		if hasSeveralTasks && f.checkIndependent([]string{name}) == nil {
			return []string{name}, nil
		}
	}
	return nil, errors.New(sched.ErrDependent.Error() + ", and no large type has several that are")
}

// checkIndependent refuses a stage in which one job waits for another, if only by way of jobs outside it.
func (f *stageFinder) checkIndependent(stage []string) error {
	jobs := f.workload.Jobs
	waitsFor := slices.Repeat([]int{taskgraph.None}, len(jobs)) // by job: some job of the stage
	for _, d := range f.dependencies {
		if slices.Contains(stage, f.typeOf[d.From]) {
			waitsFor[d.To] = d.From
		} else {
			waitsFor[d.To] = max(waitsFor[d.To], waitsFor[d.From])
		}
		if waitsFor[d.To] != taskgraph.None && slices.Contains(stage, f.typeOf[d.To]) {
			return fmt.Errorf("%w, and %q depends on %q", sched.ErrDependent, jobs[d.To].ID, jobs[waitsFor[d.To]].ID)
		}
	}
	return nil
}

// extract leaves out the jobs' queueing, since a new schedule decides that anew.
func (f *stageFinder) extract(stage []string) *taskgraph.Workload {
	calls := f.workload.Calls
	isQueueing := func(work taskgraph.Work) bool { return calls.FunctionAt(work.Site).Role == graph.Queueing }
	extracted := &taskgraph.Workload{Calls: calls, Files: f.workload.Files, Resources: f.workload.Resources}
	for i, job := range f.workload.Jobs {
		if slices.Contains(stage, f.typeOf[i]) {
			job.Work = slices.DeleteFunc(slices.Clone(job.Work), isQueueing)
			job.LaunchDelay = 0
			job.Cores = 0
			job.Scaling = nil
			extracted.Jobs = append(extracted.Jobs, job)
		}
	}
	return extracted
}
