package graphfile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/replay/queueing"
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
	rules := &queueing.Rules{}
	isSound := true
	for _, p := range r.Engine.Pools {
		rules.Hosts = append(rules.Hosts, queueing.Host(p))
		isSound = isSound && p.Cores >= 0
	}
	for _, q := range r.Engine.Quotas {
		rules.Pools = append(rules.Pools, queueing.Pool{Name: q.Name, Size: q.Jobs, IsQuota: true})
		isSound = isSound && q.Jobs > 0 && q.Jobs <= queueing.MaxCores && len(rules.Hosts) == 1
	}
	if !isSound || rules.Check() != nil || rules.Cores() == 0 {
		return r.errorAt(r.keyOffsets["engine"], "an engine has from 1 to %d cores, and quotas of 1 or more only with one pool",
			queueing.MaxCores)
	}

	for _, t := range r.tasks {
		if !t.item.Claim.fits(rules) {
			return r.errorAt(t.offset, "task %q claims a pool or quota that the engine lacks, or a time below 0", t.item.ID)
		}
		rules.Claims = append(rules.Claims, t.item.Claim.forSimulator())
	}
	r.queues = rules
	return nil
}

func (c claim) quota() int32 { return *cmp.Or(c.Quota, new(int32(queueing.None))) }

func (c claim) fits(rules *queueing.Rules) bool {
	hasHost := c.Pool >= 0 && int(c.Pool) < len(rules.Hosts)
	hasQuota := c.quota() >= queueing.None && int(c.quota()) < len(rules.Pools)
	return hasHost && hasQuota && min(c.Patience, c.Unheld) >= 0
}

func (c claim) forSimulator() queueing.Claim {
	converted := queueing.Claim{Host: c.Pool, Rank: c.Rank, LaunchDelay: c.Patience, Unheld: c.Unheld}
	if c.quota() != queueing.None {
		converted.Needs = []queueing.Need{{Pool: c.quota(), Amount: 1}}
	}
	return converted
}

func claimOf(rules *queueing.Rules, job int) claim {
	own := rules.Claims[job]
	c := claim{Pool: own.Host, Rank: own.Rank, Patience: own.LaunchDelay, Unheld: own.Unheld}
	if quota := rules.QuotaOf(job); quota != queueing.None {
		c.Quota = &quota
	}
	return c
}

func engineOf(r *ingest.Result) *engine {
	if r.Workflow == nil {
		return nil
	}
	e := &engine{Edges: r.Workflow.Edges, Order: r.Workflow.Order, Basis: r.Workflow.Basis}
	rules := cmp.Or(r.Queues, &queueing.Rules{})
	for _, host := range rules.Hosts {
		e.Pools = append(e.Pools, pool(host))
	}
	for _, q := range rules.Quotas() {
		e.Quotas = append(e.Quotas, quota{Name: q.Name, Jobs: q.Size})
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
	if r.Queues != nil {
		t.Claim = claimOf(r.Queues, index)
		t.resourceUse = resourceUseOf(r.Queues, index)
	}
	return t
}
