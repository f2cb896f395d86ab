package graphfile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
)

// This file has the keys "resources", and each task's "holds", "takes", "gives" and "used".

// mostUnitsMoved is the most that a task may take or give, since the simulator follows each unit. A writer takes one for each
// thread that may read, and the recorder follows no more threads than this.
const mostUnitsMoved = 4096

// poolKey finds a pool. The host is queueing.None for one that all tasks share.
type poolKey struct {
	resource string
	host     int32
}

// readResources adds a pool for each named resource to the rules, and each task's needs to its claim.
func (r *reader) readResources() error {
	pools := r.listedPools()
	if r.result.Queues == nil && len(pools) > 0 {
		r.result.Queues = &queueing.Rules{}
		for _, t := range r.tasks {
			listed := t.item.Claim
			converted := queueing.Claim{Rank: listed.Rank, Tie: listed.Tie, Prefers: listed.Prefers, IsDealt: listed.IsDealt}
			converted.Nesting = listed.Nesting
			r.result.Queues.Claims = append(r.result.Queues.Claims, converted)
		}
	}

	poolOf := map[poolKey]int32{}
	for _, pool := range pools {
		if pool.Size < 0 || pool.Size > queueing.MaxUnits {
			return r.errorAtKey("resources", "the resource %q has %d units: it must have from 0 to %d",
				pool.Name, pool.Size, queueing.MaxUnits)
		}
		key := poolKey{pool.Name, queueing.None}
		if _, isShared := poolOf[key]; isShared {
			return r.errorAtKey("engine", "the resource %q is listed twice", pool.Name)
		}
		if pool.IsLocal {
			key.host = pool.Host
		}
		poolOf[key] = int32(len(r.result.Queues.Pools))
		r.result.Queues.Pools = append(r.result.Queues.Pools, pool)
	}

	for job := range r.tasks {
		if err := r.readNeeds(job, poolOf); err != nil {
			return err
		}
	}
	return r.readQueues(poolOf)
}

// listedPools returns those of the file and of its engine, the shared ones first.
func (r *reader) listedPools() []queueing.Pool {
	e := cmp.Or(r.Engine, &engine{})
	var pools []queueing.Pool
	add := func(sizes map[string]int, pool queueing.Pool) {
		for _, resource := range slices.Sorted(maps.Keys(sizes)) {
			pool.Name = resource
			pool.Size = sizes[resource]
			pool.Limit = queueing.Declared
			if slices.Contains(e.Inferred, resource) {
				pool.Limit = queueing.Inferred
			}
			pools = append(pools, pool)
		}
	}

	add(r.Resources, queueing.Pool{})
	for _, resource := range e.Unlimited {
		pools = append(pools, queueing.Pool{Name: resource, Size: queueing.MaxUnits, Limit: queueing.NoLimit})
	}
	for index, h := range e.Hosts {
		add(h.Resources, queueing.Pool{IsLocal: true, Host: int32(index)})
	}
	return pools
}

func (r *reader) readNeeds(job int, poolOf map[poolKey]int32) error {
	t := r.tasks[job]
	used := map[string]queueing.Use{}
	for _, named := range t.item.namedNeeds() {
		pool, isKnown := poolOf[poolKey{named.resource, queueing.None}]
		if !isKnown {
			pool, isKnown = poolOf[poolKey{named.resource, t.item.Claim.Host}]
		}
		if !isKnown {
			return r.errorAt(t.offset, `task %q names the resource %q, which is not in "resources"%s`,
				t.item.ID, named.resource, suggest.Nearest(named.resource, maps.Keys(r.Resources)))
		}

		size := r.result.Queues.Pools[pool].Size
		earlier, isUsed := used[named.resource]
		takesAndGives := earlier == queueing.Takes && named.Use == queueing.Gives
		switch {
		case isUsed && !takesAndGives:
			return r.errorAt(t.offset, "task %q names the resource %q twice", t.item.ID, named.resource)
		case named.Use == queueing.Holds && (named.Amount < 0 || named.Amount > size):
			return r.errorAt(t.offset, "task %q holds %d units of %q, which has %d", t.item.ID, named.Amount, named.resource, size)
		case named.Use != queueing.Holds && (named.Amount < 0 || named.Amount > mostUnitsMoved):
			return r.errorAt(t.offset, "task %q moves %d units of %q: it must be from 1 to %d",
				t.item.ID, named.Amount, named.resource, mostUnitsMoved)
		}
		used[named.resource] = named.Use
		named.Pool = pool
		r.result.Queues.Claims[job].Needs = append(r.result.Queues.Claims[job].Needs, named.Need)
	}
	return nil
}

