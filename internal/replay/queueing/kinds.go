package queueing

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// PoolKind says what the units of a pool are. The simulator treats all kinds alike.
type PoolKind uint8

// The kinds. The last three are crews: their units are workers that are free to take a job, and they begin with none.
// A worker gives one as it comes free, and takes one to go on with its own code.
const (
	Resource PoolKind = iota // memory, licences, or whatever else the input names
	Lock                     // a mutex, a critical section, or a semaphore that limits how many may enter
	Places                   // those in a bounded queue
	Master                   // of a farm, as it does jobs itself; see withFarms
	Threads                  // of an OpenMP team, a thread pool, or one stage of a pipeline
	Ranks                    // that take jobs from a master or a counter
	Server                   // one rank that answers requests as they arrive
)

var poolKindNames = []string{
	Resource: "resource",
	Lock:     "lock",
	Places:   "places",
	Master:   "master",
	Threads:  "threads",
	Ranks:    "ranks",
	Server:   "server",
}

// IsCrew reports whether the units are workers.
func (k PoolKind) IsCrew() bool { return k >= Threads }

func (k PoolKind) String() string { return poolKindNames[k] }

// MarshalText returns the kind's name in a graph file.
func (k PoolKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText is the inverse of MarshalText.
func (k *PoolKind) UnmarshalText(text []byte) error {
	return graph.SetByName(k, "kind of resource", poolKindNames, text)
}

// AreOfProgram reports whether the rules are those of a program's own queues and locks. The graph then has the order of
// the record, which they need not bring about exactly. The rules may be nil.
func (r *Rules) AreOfProgram() bool {
	return r != nil && slices.ContainsFunc(r.Pools, func(pool Pool) bool { return pool.Kind != Resource })
}
