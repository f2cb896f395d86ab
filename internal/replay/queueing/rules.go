package queueing

import (
	"fmt"
	"slices"
)

// MaxCores is the most that all hosts together may have. Each core becomes a processor of the graph.
const MaxCores = 1 << 16

// MaxUnits is the most that a pool may have. It keeps every sum of units far from overflow, here and in the page's script.
const MaxUnits = 1 << 50

// Rules say how much can run at once, and what goes first.
type Rules struct {
	// Hosts is empty if jobs keep the processors that they have. Otherwise each job takes any free cores of its host.
	Hosts []Host
	// Pools has everything but cores that jobs wait for. Quotas come first.
	Pools []Pool
	// Claims has an entry for each job, as taskgraph.Graph.Job numbers them.
	Claims []Claim
	// Unexplained is what a recorded run took beyond its replay under these rules. It belongs to no job, and is added to
	// every makespan. It is below 0 if the engine found a better order than the simulator does.
	Unexplained float64
}

// Host is a pool of cores: a machine, or several among which an engine chooses freely. With 0 cores it has no limit.
type Host struct {
	Name  string
	Cores int
}

// Pool is a stock of some resource, such as a host's memory, licences, a server, or the places in a bounded queue.
type Pool struct {
	Name string
	// Size is how many units the pool has at the start of the run.
	Size int
	// IsQuota is set if the pool limits how many tasks of one type run at once. Name is then that type.
	IsQuota bool
	// Limit says how Size is known.
	Limit Limit
	// IsLocal is set if the pool belongs to one Host, as its memory does. Other hosts may have a pool of the same name.
	IsLocal bool
	Host    int32
	Kind    PoolKind
	// Workers has the processors of a crew, in rising order. Its Size counts the workers beyond those.
	Workers []int32
	// Serving is set for a crew whose tasks nest.
	Serving Serving
	// Polling is for a Master.
	Polling Polling
	// Resized is 0, or how many workers such a crew is taken to have in place of those. No more are in tasks at once.
	Resized int
}

// Limit says how the size of a pool is known.
type Limit uint8

// The ways to know it.
const (
	Declared Limit = iota // the input states it
	Inferred              // it is the most that was held at once, and jobs waited as if there were no more
	NoLimit               // nothing shows a limit: the size is MaxUnits, and the pool only keeps what jobs ask for
)

// Claim is what a job asks for.
type Claim struct {
	// Host is where the job takes its cores, if the rules have hosts.
	Host int32
	// Rank orders the jobs that wait, the lowest first.
	Rank int32
	// Tie orders the jobs of one rank that became ready together. With 0, their numbers do.
	Tie int32
	// Prefers is 0, or the Rank of one other job. If that waits when this one gives a unit back, it goes before all ranks.
	// So a worker keeps to a range of jobs, until it must steal from another's.
	Prefers int32
	// IsDealt is set if the job need not follow the one before it on its processor, but only its other edges.
	IsDealt bool
	// Nesting is set if it takes or gives a worker of a crew whose tasks nest.
	Nesting Nesting
	// Needs may be shared with other claims.
	Needs []Need
	// LaunchDelay is the time from when a job could start until the engine starts it. It passes only while there is
	// room for the job, and the job holds nothing meanwhile.
	LaunchDelay float64
	// Unheld is the part of the job's fixed time that a replay leaves out, since it is a wait that the rules decide anew.
	Unheld float64
}

// Need is a job's use of one pool.
type Need struct {
	Pool int32
	// Amount is how many units the job holds. For a job that takes or gives, 0 stands for one.
	Amount int
	Use    Use
}

// Use says when a job takes units from a pool, and when it gives them.
type Use uint8

// A bounded queue shows the difference: the job that puts an item in Takes a place, and the one that gets it out Gives one.
const (
	Holds Use = iota // it takes them at its start, and gives them back at its end
	Takes            // it takes a unit at its start, and keeps it
	Gives            // it adds a unit at its end, and waits for nothing
)

// Unlimited returns rules under which so many jobs never wait for cores. They keep the pools of others, which may be nil.
func Unlimited(jobs int, others *Rules) *Rules {
	if others == nil {
		others = &Rules{Claims: make([]Claim, jobs)}
	}
	return others.OnOneHost(0)
}

// HasHosts reports whether jobs get their cores from the rules. The rules may be nil.
func (r *Rules) HasHosts() bool { return r != nil && len(r.Hosts) > 0 }