// readUsage leaves the result without any if no task has the key "used".
func (r *reader) readUsage() error {
	for job := range r.tasks {
		t := r.tasks[job]
		if t.item.Used == (usage{}) {
			continue
		}
		if min(t.item.Used.PeakMemory, t.item.Used.Cores) < 0 {
			return r.errorAt(t.offset, "task %q has used less than no memory or cores", t.item.ID)
		}
		if r.result.Usage == nil {
			r.result.Usage = make([]rundata.Usage, len(r.tasks))
		}
		r.result.Usage[job] = rundata.Usage(t.item.Used)
	}
	return nil
}

// namedNeed is a need whose pool is still to be looked up.
type namedNeed struct {
	queueing.Need
	resource string
}

func (u resourceUse) namedNeeds() []namedNeed {
	var needs []namedNeed
	for _, resource := range slices.Sorted(maps.Keys(u.Holds)) {
		needs = append(needs, namedNeed{resource: resource, Need: queueing.Need{Use: queueing.Holds, Amount: u.Holds[resource]}})
	}
	for _, resource := range u.Takes {
		needs = append(needs, namedNeed{resource: resource, Need: queueing.Need{Use: queueing.Takes, Amount: u.Units[resource]}})
	}
	for _, resource := range u.Gives {
		needs = append(needs, namedNeed{resource: resource, Need: queueing.Need{Use: queueing.Gives, Amount: u.Units[resource]}})
	}
	return needs
}

// resourcesOf leaves out the pools that belong to the engine. The rules may be nil.
func resourcesOf(rules *queueing.Rules) map[string]int {
	if rules == nil {
		return nil
	}
	sizes := map[string]int{}
	for _, pool := range rules.Pools {
		if !pool.IsQuota && !pool.IsLocal && pool.Limit != queueing.NoLimit {
			sizes[pool.Name] = pool.Size
		}
	}
	return sizes
}

// addResources notes what only a workflow knows of its pools.
func (e *engine) addResources(pools []queueing.Pool) {
	for _, pool := range pools {
		if pool.Limit == queueing.NoLimit {
			e.Unlimited = append(e.Unlimited, pool.Name)
			continue
		}
		if pool.Limit == queueing.Inferred {
			e.Inferred = append(e.Inferred, pool.Name)
		}
		if pool.IsLocal {
			e.Hosts[pool.Host].Resources[pool.Name] = pool.Size
		}
	}
	e.Unlimited = slices.Compact(slices.Sorted(slices.Values(e.Unlimited)))
	e.Inferred = slices.Compact(slices.Sorted(slices.Values(e.Inferred)))
}

func resourceUseOf(rules *queueing.Rules, job int) resourceUse {
	use := resourceUse{Holds: map[string]int{}, Units: map[string]int{}}
	for _, need := range rules.Claims[job].Needs {
		pool := rules.Pools[need.Pool]
		if need.Use != queueing.Holds && need.Amount > 1 {
			use.Units[pool.Name] = need.Amount
		}
		switch {
		case pool.IsQuota:
		case need.Use == queueing.Takes:
			use.Takes = append(use.Takes, pool.Name)
		case need.Use == queueing.Gives:
			use.Gives = append(use.Gives, pool.Name)
		default:
			use.Holds[pool.Name] = need.Amount
		}
	}
	return use
}
