// Package dispatch has the types that trace's deprecated Run.Rules was released with.
//
// Their import path is part of that signature, so they stay here. They are copies of package queueing's types,
// and nothing else uses them.
package dispatch

import (
	"slices"

	"github.com/pathtune/pathtune/internal/replay/queueing"
)

// Rules is queueing.Rules with no pools but hosts and quotas.
type Rules struct {
	Pools  []Pool
	Quotas []Quota
	Claims []Claim
}

// Pool is a host.
type Pool queueing.Host

// Quota is the most jobs of one type that run at once.
type Quota struct {
	Name string
	Jobs int
}

// Claim is queueing.Claim. Patience is its launch delay, and Quota is -1 for none.
type Claim struct {
	Pool     int32
	Quota    int32
	Rank     int32
	Patience float64
	Unheld   float64
}

// Released returns rules in their released form.
func Released(rules *queueing.Rules) *Rules {
	released := &Rules{}
	for _, host := range rules.Hosts {
		released.Pools = append(released.Pools, Pool(host))
	}
	for _, quota := range rules.Quotas() {
		released.Quotas = append(released.Quotas, Quota{Name: quota.Name, Jobs: quota.Size})
	}
	for job, claim := range rules.Claims {
		released.Claims = append(released.Claims, Claim{
			Pool:     claim.Host,
			Quota:    rules.QuotaOf(job),
			Rank:     claim.Rank,
			Patience: claim.LaunchDelay,
			Unheld:   claim.Unheld,
		})
	}
	return released
}

func (r *Rules) hostsAlone() *queueing.Rules {
	rules := &queueing.Rules{}
	for _, pool := range r.Pools {
		rules.Hosts = append(rules.Hosts, queueing.Host(pool))
	}
	return rules
}

// Cores returns those of all pools that have a limit.
func (r *Rules) Cores() int { return r.hostsAlone().Cores() }

// Check reports more cores than the limit.
func (r *Rules) Check() error { return r.hostsAlone().Check() }

// Greedy returns the rules without patience.
func (r *Rules) Greedy() *Rules {
	greedy := &Rules{Pools: r.Pools, Quotas: r.Quotas, Claims: make([]Claim, len(r.Claims))}
	for job, claim := range r.Claims {
		greedy.Claims[job] = Claim{Pool: claim.Pool, Quota: claim.Quota, Rank: claim.Rank}
	}
	return greedy
}

// Merged returns the rules with one pool for all jobs.
func (r *Rules) Merged(cores int) *Rules {
	merged := &Rules{Pools: []Pool{{Cores: cores}}, Quotas: r.Quotas, Claims: slices.Clone(r.Claims)}
	for job := range merged.Claims {
		merged.Claims[job].Pool = 0
	}
	return merged
}
