package advisor

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Stage returns the tasks of some types as a run of their own, unplaced and each on one processor, for the schedulers
// that send files. They must not depend on each other. Without types, it takes the one with most time whose tasks do not.
// An unknown name is a *NameError.
func Stage(run *trace.Run, types ...string) (*trace.Run, error) {
	if run.Pinned {
		return nil, ErrPinned
	}
	w, all := untimed(run), run.Graph.Types(taskgraph.ByFunction)
	order, err := w.Order()
	if err != nil {
		return nil, err
	}
	kinds := make([]string, len(w.Jobs))
	for job := range kinds {
		kinds[job] = w.TypeOf(job)
	}
	names := make([]string, len(types))
	for i, name := range types {
		k, err := findType(all, name)
		if err != nil {
			return nil, err
		}
		names[i] = all.Name(k)
	}
	if names, err = chooseStage(w, order, kinds, names, all); err != nil {
		return nil, err
	}
	stage := &taskgraph.Workload{Calls: w.Calls, Files: w.Files}
	for i, job := range w.Jobs {
		if slices.Contains(names, kinds[i]) {
			job.Work = slices.DeleteFunc(slices.Clone(job.Work), func(work taskgraph.Work) bool { return w.Calls.FunctionAt(work.Site).Name == trace.Queueing })
			job.Cores, job.Scaling = 0, nil
			stage.Jobs = append(stage.Jobs, job)
		}
	}
	_, placement := run.Workload()
	staged, err := run.WithWorkload(stage, sched.PlatformOf(placement).Empty())
	if err == nil && len(types) == 0 {
		staged.Warnings = append(slices.Clone(staged.Warnings), trace.Warning{Code: "stage_chosen", Count: len(stage.Jobs), Message: fmt.Sprintf(
			"tasks that share files must be independent, so this is only about the %s of %s; --stage names others", units.Count(len(stage.Jobs), "task"), names[0])})
	}
	return staged, err
}

func chooseStage(w *taskgraph.Workload, order []int, kinds, names []string, all *taskgraph.Types) ([]string, error) {
	const mostTried = 20
	position := make([]int, len(order))
	for i, job := range order {
		position[job] = i
	}
	edges := slices.Clone(w.Dependencies)
	slices.SortFunc(edges, func(a, b taskgraph.Dependency) int { return position[a.From] - position[b.From] })
	check := func(names []string) error {
		follows := slices.Repeat([]int{taskgraph.None}, len(w.Jobs)) // some task of the stage
		for _, d := range edges {
			if slices.Contains(names, kinds[d.From]) {
				follows[d.To] = d.From
			} else {
				follows[d.To] = max(follows[d.To], follows[d.From])
			}
			if follows[d.To] != taskgraph.None && slices.Contains(names, kinds[d.To]) {
				return fmt.Errorf("%w, and %q depends on %q", sched.ErrDependent, w.Jobs[d.To].ID, w.Jobs[follows[d.To]].ID)
			}
		}
		return nil
	}
	if len(names) > 0 {
		return names, check(names)
	}
	for _, k := range largest(all.Len(), mostTried, all.Total) {
		name := all.Name(k)
		if first := slices.Index(kinds, name); first >= 0 && slices.Contains(kinds[first+1:], name) && check([]string{name}) == nil {
			return []string{name}, nil
		}
	}
	return nil, errors.New(sched.ErrDependent.Error() + ", and no large type has several that are")
}

// withBandwidth gives a platform links of 1 Gbit/s if it has none, and bytes would otherwise take a second each.
func withBandwidth(platform sched.Platform, run *trace.Run) (sched.Platform, []trace.Warning) {
	const gigabit = 125e6
	if run.Unit != "s" || slices.ContainsFunc(platform.Processors, func(p sched.Processor) bool { return p.Bandwidth > 0 }) {
		return platform, nil
	}
	platform.Processors = slices.Clone(platform.Processors)
	for i := range platform.Processors {
		platform.Processors[i].Bandwidth = gigabit
	}
	return platform, []trace.Warning{{Code: "assumed_bandwidth", Count: 1, Message: "the master's link is taken to carry 125 MB/s; --bandwidth or --platform says otherwise"}}
}

// Link is the part of a master that sends the tasks their files.
type Link struct {
	// Busy is how long it sends.
	Busy float64
	// HalvedLink and HalvedCode are the gains, in the same schedule, from half the time for all transfers and for all code.
	HalvedLink, HalvedCode float64
}

// link returns nil unless the run has transfers.
func (a *analysis) link() *Link {
	if processors := a.g.Processors(); len(processors) == 0 || processors[len(processors)-1] != sched.Master {
		return nil
	}
	l, calls, scale := &Link{HalvedLink: a.gainAt(a.withFasterNetwork(0.5))}, a.g.Calls(), slices.Repeat([]float64{1}, len(a.work.Total))
	for site := range calls.Sites {
		if f := calls.FunctionAt(site); f.Kind == taskgraph.Code {
			scale[2*site], scale[2*site+1] = 0.5, 0.5
		} else if isNetwork(f) {
			l.Busy += a.work.SiteTotal(site)
		}
	}
	l.HalvedCode = a.gainAt(a.replay(a.edges, a.work.Time, scale))
	return l
}
