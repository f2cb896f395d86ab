package queueing

import (
	"cmp"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
)

// OpenMP's tasks nest: a thread that waits in one runs others on the same stack. So it can run only some, and the task that
// waits goes on only in that thread, once those have ended. This file has the rules for such a crew, and teams.go plays them.

// Serving says how a crew whose tasks nest keeps those that are ready.
type Serving uint8

// The ways.
const (
	// AnyWorker is for a crew whose jobs do not nest.
	AnyWorker Serving = iota
	// SharedQueue is GCC's: a thread in a barrier takes the oldest task, and one that waits for its own takes the newest.
	SharedQueue
	// QueueByWorker is LLVM's: a thread takes the newest task that it has made ready, and else steals another's oldest.
	QueueByWorker
)

var servingNames = []string{AnyWorker: "any_worker", SharedQueue: "shared_queue", QueueByWorker: "queue_by_worker"}

// MarshalText returns the name in a graph file.
func (s Serving) MarshalText() ([]byte, error) { return []byte(servingNames[s]), nil }

// UnmarshalText is the inverse of MarshalText.
func (s *Serving) UnmarshalText(text []byte) error {
	return graph.SetByName(s, "way of serving", servingNames, text)
}

// Pause says which tasks a worker may run while one of its own stands still.
type Pause uint8

// The pauses.
const (
	Ends           Pause = iota // none: the task is over, and the worker is back in the one that it has interrupted
	ForAny                      // as in a barrier
	ForDescendants              // as at the end of a taskgroup
	ForChildren                 // as in GCC's taskwait
	IfQueueIsFull               // it has made a task, and goes on at once unless too many are ready
)

var pauseNames = []string{Ends: "ends", ForAny: "any", ForDescendants: "descendants", ForChildren: "children", IfQueueIsFull: "full"}

// MarshalText returns the name in a graph file.
func (p Pause) MarshalText() ([]byte, error) { return []byte(pauseNames[p]), nil }

// UnmarshalText is the inverse of MarshalText.
func (p *Pause) UnmarshalText(text []byte) error {
	return graph.SetByName(p, "pause", pauseNames, text)
}

// Nesting places a job that takes a worker of such a crew, or gives one.
type Nesting struct {
	// Task numbers, from 1, the task that the job is a piece of. One without a parent is a worker's own code.
	Task int32 `json:"task"`
	// Parent is set for a task's first job, to the task that has made it. That has a lower number.
	Parent int32 `json:"parent,omitempty"`
	// Pause is set for a job that gives.
	Pause Pause `json:"pause,omitempty"`
	// Race may be set for a task's first job.
	Race Race `json:"race,omitempty"`
}

// With joins what is known of a job as it takes a worker, and as it gives one.
func (n Nesting) With(other Nesting) Nesting {
	return Nesting{
		Task:   max(n.Task, other.Task),
		Parent: max(n.Parent, other.Parent),
		Pause:  max(n.Pause, other.Pause),
		Race:   max(n.Race, other.Race),
	}
}

// nest is the tree of a system's nesting tasks, in the form in which the page's script gets it too.
type nest struct {
	Teams []teamRules `json:"teams"`
	// TeamsOfQueue has, by queue, the teams whose jobs wait in it.
	TeamsOfQueue [][]int32 `json:"teamsOfQueue"`
	// ThiefsOdds is how often a parent loses a Race in a trial.
	ThiefsOdds float64 `json:"thiefsOdds"`
	// By job. Task is 0, and Team None, for one that does not nest. Pause is None for one that gives no worker of its own.
	Team    []int32 `json:"team"`
	Task    []int32 `json:"task"`
	IsFirst []bool  `json:"isFirst"`
	Pause   []int32 `json:"pause"`
	Race    []int32 `json:"race"`
	// By task. In a walk through the tree, a task's descendants are those after its Entry and before its Exit.
	Parent []int32 `json:"parent"`
	Entry  []int32 `json:"entry"`
	Exit   []int32 `json:"exit"`
}

