package exact

import "slices"

func (s *orderSearch) isTooLate(task, processor int, start float64) bool {
	return start+s.Cost(task, processor)+s.after[task] > s.deadline
}

// canMeetDeadline checks every chain of unplaced tasks, and then the room that the processors have left.
//
// On the way it raises each start to what the task's predecessors allow, and rules out those that are too late.
// That makes more states alike. It is the hot loop, where an if is quicker than min and max, which must look for NaNs.
func (s *orderSearch) canMeetDeadline(in *state) bool {
	opensAt := s.opensAt
	for processor := range opensAt {
		opensAt[processor] = never
	}

	work := 0.0
	for rest := in.unplaced; rest != 0; rest = rest.withoutFirst() {
		task := rest.first()
		starts := s.startsOf(in, task)
		for _, edge := range s.Preds[task] {
			if in.unplaced.has(edge.Task) {
				cost := s.minCost[edge.Task]
				ifRemote := s.firstStart[edge.Task] + cost + s.Latency + edge.Volume*s.minPerVolume
				waitForPred(starts, s.startsOf(in, edge.Task), cost, ifRemote)
			}
		}

		latestStart := s.deadline - s.after[task] - s.minCost[task]
		s.firstStart[task] = ruleOutAfter(latestStart, starts, opensAt)
		if s.firstStart[task] == never {
			return false
		}
		work += s.minCost[task]
	}
	return s.roomLeft(in.unplaced, opensAt) >= work
}

// waitForPred raises a task's starts to when a predecessor's output can be there: from the same processor, or from elsewhere.
func waitForPred(starts, predStarts []float64, predCost, ifRemote float64) {
	starts = starts[:len(predStarts)] // which spares the loop a check of its index
	for processor, predStart := range predStarts {
		arrival := predStart + predCost
		if arrival > ifRemote {
			arrival = ifRemote
		}
		if arrival > starts[processor] {
			starts[processor] = arrival
		}
	}
}

// ruleOutAfter strikes a task's starts that are too late, and returns the first of the others.
// It lowers to those the times at which the processors can first be used.
func ruleOutAfter(latest float64, starts, opensAt []float64) float64 {
	first := never
	opensAt = opensAt[:len(starts)] // which spares the loop a check of its index
	for processor, start := range starts {
		if start > latest {
			starts[processor] = never
			continue
		}
		if start < first {
			first = start
		}
		if start < opensAt[processor] {
			opensAt[processor] = start
		}
	}
	return first
}

// roomLeft returns the most work that the processors can still do.
//
// Each one in use has a last task of its own, and must close early enough for what follows that. Pairing the processor
// that opens first with the task that has least after it, and so on, gives the most room.
func (s *orderSearch) roomLeft(unplaced set, opensAt []float64) (room float64) {
	slices.Sort(opensAt)
	for _, task := range s.byAfterIfLast {
		if !unplaced.has(task) {
			continue
		}
		if open := s.deadline - s.afterIfLast[task] - opensAt[0]; open > 0 {
			room += open
		}
		opensAt = opensAt[1:]
		if len(opensAt) == 0 {
			break
		}
	}
	return room
}