// Cores returns those of all hosts that have a limit.
func (r *Rules) Cores() int {
	cores := 0
	for _, host := range r.Hosts {
		cores += host.Cores
	}
	return cores
}

// Quotas returns the pools that are quotas.
func (r *Rules) Quotas() []Pool {
	count := 0
	for count < len(r.Pools) && r.Pools[count].IsQuota {
		count++
	}
	return r.Pools[:count]
}

// Resources returns the pools that have a limit and are no quotas, with those of all hosts as one. The rules may be nil.
func (r *Rules) Resources() []Pool {
	if r == nil {
		return nil
	}
	shared, _ := sharedPools(r.Pools)
	return slices.DeleteFunc(shared, func(pool Pool) bool { return pool.IsQuota || pool.Limit == NoLimit })
}

// WithoutLimit returns the names of the pools that have NoLimit, in order.
func (r *Rules) WithoutLimit() []string {
	var names []string
	for _, pool := range r.Pools {
		if pool.Limit == NoLimit {
			names = append(names, pool.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// WithoutLimitOn returns the rules with as much of a resource as jobs ask for.
func (r *Rules) WithoutLimitOn(resource string) *Rules {
	lifted := r.clone()
	lifted.Pools = slices.Clone(r.Pools)
	for i := range lifted.Pools {
		if pool := &lifted.Pools[i]; pool.Name == resource && !pool.IsQuota {
			pool.Size = MaxUnits
			pool.Limit = NoLimit
		}
	}
	return lifted
}

// QuotaOf returns the index of the quota that a job counts against, or None.
func (r *Rules) QuotaOf(job int) int32 {
	for _, need := range r.Claims[job].Needs {
		if r.Pools[need.Pool].IsQuota {
			return need.Pool
		}
	}
	return None
}

// Check reports more cores than MaxCores.
func (r *Rules) Check() error {
	// One host is checked alone too, since the sum may overflow.
	isTooLarge := func(host Host) bool { return host.Cores > MaxCores }
	if slices.ContainsFunc(r.Hosts, isTooLarge) || r.Cores() > MaxCores {
		return fmt.Errorf("the run has more than the limit of %d cores", MaxCores)
	}
	return nil
}

// WithoutLaunchDelays returns the rules of an engine that starts each job as soon as there is room.
func (r *Rules) WithoutLaunchDelays() *Rules {
	prompt := r.clone()
	prompt.Unexplained = min(r.Unexplained, 0)
	for job := range prompt.Claims {
		prompt.Claims[job].LaunchDelay = 0
		prompt.Claims[job].Unheld = 0
	}
	return prompt
}

// OnOneHost returns the rules with one host of so many cores for all jobs. It has the local pools of all hosts together.
func (r *Rules) OnOneHost(cores int) *Rules {
	merged := r.clone()
	merged.Hosts = []Host{{Cores: cores}}
	pools, newIndex := sharedPools(r.Pools)
	merged.Pools = pools
	for job := range merged.Claims {
		claim := &merged.Claims[job]
		claim.Host = 0
		if len(pools) == len(r.Pools) {
			continue
		}
		claim.Needs = slices.Clone(claim.Needs)
		for i, need := range claim.Needs {
			claim.Needs[i].Pool = newIndex[need.Pool]
		}
	}
	return merged
}

// sharedPools adds up the local pools of each name. It also returns where each of the given pools has gone.
func sharedPools(pools []Pool) (shared []Pool, newIndex []int32) {
	indexOf := map[string]int32{} // of local pools
	for _, pool := range pools {
		index, isKnown := indexOf[pool.Name]
		if pool.IsLocal && isKnown {
			shared[index].Size = min(shared[index].Size+pool.Size, MaxUnits)
			newIndex = append(newIndex, index)
			continue
		}
		if pool.IsLocal {
			indexOf[pool.Name] = int32(len(shared))
		}
		pool.IsLocal = false
		pool.Host = 0
		newIndex = append(newIndex, int32(len(shared)))
		shared = append(shared, pool)
	}
	return shared, newIndex
}

// clone returns a copy whose claims may be replaced.
func (r *Rules) clone() *Rules {
	return &Rules{Hosts: r.Hosts, Pools: r.Pools, Claims: slices.Clone(r.Claims), Unexplained: r.Unexplained}
}

func (r *Rules) hasQueueing() bool {
	return r.Unexplained != 0 || slices.ContainsFunc(r.Claims, func(claim Claim) bool { return claim.LaunchDelay+claim.Unheld > 0 })
}
