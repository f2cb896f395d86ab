package graphfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// Read reads a graph file's text. The path is for messages.
func Read(path string, data []byte) (*ingest.Result, error) {
	d, err := parse(path, data)
	if err != nil {
		return nil, err
	}
	r := reader{document: d, functionIndex: map[string]int{}, outermostSite: map[int]int{}, jobIndex: map[string]int{}}
	for _, stage := range []func() error{r.readFunctions, r.readCalls, r.readTasks, r.readModels, r.readFiles, r.readEdges, r.place, r.readPlatform, r.readLocations, r.migrate, r.checkLimits, r.readEngine, r.readResources} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	result := &ingest.Result{Workload: &r.workload, Placement: r.placement, Unit: d.Unit, Pinned: d.Pinned, Limits: d.Limits, Workflow: r.workflow, Queues: r.queues}
	for _, t := range d.traffic {
		if count := len(r.placement.Processors); min(t.item.From, t.item.To) < 0 || max(t.item.From, t.item.To) >= count || t.item.Messages < 0 || t.item.Bytes < 0 {
			return nil, d.errorAt(t.offset, "traffic is between two of the %d processors, counted from 0, and is not negative", count)
		}
		result.Traffic = append(result.Traffic, t.item)
	}
	if result.Farms, err = r.readFarms(); err != nil {
		return nil, err
	}
	var cycle *taskgraph.CycleError
	if result.Graph, err = taskgraph.Compile(&r.workload, r.placement); errors.As(err, &cycle) {
		return nil, fmt.Errorf("%w%w", d.errorAt(d.tasks[r.jobIndex[cycle.Tasks[0]]].offset, ""), err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if o := d.Origin; o != nil {
		result.Events, result.Measured, result.Matched, result.Unmatched, result.Warnings = o.Events, o.Measured, o.Matched, o.Unmatched, o.Warnings
		result.SamplePeriod = o.SamplePeriod
	}
	const mostShown = 5
	unknown := slices.Compact(slices.Sorted(slices.Values(d.unknownKeys)))
	result.Warn(warning.UnknownKeys, len(unknown), "%s has keys that mean nothing to pathtune: %s", path, strings.Join(unknown[:min(len(unknown), mostShown)], ", "))
	return result, nil
}

type reader struct {
	*document
	workload      taskgraph.Workload
	placement     taskgraph.Placement
	workflow      *ingest.Workflow
	queues        *queueing.Rules
	functionIndex map[string]int
	outermostSite map[int]int // by function
	jobIndex      map[string]int
}

func (r *reader) readFunctions() error {
	for _, f := range r.functions {
		if _, repeated := r.functionIndex[f.item.Name]; repeated || f.item.Name == "" {
			return r.errorAt(f.offset, "each function needs a name of its own, and %q is not one", f.item.Name)
		}
		r.workload.Calls.Functions[r.function(f.item.Name)] = taskgraph.Function(f.item)
	}
	return nil
}

func (r *reader) function(name string) int {
	index, known := r.functionIndex[name]
	if !known {
		f := taskgraph.Function{Name: name}
		if name == fixedFunction {
			f.Kind = taskgraph.Overhead
		}
		index = len(r.workload.Calls.Functions)
		r.functionIndex[name] = index
		r.workload.Calls.Functions = append(r.workload.Calls.Functions, f)
	}
	return index
}

func (r *reader) readCalls() error {
	for i, c := range r.calls {
		site := taskgraph.Site{Function: r.function(c.item.Function), Caller: taskgraph.None, Visits: c.item.Visits}
		if c.item.Caller != nil {
			site.Caller = *c.item.Caller
		}
		if c.item.Function == "" || site.Caller < taskgraph.None || site.Caller >= i {
			return r.errorAt(c.offset, "call %d needs a function, and its caller must be an earlier call", i)
		}
		if site.Caller == taskgraph.None {
			r.outermostSite[site.Function] = i
		}
		r.workload.Calls.Sites = append(r.workload.Calls.Sites, site)
	}
	return nil
}

// siteFor returns the site for a function's time that comes without a call path.
func (r *reader) siteFor(name string) int {
	function := r.function(name)
	site, known := r.outermostSite[function]
	if !known {
		site = len(r.workload.Calls.Sites)
		r.outermostSite[function] = site
		r.workload.Calls.Sites = append(r.workload.Calls.Sites, taskgraph.Site{Function: function, Caller: taskgraph.None})
	}
	return site
}

func (r *reader) readTasks() error {
	if len(r.tasks) == 0 {
		return r.errorAt(r.keyOffsets["tasks"], `the graph has no "tasks"`)
	}
	for i, t := range r.tasks {
		id := string(t.item.ID)
		if id == "" {
			return r.errorAt(t.offset, `task number %d has no "id"`, i+1)
		}
		if _, repeated := r.jobIndex[id]; repeated {
			return r.errorAt(t.offset, "two tasks have the id %q", id)
		}
		r.jobIndex[id] = i
		work, err := r.workOf(t.item)
		if err != nil {
			return r.errorAt(t.offset, "task %q %v", id, err)
		}
		r.workload.Jobs = append(r.workload.Jobs, taskgraph.Job{ID: id, Work: work, Durations: t.item.Durations, Cores: t.item.Cores})
	}
	return nil
}

func (r *reader) workOf(t task) ([]taskgraph.Work, error) {
	if len(t.Durations) > 0 && t.Duration == nil && t.Work == nil {
		t.Duration = new(stat.Mean(t.Durations, nil))
	}
	if scaling, err := t.Scaling(); t.Times != nil && t.Duration == nil && t.Work == nil && scaling != nil {
		t.Duration = new(scaling.Time(max(t.Cores, 1)))
	} else if t.IsGiven() && err != nil {
		return nil, fmt.Errorf("cannot be molded: %w", err)
	}
	times := t.Work
	switch {
	case t.Work != nil && (t.Duration != nil || t.Type != ""):
		return nil, errors.New(`has "work", which takes the place of "type" and "duration"`)
	case t.Duration != nil:
		times = map[string]float64{string(cmp.Or(t.Type, t.ID)): *t.Duration}
	case t.Work == nil && t.Fixed == nil:
		return nil, errors.New(`has neither "duration" nor "work"`)
	case t.Work == nil:
		times = map[string]float64{}
	}
	if t.Fixed != nil {
		times[fixedFunction] += *t.Fixed
	}
	names := slices.Sorted(maps.Keys(times))
	for _, name := range names {
		if times[name] < 0 {
			return nil, fmt.Errorf("takes %v: a time must be 0 or more", times[name])
		}
	}
	work, err := r.splitWork(t.Split, times)
	for _, name := range names {
		if time, unsplit := times[name]; unsplit {
			work = append(work, taskgraph.Work{Site: r.siteFor(name), Time: time})
		}
	}
	return work, err
}

// splitWork divides each function's time among its parts in proportion, so that editing "work" is enough.
// It removes from times what it has dealt with.
func (r *reader) splitWork(parts []part, times map[string]float64) ([]taskgraph.Work, error) {
	sums := map[string]float64{}
	for _, p := range parts {
		if p.Call < 0 || p.Call >= len(r.calls) || p.Time < 0 {
			return nil, fmt.Errorf(`has a "split" with call %d and time %v: the call must be in "calls", and the time 0 or more`, p.Call, p.Time)
		}
		sums[r.calls[p.Call].item.Function] += p.Time
	}
	var work []taskgraph.Work
	for _, p := range parts {
		name := r.calls[p.Call].item.Function
		if sums[name] > 0 {
			p.Time *= times[name] / sums[name]
		}
		work = append(work, taskgraph.Work{Site: p.Call, Time: p.Time, Resumed: p.Resumed})
	}
	maps.DeleteFunc(times, func(name string, time float64) bool {
		sum, isSplit := sums[name]
		return isSplit && (sum > 0 || time == 0)
	})
	return work, nil
}

// readModels gives each task its own time model, or else that of its type.
func (r *reader) readModels() error {
	ofType := map[string]*taskgraph.Scaling{}
	for _, name := range slices.Sorted(maps.Keys(r.Models)) {
		var err error
		if _, known := r.functionIndex[name]; !known {
			return r.errorAt(r.keyOffsets["models"], "there is a model for the type %q, which no task has%s", name, suggest.Nearest(name, maps.Keys(r.functionIndex)))
		} else if ofType[name], err = r.Models[name].Scaling(); err != nil {
			return r.errorAt(r.keyOffsets["models"], "the type %q: %v", name, err)
		}
	}
	for i, t := range r.tasks {
		if t.item.IsGiven() {
			r.workload.Jobs[i].Scaling, _ = t.item.Scaling() // workOf has checked it
		} else if len(ofType) > 0 {
			r.workload.Jobs[i].Scaling = ofType[r.workload.TypeOf(i)]
		}
	}
	return nil
}

func (r *reader) readEdges() error {
	for n, e := range slices.Concat(r.edges, r.waits) {
		var ends [2]int
		for i, id := range [2]name{e.item.From, e.item.To} {
			var known bool
			if ends[i], known = r.jobIndex[string(id)]; id == "" {
				return r.errorAt(e.offset, `an edge needs both "from" and "to"`)
			} else if !known {
				return r.errorAt(e.offset, "an edge names the task %q, which does not exist%s", id, suggest.Nearest(string(id), maps.Keys(r.jobIndex)))
			}
		}
		if e.item.Delay < 0 || e.item.Bytes < 0 {
			return r.errorAt(e.offset, "the edge from %q to %q has a negative delay or size", e.item.From, e.item.To)
		}
		if n >= len(r.edges) {
			r.placement.Waits = append(r.placement.Waits, taskgraph.Wait{From: ends[0], To: ends[1]})
			continue
		}
		r.workload.Dependencies = append(r.workload.Dependencies, taskgraph.Dependency{From: ends[0], To: ends[1], Delay: e.item.Delay, Bytes: e.item.Bytes, Kind: e.item.Kind})
	}
	return nil
}

func (r *reader) checkLimits() error {
	for _, name := range slices.Sorted(maps.Keys(r.Limits)) {
		if limit := r.Limits[name]; limit < 0 || limit > 1 {
			return r.errorAt(r.keyOffsets["limits"], "the limit of %q is %v: it must be a share from 0 to 1, such as 0.3", name, limit)
		}
	}
	return nil
}
