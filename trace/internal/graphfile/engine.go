package graphfile

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// This file has the key "engine" of a workflow, and each task's "claim".

func (r *reader) readEngine() error {
	e := r.Engine
	if e == nil {
		return nil
	}

	workflow := &ingest.Workflow{Edges: cmp.Or(e.Edges, ingest.Recorded), Order: cmp.Or(e.Order, ingest.Unknown), Basis: e.Basis}
	hasHosts := len(e.Hosts) > 0
	if !isValidEvidence(workflow, hasHosts) {
		return r.errorAtKey("engine", `an engine's "edges" are recorded, inferred or unknown, `+
			`and its "order" is recorded or simulated if it has "pools", and else unknown`)
	}
	hasDelay := func(d taskgraph.Dependency) bool { return d.Delay > 0 }
	if r.Pinned || slices.ContainsFunc(r.workload.Dependencies, hasDelay) {
		return r.errorAtKey("engine", `a graph with an "engine" is not pinned, and its edges have no delay`)
	}

	for _, job := range r.workload.Jobs {
		if len(job.Work) == 0 {
			workflow.Joins++
		}
	}
	r.result.Workflow = workflow

	if !hasHosts {
		return nil
	}
	return r.readRules()
}

// isValidEvidence allows an order only with hosts, since without a limit on cores no task waits for its turn.
func isValidEvidence(workflow *ingest.Workflow, hasHosts bool) bool {
	validOrders := []string{ingest.Unknown}
	if hasHosts {
		validOrders = []string{ingest.Recorded, ingest.Simulated}
	}
	validEdges := []string{ingest.Recorded, ingest.Inferred, ingest.Unknown}
	return slices.Contains(validEdges, workflow.Edges) && slices.Contains(validOrders, workflow.Order)
}

func (r *reader) readRules() error {
	rules := &queueing.Rules{Unexplained: r.Engine.Unexplained}
	isValid := true
	for _, h := range r.Engine.Hosts {
		rules.Hosts = append(rules.Hosts, queueing.Host{Name: h.Name, Cores: h.Cores})
		isValid = isValid && h.Cores >= 0
	}
	for _, q := range r.Engine.Quotas {
		rules.Pools = append(rules.Pools, queueing.Pool{Name: q.Name, Size: q.Tasks, IsQuota: true})
		isValid = isValid && q.Tasks > 0 && q.Tasks <= queueing.MaxCores && len(rules.Hosts) == 1
	}
	if !isValid || rules.Check() != nil || rules.Cores() == 0 {
		return r.errorAtKey("engine", "an engine has from 1 to %d cores, and quotas of 1 or more only with one pool", queueing.MaxCores)
	}

	for _, listed := range r.tasks {
		t := &listed.item
		if !t.Claim.fits(rules) {
			return r.errorAt(listed.offset, "task %q claims a pool or quota that the engine lacks, or a time below 0", t.ID)
		}
		rules.Claims = append(rules.Claims, t.Claim.forSimulator())
	}
	r.result.Queues = rules
	return nil
}

// quotaIndex returns queueing.None for a task under no quota.
func (c claim) quotaIndex() int32 {
	if c.Quota == nil {
		return queueing.None
	}
	return *c.Quota
}

func (c claim) fits(rules *queueing.Rules) bool {
	isKnownHost := c.Host >= 0 && int(c.Host) < len(rules.Hosts)
	isKnownQuota := c.quotaIndex() >= queueing.None && int(c.quotaIndex()) < len(rules.Pools)
	return isKnownHost && isKnownQuota && min(c.LaunchDelay, c.Unheld) >= 0
}

func (c claim) forSimulator() queueing.Claim {
	converted := queueing.Claim{Host: c.Host, Rank: c.Rank, Tie: c.Tie, LaunchDelay: c.LaunchDelay, Unheld: c.Unheld}
	if c.quotaIndex() != queueing.None {
		converted.Needs = []queueing.Need{{Pool: c.quotaIndex(), Amount: 1}}
	}
	return converted
}

func claimOf(rules *queueing.Rules, job int) claim {
	own := rules.Claims[job]
	c := claim{Host: own.Host, Rank: own.Rank, Tie: own.Tie, IsDealt: own.IsDealt, LaunchDelay: own.LaunchDelay, Unheld: own.Unheld}
	c.Prefers = own.Prefers
	c.Nesting = own.Nesting
	if index := rules.QuotaOf(job); index != queueing.None {
		c.Quota = &index
	}
	return c
}

// engineOf returns nil for a run that is no workflow. The rules may be nil.
func engineOf(workflow *ingest.Workflow, rules *queueing.Rules) *engine {
	if workflow == nil {
		return nil
	}
	e := &engine{Edges: workflow.Edges, Order: workflow.Order, Basis: workflow.Basis}
	if rules == nil {
		return e
	}

	e.Unexplained = rules.Unexplained
	for _, h := range rules.Hosts {
		e.Hosts = append(e.Hosts, host{Name: h.Name, Cores: h.Cores, Resources: map[string]int{}})
	}
	for _, pool := range rules.Quotas() {
		e.Quotas = append(e.Quotas, quota{Name: pool.Name, Tasks: pool.Size})
	}
	e.addResources(rules.Pools[len(e.Quotas):])
	return e
}
