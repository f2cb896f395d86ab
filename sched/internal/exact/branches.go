package exact

import (
	"slices"
)

// branch appends a task to a processor.
type branch struct {
	task, processor int
	// rank is the task's start there, less the time that it needs to the end. Trying the lowest first, as the heuristic
	// DLS would, finds good schedules early.
	rank float64
}

// listBranches needs the state's processorHashes. Of processors that look the same to all tasks, it takes only the first.
func (s *orderSearch) listBranches(in *state) {
	hashes := in.processorHashes
	in.branches = in.branches[:0]
	for rest := s.worthTrying(in); rest != 0; rest = rest.withoutFirst() {
		task := rest.first()
		for processor, start := range s.startsOf(in, task) {
			if s.isTooLate(task, processor, start) || slices.Contains(hashes[:processor], hashes[processor]) {
				continue
			}
			rank := start - s.minCost[task] - s.after[task]
			in.addBranch(branch{task: task, processor: processor, rank: rank})
		}
	}
}

// addBranch keeps the branches in order of rank, and equal ones in the order in which they came.
func (s *state) addBranch(added branch) {
	at := len(s.branches)
	s.branches = append(s.branches, added)
	branches := s.branches
	for ; at > 0 && branches[at-1].rank > added.rank; at-- {
		branches[at] = branches[at-1]
	}
	branches[at] = added
}

// worthTrying returns some ready tasks, of which one goes next in an optimal schedule.
//
// A task that dominates all ready ones, and can start no later than they on each processor, loses nothing by going first:
// those that it delays still end before it would have. And of tasks that are interchangeable, the first will do.
func (s *orderSearch) worthTrying(in *state) set {
	ready := s.readyTasks(in)
	worth := ready
	for rest := ready; rest != 0; rest = rest.withoutFirst() {
		task := rest.first()
		dominatesAll := ready&^s.dominates[task] == 0
		if dominatesAll && s.startsFirst(in, task, ready) {
			return only(task)
		}

		if candidates := rest.withoutFirst() & s.dominates[task]; candidates != 0 && s.isUniform {
			worth &^= s.twinsOf(in, task, candidates)
		}
	}
	return worth
}

func (s *orderSearch) readyTasks(in *state) (ready set) {
	for rest := in.unplaced; rest != 0; rest = rest.withoutFirst() {
		if task := rest.first(); s.preds[task]&in.unplaced == 0 {
			ready |= only(task)
		}
	}
	return ready
}

// startsFirst reports whether none of the others can start sooner than a task, on any processor that it can have.
func (s *orderSearch) startsFirst(in *state, task int, others set) bool {
	own := s.startsOf(in, task)
	for rest := others; rest != 0; rest = rest.withoutFirst() {
		for processor, start := range s.startsOf(in, rest.first()) {
			if start < own[processor] && own[processor] != never {
				return false
			}
		}
	}
	return true
}

// twinsOf returns those of some tasks that a task dominates which have its time, its successors and its starts.
func (s *orderSearch) twinsOf(in *state, task int, dominated set) (twins set) {
	for rest := dominated; rest != 0; rest = rest.withoutFirst() {
		other := rest.first()
		isAlike := s.minCost[other] == s.minCost[task] && s.dominates[other].has(task)
		if isAlike && slices.Equal(s.startsOf(in, task), s.startsOf(in, other)) {
			twins |= only(other)
		}
	}
	return twins
}
