package graphfile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/dispatch"
	"github.com/pathtune/pathtune/internal/timemodel"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

func (r *reader) readFiles() error {
	index := map[string]int{}
	for i, name := range slices.Sorted(maps.Keys(r.Files)) {
		if r.Files[name] < 0 {
			return r.errorAt(r.keyOffsets["files"], "the file %q has a size below 0", name)
		}
		index[name], r.workload.Files = i, append(r.workload.Files, taskgraph.File{Name: name, Size: r.Files[name]})
	}
	for i, t := range r.tasks {
		job := &r.workload.Jobs[i]
		for n, name := range slices.Concat(t.item.Files, t.item.Outputs) {
			switch file, known := index[name]; {
			case !known:
				return r.errorAt(t.offset, `task %q names the file %q, which has no size in "files"%s`, job.ID, name, suggest.Nearest(name, maps.Keys(index)))
			case n < len(t.item.Files):
				job.Inputs = append(job.Inputs, file)
			default:
				job.Outputs = append(job.Outputs, file)
			}
		}
	}
	return nil
}

func (r *reader) readEngine() error {
	e, at := r.Engine, r.keyOffsets["engine"]
	if e == nil {
		return nil
	}
	r.workflow = &ingest.Workflow{Edges: cmp.Or(e.Edges, ingest.Recorded), Order: cmp.Or(e.Order, ingest.Unknown), Basis: e.Basis}
	if !slices.Contains([]string{ingest.Recorded, ingest.Inferred, ingest.Unknown}, r.workflow.Edges) ||
		!slices.Contains([]string{ingest.Recorded, ingest.Simulated, ingest.Unknown}, r.workflow.Order) || (r.workflow.Order == ingest.Unknown) != (len(e.Pools) == 0) {
		return r.errorAt(at, `an engine's "edges" are recorded, inferred or unknown, and its "order" is recorded or simulated if it has "pools", and else unknown`)
	}
	if r.Pinned || slices.ContainsFunc(r.workload.Dependencies, func(d taskgraph.Dependency) bool { return d.Delay > 0 }) {
		return r.errorAt(at, `a graph with an "engine" is not pinned, and its edges have no delay`)
	}
	for _, job := range r.workload.Jobs {
		if len(job.Work) == 0 {
			r.workflow.Joins++
		}
	}
	if len(e.Pools) == 0 {
		return nil
	}
	return r.readRules()
}

func (r *reader) readRules() error {
	rules, isSound := &dispatch.Rules{}, true
	for _, p := range r.Engine.Pools {
		rules.Pools, isSound = append(rules.Pools, dispatch.Pool(p)), isSound && p.Cores >= 0
	}
	for _, q := range r.Engine.Quotas {
		rules.Quotas, isSound = append(rules.Quotas, dispatch.Quota(q)), isSound && q.Jobs > 0 && q.Jobs <= dispatch.MaxCores && len(rules.Pools) == 1
	}
	if !isSound || rules.Check() != nil || rules.Cores() == 0 {
		return r.errorAt(r.keyOffsets["engine"], "an engine has from 1 to %d cores, and quotas of 1 or more only with one pool", dispatch.MaxCores)
	}
	for _, t := range r.tasks {
		c := dispatch.Claim{Pool: t.item.Claim.Pool, Quota: *cmp.Or(t.item.Claim.Quota, new(int32(taskgraph.None))), Rank: t.item.Claim.Rank}
		c.Patience, c.Unheld = t.item.Claim.Patience, t.item.Claim.Unheld
		if c.Pool < 0 || int(c.Pool) >= len(rules.Pools) || c.Quota < taskgraph.None || int(c.Quota) >= len(rules.Quotas) || min(c.Patience, c.Unheld) < 0 {
			return r.errorAt(t.offset, "task %q claims a pool or quota that the engine lacks, or a time below 0", t.item.ID)
		}
		rules.Claims = append(rules.Claims, c)
	}
	r.workflow.Rules = rules
	return nil
}

func engineOf(w *ingest.Workflow) *engine {
	if w == nil {
		return nil
	}
	e := &engine{Edges: w.Edges, Order: w.Order, Basis: w.Basis}
	rules := cmp.Or(w.Rules, &dispatch.Rules{})
	for _, p := range rules.Pools {
		e.Pools = append(e.Pools, pool(p))
	}
	for _, q := range rules.Quotas {
		e.Quotas = append(e.Quotas, quota(q))
	}
	return e
}

func sizesOf(files []taskgraph.File) map[string]float64 {
	sizes := make(map[string]float64, len(files))
	for _, file := range files {
		sizes[file.Name] = file.Size
	}
	return sizes
}

// withNeeds adds what a job needs beyond its time.
func (t task) withNeeds(r *ingest.Result, index int) task {
	job := r.Workload.Jobs[index]
	namesOf := func(files []int) (names []string) {
		for _, file := range files {
			names = append(names, r.Workload.Files[file].Name)
		}
		slices.Sort(names)
		return names
	}
	t.Cores, t.Spec, t.Files, t.Outputs = job.Cores, timemodel.Of(job.Scaling), namesOf(job.Inputs), namesOf(job.Outputs)
	if r.Workflow != nil && r.Workflow.Rules != nil {
		c := r.Workflow.Rules.Claims[index]
		if t.Claim = (claim{Pool: c.Pool, Rank: c.Rank, Patience: c.Patience, Unheld: c.Unheld}); c.Quota != taskgraph.None {
			t.Claim.Quota = &c.Quota
		}
	}
	return t
}
