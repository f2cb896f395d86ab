package graphfile

import (
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/base/suggest"
	"github.com/pathtune/pathtune/internal/replay/queueing"
)

// This file has the key "resources", and each task's "holds", "takes" and "gives".

// mostUnits keeps every sum of units far from overflow, here and in the page's script.
const mostUnits = 1 << 50

// readResources adds a pool for each named resource to the rules, and each task's needs to its claim.
func (r *reader) readResources() error {
	if r.result.Queues == nil && len(r.Resources) > 0 {
		r.result.Queues = &queueing.Rules{}
		for _, t := range r.tasks {
			r.result.Queues.Claims = append(r.result.Queues.Claims, queueing.Claim{Rank: t.item.Claim.Rank})
		}
	}

	poolNamed := map[string]int32{}
	for _, resource := range slices.Sorted(maps.Keys(r.Resources)) {
		size := r.Resources[resource]
		if size < 0 || size > mostUnits {
			return r.errorAtKey("resources", "the resource %q has %d units: it must have from 0 to %d", resource, size, mostUnits)
		}
		poolNamed[resource] = int32(len(r.result.Queues.Pools))
		r.result.Queues.Pools = append(r.result.Queues.Pools, queueing.Pool{Name: resource, Size: size})
	}

	for job := range r.tasks {
		if err := r.readNeeds(job, poolNamed); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readNeeds(job int, poolNamed map[string]int32) error {
	t := r.tasks[job]
	used := map[string]bool{}
	for _, named := range t.item.namedNeeds() {
		pool, isKnown := poolNamed[named.resource]
		size := r.Resources[named.resource]
		switch {
		case !isKnown:
			return r.errorAt(t.offset, `task %q names the resource %q, which is not in "resources"%s`,
				t.item.ID, named.resource, suggest.Nearest(named.resource, maps.Keys(poolNamed)))
		case used[named.resource]:
			return r.errorAt(t.offset, "task %q names the resource %q twice", t.item.ID, named.resource)
		case named.Use == queueing.Holds && (named.Amount < 0 || named.Amount > size):
			return r.errorAt(t.offset, "task %q holds %d units of %q, which has %d", t.item.ID, named.Amount, named.resource, size)
		}
		used[named.resource] = true
		named.Pool = pool
		r.result.Queues.Claims[job].Needs = append(r.result.Queues.Claims[job].Needs, named.Need)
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
		needs = append(needs, namedNeed{resource: resource, Need: queueing.Need{Use: queueing.Takes}})
	}
	for _, resource := range u.Gives {
		needs = append(needs, namedNeed{resource: resource, Need: queueing.Need{Use: queueing.Gives}})
	}
	return needs
}

// resourcesOf leaves out the quotas, which belong to the engine. The rules may be nil.
func resourcesOf(rules *queueing.Rules) map[string]int {
	sizes := map[string]int{}
	for _, pool := range rules.Resources() {
		sizes[pool.Name] = pool.Size
	}
	return sizes
}

func resourceUseOf(rules *queueing.Rules, job int) resourceUse {
	use := resourceUse{Holds: map[string]int{}}
	for _, need := range rules.Claims[job].Needs {
		pool := rules.Pools[need.Pool]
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