type teamRules struct {
	Stock    int32 `json:"stock"`
	IsShared bool  `json:"isShared"`
	Workers  int   `json:"workers"`
	// IsSmaller is set if it has fewer of those than the record. The page never asks for that.
	IsSmaller bool `json:"-"`
	// BestRank is the lowest of its tasks.
	BestRank int32 `json:"bestRank"`
}

// gatherNest returns nil if no crew has tasks that nest.
func (s *System) gatherNest() *nest {
	n := &nest{}
	teamOfPool := slices.Repeat([]int32{None}, len(s.Pools))
	for index, pool := range s.Pools {
		if pool.Serving != AnyWorker {
			teamOfPool[index] = int32(len(n.Teams))
			rules := teamRules{Stock: int32(len(s.Hosts) + index), IsShared: pool.Serving == SharedQueue, BestRank: math.MaxInt32}
			rules.Workers = cmp.Or(pool.Resized, len(pool.Workers))
			rules.IsSmaller = rules.Workers < len(pool.Workers)
			n.Teams = append(n.Teams, rules)
		}
	}
	if n.Teams == nil {
		return nil
	}

	n.Team = slices.Repeat([]int32{None}, s.jobs)
	n.Pause = slices.Repeat([]int32{None}, s.jobs)
	n.Task = make([]int32, s.jobs)
	n.Race = make([]int32, s.jobs)
	n.IsFirst = make([]bool, s.jobs)
	n.Parent = []int32{0}
	n.TeamsOfQueue = make([][]int32, len(s.Stocks))
	for job, demand := range s.demandOf {
		if demand == None {
			continue
		}
		n.add(job, &s.Claims[job], teamOfPool)
		if teams := &n.TeamsOfQueue[s.Demands[demand].Queue]; n.Team[job] != None && !slices.Contains(*teams, n.Team[job]) {
			*teams = append(*teams, n.Team[job])
		}
	}
	n.walk()
	n.ThiefsOdds = n.estimateOdds()
	return n
}

func (n *nest) add(job int, claim *Claim, teamOfPool []int32) {
	place := claim.Nesting
	if place.Task <= 0 || int(place.Task) > len(n.Task) {
		return
	}
	for _, need := range claim.Needs {
		if team := teamOfPool[need.Pool]; team != None && (n.Team[job] == None || n.Team[job] == team) {
			n.Team[job] = team
			if need.Use == Gives {
				n.Pause[job] = int32(place.Pause)
			}
		}
	}
	if n.Team[job] == None {
		return
	}

	n.Task[job] = place.Task
	n.Parent = append(n.Parent, make([]int32, max(0, int(place.Task)+1-len(n.Parent)))...)
	if place.Parent > 0 && place.Parent < place.Task {
		n.IsFirst[job] = true
		n.Race[job] = int32(place.Race)
		n.Parent[place.Task] = place.Parent
		rules := &n.Teams[n.Team[job]]
		rules.BestRank = min(rules.BestRank, claim.Rank)
	}
}

// walk needs no recursion, since parents come before their children. Task 0 is the parent of those that have none.
func (n *nest) walk() {
	sizes := make([]int32, len(n.Parent))
	for task := len(sizes) - 1; task > 0; task-- {
		sizes[task]++
		sizes[n.Parent[task]] += sizes[task]
	}
	n.Entry = make([]int32, len(sizes))
	n.Exit = make([]int32, len(sizes))
	for task := 1; task < len(sizes); task++ {
		parent := n.Parent[task]
		n.Entry[task] = n.Exit[parent]
		n.Exit[task] = n.Entry[task] + 1
		n.Exit[parent] += sizes[task]
	}
}

func (n *nest) isDescendant(task, of int32) bool {
	return n.Entry[task] > n.Entry[of] && n.Entry[task] < n.Exit[of]
}
