package requests

import (
	"slices"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// onHost returns the rules with the limits that hold under some settings. They share the run's claims.
func (w *workflow) onHost(settings Settings) *queueing.Rules {
	rules := *w.rules
	rules.Hosts = slices.Clone(rules.Hosts)
	rules.Pools = slices.Clone(rules.Pools)
	if w.needsKnownMemory(settings) {
		rules.Pools = slices.Clone(w.knownPools())
	}

	for _, limit := range settings.Host {
		if limit.Resource == Cores {
			for host := range rules.Hosts {
				rules.Hosts[host].Cores = limit.Units
			}
		}
		for i, pool := range rules.Pools {
			if isOf(pool, limit.Resource) {
				rules.Pools[i].Size = limit.Units
				rules.Pools[i].Limit = queueing.Declared
			}
		}
	}
	return &rules
}

func isOf(pool queueing.Pool, resource string) bool { return !pool.IsQuota && pool.Name == resource }

// needsKnownMemory reports whether more tasks may now run at once on a host whose memory the record does not show.
// A gain must then not count on more memory than the run had.
func (w *workflow) needsKnownMemory(settings Settings) bool {
	changesCores := slices.ContainsFunc(settings.Requests, func(r Request) bool { return r.Resource == Cores })
	return changesCores && unitsOf(settings.Host, Memory) == 0 && w.knownPools() != nil
}

// poolsWithKnownMemory limits memory without a limit to the most that was held at once. It returns nil if there is none.
func (w *workflow) poolsWithKnownMemory() []queueing.Pool {
	if !slices.Contains(w.rules.WithoutLimit(), Memory) || w.isOnCluster() {
		return nil
	}
	pools := slices.Clone(w.rules.Pools)
	for i, peak := range w.mostHeld() {
		if isOf(pools[i], Memory) && pools[i].Limit == queueing.NoLimit {
			pools[i].Size = peak
			pools[i].Limit = queueing.Inferred
		}
	}
	return pools
}

// mostHeld returns for each pool the most that jobs held at once in the run itself. A replay, which knows no limit, may hold more.
func (w *workflow) mostHeld() []int {
	peaks := make([]int, len(w.rules.Pools))
	table := replay.ModelOf(w.run, w.run.Graph.Types(taskgraph.ByFunction)).Timetable(nil)
	for pool, held := range w.useOver(staysOf(table)).byPool {
		peaks[pool] = int(held.Peak())
	}
	for _, claim := range w.rules.Claims { // A job that takes no time must fit too.
		for _, need := range claim.Needs {
			peaks[need.Pool] = max(peaks[need.Pool], need.Amount)
		}
	}
	return peaks
}

// limitsUnder returns the most of each resource that one task can have, cores first. Those without a limit are left out.
func (w *workflow) limitsUnder(settings Settings) []Amount {
	var limits []Amount
	raise := func(resource string, units int) {
		known := slices.IndexFunc(limits, func(limit Amount) bool { return limit.Resource == resource })
		if known < 0 {
			limits = append(limits, Amount{Resource: resource, Units: units})
		} else {
			limits[known].Units = max(limits[known].Units, units)
		}
	}

	rules := w.onHost(settings)
	for _, host := range rules.Hosts {
		if host.Cores > 0 {
			raise(Cores, host.Cores)
		}
	}
	for _, pool := range rules.Pools {
		if !pool.IsQuota && pool.Limit != queueing.NoLimit {
			raise(pool.Name, pool.Size)
		}
	}
	return limits
}

// unitsOf returns 0 for a resource that is not among the amounts.
func unitsOf(amounts []Amount, resource string) int {
	for _, amount := range amounts {
		if amount.Resource == resource {
			return amount.Units
		}
	}
	return 0
}
