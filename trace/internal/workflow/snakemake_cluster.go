package workflow

import (
	"cmp"
	"slices"
)

// timeGroups tells apart the jobs that went to a cluster as one. All are logged with the group's submission and its end,
// and their outputs are touched at that end too. So a job ends when the first that needs it starts.
func timeGroups(attempts []*timedAttempt) {
	groups := map[int][]*timedAttempt{}
	for _, t := range attempts {
		if t.group > 0 {
			groups[t.group] = append(groups[t.group], t)
		}
	}
	for _, members := range groups {
		timeGroup(members)
	}
}

func timeGroup(members []*timedAttempt) {
	producersOf := producersWithin(members)
	lacksStart := func(t *timedAttempt) bool { return !t.hasExactStart }
	isOpaque := len(producersOf) > 0 && slices.ContainsFunc(members, lacksStart)
	groupEnd := slices.MaxFunc(members, func(a, b *timedAttempt) int { return cmp.Compare(a.end, b.end) }).end

	for _, t := range members {
		t.holdsSlot = false
		t.hidesCode = isOpaque
		if len(producersOf[t]) == 0 {
			continue
		}
		if isOpaque { // the first jobs then stand for the whole group
			t.codeStart = groupEnd
			t.end = groupEnd
		}
		t.start = t.codeStart
		for _, producer := range producersOf[t] {
			producer.end = min(producer.end, t.start)
		}
	}

	// The group counts as one job, so only one chain through it holds a slot.
	byStart := func(a, b *timedAttempt) int { return cmp.Compare(a.start, b.start) }
	chain := members
	for len(chain) > 0 {
		last := slices.MaxFunc(chain, byStart)
		if last.holdsSlot {
			break // only in a log whose jobs form a cycle
		}
		last.holdsSlot = true
		chain = producersOf[last]
	}
}

// producersWithin lists for each member those that it has to wait for.
func producersWithin(members []*timedAttempt) map[*timedAttempt][]*timedAttempt {
	writerOf := map[string]*timedAttempt{}
	for _, t := range members {
		for _, output := range t.outputs {
			if !slices.Contains(t.streams, output) {
				writerOf[output] = t
			}
		}
	}

	producersOf := map[*timedAttempt][]*timedAttempt{}
	for _, t := range members {
		for _, input := range t.inputs {
			if writer := writerOf[outputHolding(input, writerOf)]; writer != nil && writer != t {
				producersOf[t] = append(producersOf[t], writer)
			}
		}
	}
	return producersOf
}

// coresOnCluster returns enough cores that no task waits for them, since only the slots limit what is submitted.
func (r *snakemakeReader) coresOnCluster() int {
	cores := 0
	var slotHolders []int
	for _, t := range r.attempts {
		threads := max(r.tasks[r.taskOf[t.jobAttempt]].cores, 1)
		if t.holdsSlot {
			slotHolders = append(slotHolders, threads)
		} else {
			cores += threads
		}
	}

	slices.Sort(slotHolders)
	for _, threads := range slotHolders[max(len(slotHolders)-r.log.nodes, 0):] {
		cores += threads
	}
	return cores
}
