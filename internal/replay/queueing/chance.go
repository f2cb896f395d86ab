package queueing

import "github.com/pathtune/pathtune/internal/graph"

// Two things in a team are decided by chance, however steady its tasks' times are. A parent that waits right after making a
// child races the idle threads for it, and under LLVM a thief picks its victim at random. A plain run repeats the recorded
// races and steals the oldest task. A trial throws dice for both.

// Race says whether a task's parent waits right after making it, and who got the task in the record.
type Race uint8

// The outcomes.
const (
	NoRace Race = iota
	ParentWon
	ThiefWon
	Unopposed // the parent got it, and no thread was idle
)

var raceNames = []string{NoRace: "none", ParentWon: "parent", ThiefWon: "thief", Unopposed: "unopposed"}

// MarshalText returns the name in a graph file.
func (r Race) MarshalText() ([]byte, error) { return []byte(raceNames[r]), nil }

// UnmarshalText is the inverse of MarshalText.
func (r *Race) UnmarshalText(text []byte) error {
	return graph.SetByName(r, "winner of a race", raceNames, text)
}

// estimateOdds returns how often an idle thread wins a race. One that sleeps seldom does and one that spins often, so only the
// record can tell. That has few races, so each side is given half a win beforehand (Jeffreys' prior).
func (n *nest) estimateOdds() float64 {
	wins := map[Race]float64{ParentWon: 0.5, ThiefWon: 0.5}
	for _, race := range n.Race {
		wins[Race(race)]++
	}
	return wins[ThiefWon] / (wins[ThiefWon] + wins[ParentWon])
}

// Noise returns a number from -1 to 1 that looks random. It is the last step of MurmurHash3, which a script can repeat.
func Noise(index uint32) float64 {
	hash := index + 1
	hash = (hash ^ hash>>16) * 0x85ebca6b
	hash = (hash ^ hash>>13) * 0xc2b2ae35
	hash ^= hash >> 16
	return float64(int32(hash)) / (1 << 31)
}

// HasRecursion reports whether a task waits for one that waits in turn. Chance then decides how long threads stay idle.
func (s *System) HasRecursion() bool {
	n := s.nest
	if n == nil {
		return false
	}
	waits := make([]bool, len(n.Parent))
	for job, task := range n.Task {
		isWait := n.Pause[job] == int32(ForChildren) || n.Pause[job] == int32(ForDescendants)
		waits[task] = waits[task] || isWait && n.Parent[task] != 0
	}
	for task, parent := range n.Parent {
		if waits[task] && waits[parent] {
			return true
		}
	}
	return false
}

// RunTrial is Run with dice. The same trial, counted from 0, throws alike for a job whatever the durations.
func (s *Simulator) RunTrial(durations []float64, trial int) *Timetable {
	if s.teams != nil {
		s.teams.trial = trial
		defer func() { s.teams.trial = None }()
	}
	return s.Run(durations)
}

// throw returns a number from 0 to 1. It counts down from the last index of Noise, since disturbed times count up.
func (t *teams) throw(job int32) float64 {
	return (Noise(^uint32(t.trial*len(t.Task)+int(job))) + 1) / 2
}

// isKept reports whether thieves must leave a job in a member's queue, since its parent is about to wait and win it.
func (t *teams) isKept(job int32, home *member) bool {
	race := Race(t.Race[job])
	task, _ := t.innermost(home)
	if race == NoRace || home.isFree || task != t.Parent[t.Task[job]] {
		return false
	}
	if t.trial == None {
		return race != ThiefWon
	}
	return t.throw(job) >= t.ThiefsOdds
}
