package queueing

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// This file states rules as part of a workload, which is how schedulers take them. The rules may be nil throughout.

// WithDemands returns the workload with the resources that its jobs hold, and with their launch delays.
// Queueing that held no cores is no longer part of their work.
//
// Neither a job's cores nor its memory can span hosts. So where that matters, a job that is to run on the same hosts stays
// on its own. Any other processors count as one host.
func WithDemands(workload *taskgraph.Workload, rules *Rules, onSameHosts bool) *taskgraph.Workload {
	if onSameHosts && rules.bindsToHosts(workload) {
		workload = boundToHosts(withPools(workload, rules), rules)
	} else {
		workload = WithResources(workload, rules)
	}
	if rules == nil || !rules.hasQueueing() {
		return workload
	}
	workload = withQueueing(workload, rules, make([]float64, len(workload.Jobs)))
	hasDependency := make([]bool, len(workload.Jobs))
	for _, dependency := range workload.Dependencies {
		hasDependency[dependency.To] = true
	}
	for job, claim := range rules.Claims {
		workload.Jobs[job].LaunchDelay = claim.LaunchDelay
		if !hasDependency[job] { // so every schedule begins with the unexplained time, and none passes it off as a gain
			workload.Jobs[job].LaunchDelay += max(rules.Unexplained, 0)
		}
	}
	return workload
}

// WithResources returns the workload with a resource for each pool, quotas included, and those of all hosts as one.
func WithResources(workload *taskgraph.Workload, rules *Rules) *taskgraph.Workload {
	if rules == nil || len(rules.Pools) == 0 {
		return workload
	}
	return withPools(workload, rules.OnOneHost(0))
}

func (r *Rules) bindsToHosts(workload *taskgraph.Workload) bool {
	if r == nil || len(r.Hosts) < 2 || slices.ContainsFunc(r.Hosts, func(host Host) bool { return host.Cores == 0 }) {
		return false
	}
	hasWideJob := slices.ContainsFunc(workload.Jobs, func(job taskgraph.Job) bool { return job.Cores > 1 })
	return hasWideJob || slices.ContainsFunc(r.Pools, func(pool Pool) bool { return pool.IsLocal && pool.Limit != NoLimit })
}

// boundToHosts changes the workload's jobs. It numbers the cores as Place does.
func boundToHosts(workload *taskgraph.Workload, rules *Rules) *taskgraph.Workload {
	hosts := make([]taskgraph.Host, len(rules.Hosts))
	first := 0
	for i, host := range rules.Hosts {
		hosts[i] = taskgraph.Host{First: first, Count: host.Cores}
		first += host.Cores
	}
	for job, claim := range rules.Claims {
		if len(workload.Jobs[job].Work) > 0 { // a join ran nowhere
			workload.Jobs[job].Host = hosts[claim.Host]
		}
	}
	return workload
}

// withPools leaves out the pools without a limit, and those whose units pass from one job to another, which no scheduler knows.
func withPools(original *taskgraph.Workload, rules *Rules) *taskgraph.Workload {
	workload := original.WithJobs(slices.Clone(original.Jobs))
	workload.Resources = nil

	isPassedOn := rules.passedOn()
	resourceOf := slices.Repeat([]int{None}, len(rules.Pools))
	for i, pool := range rules.Pools {
		if !isPassedOn[i] && pool.Limit != NoLimit {
			resourceOf[i] = len(workload.Resources)
			workload.Resources = append(workload.Resources, taskgraph.Resource{Name: rules.uniqueName(pool), Size: pool.Size})
		}
	}

	for job, claim := range rules.Claims {
		var holds []taskgraph.Hold
		for _, need := range claim.Needs {
			if resourceOf[need.Pool] != None {
				amount := min(need.Amount, rules.Pools[need.Pool].Size)
				holds = append(holds, taskgraph.Hold{Resource: resourceOf[need.Pool], Amount: amount})
			}
		}
		workload.Jobs[job].Holds = holds
	}
	return workload
}

func (r *Rules) uniqueName(pool Pool) string {
	switch {
	case pool.IsQuota:
		return "tasks of " + pool.Name
	case pool.IsLocal:
		return fmt.Sprintf("%s of host %d", pool.Name, pool.Host)
	}
	return pool.Name
}

// PoolPassedOn returns the first pool from which a job takes a unit or to which it gives one, as with a bounded queue.
func (r *Rules) PoolPassedOn() (name string, hasAny bool) {
	if r == nil {
		return "", false
	}
	first := slices.Index(r.passedOn(), true)
	if first < 0 {
		return "", false
	}
	return r.Pools[first].Name, true
}

// passedOn says of each pool whether any job takes from it or gives to it.
func (r *Rules) passedOn() []bool {
	isPassedOn := make([]bool, len(r.Pools))
	for _, claim := range r.Claims {
		for _, need := range claim.Needs {
			isPassedOn[need.Pool] = isPassedOn[need.Pool] || need.Use != Holds
		}
	}
	return isPassedOn
}
