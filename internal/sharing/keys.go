package sharing

import (
	"cmp"
	"math"
	"slices"
)

// sortKey orders a worker's tasks, the lowest first, by their times to compute and to receive all their files there.
type sortKey struct {
	name string
	// isSameForAll is set if a worker's speed and bandwidth do not change the order, so that one sort serves all.
	isSameForAll bool
	of           func(compute, receive float64) (group int, value float64)
}

var sortKeys = []sortKey{
	{name: "computation", isSameForAll: true, of: func(compute, _ float64) (int, float64) { return 0, compute }},
	{name: "duration", of: func(compute, receive float64) (int, float64) { return 0, compute + receive }},
	{name: "communication", isSameForAll: true, of: func(_, receive float64) (int, float64) { return 0, receive }},
	{name: "payoff", isSameForAll: true, of: payoffKey},
	{name: "advance", of: func(compute, receive float64) (int, float64) { return 0, receive - compute }},
	{name: "johnson", of: johnsonKey},
}

// payoffKey puts first the task that gives most work for the time for which it holds the master.
func payoffKey(compute, receive float64) (group int, value float64) {
	return 0, receive / max(compute, math.SmallestNonzeroFloat64)
}

// johnsonKey is Johnson's rule for a flow shop of two machines, which are here the link and the worker.
func johnsonKey(compute, receive float64) (group int, value float64) {
	if receive <= compute {
		return 0, receive
	}
	return 1, -compute
}

// Refinements follow a key's name in this order, each after a plus.
var Refinements = []string{"shared", "locality", "readiness"}

// variant is a key with its refinements.
type variant struct {
	key sortKey
	// shared divides each file's size in the key by its readers, since one transfer may serve them all.
	shared bool
	// locality passes over the tasks that have a file on another worker, until the list runs out.
	locality bool
	// readiness puts first the tasks whose files the worker has.
	readiness bool
}

func (v variant) name() string {
	name := v.key.name
	for i, isOn := range []bool{v.shared, v.locality, v.readiness} {
		if isOn {
			name += "+" + Refinements[i]
		}
	}
	return name
}

// SortedLists has each key with each combination of the refinements.
var SortedLists = allVariants()

func allVariants() (all []Heuristic) {
	offOrOn := []bool{false, true}
	for _, key := range sortKeys {
		for _, shared := range offOrOn {
			for _, locality := range offOrOn {
				for _, readiness := range offOrOn {
					v := variant{key: key, shared: shared, locality: locality, readiness: readiness}
					all = append(all, Heuristic{Name: v.name(), Run: v.run})
				}
			}
		}
	}
	return all
}

// inputSizes returns for each task the size of its files, as the key counts it.
func (v variant) inputSizes(p *Problem) []float64 {
	sizes := make([]float64, len(p.Work))
	for task, total := range p.inputTotals {
		if !v.shared {
			sizes[task] = total.size
			continue
		}
		for _, file := range p.Inputs[task] {
			sizes[task] += p.Sizes[file] / float64(len(p.readers.Of(file)))
		}
	}
	return sizes
}

// order is a worker's tasks by key, and each task's position there.
type order struct{ tasks, position []int32 }

type keyedTask struct {
	value       float64
	group, task int32
}

func compareKeyed(a, b keyedTask) int {
	switch {
	case a.group != b.group:
		return int(a.group - b.group)
	case a.value != b.value:
		return cmp.Compare(a.value, b.value)
	}
	return int(a.task - b.task)
}

func (k sortKey) sort(work, sizes []float64, timePerWork, timePerSize float64) order {
	keyed := make([]keyedTask, len(work))
	for task := range keyed {
		group, value := k.of(work[task]*timePerWork, sizes[task]*timePerSize)
		keyed[task] = keyedTask{value: value, group: int32(group), task: int32(task)}
	}
	slices.SortFunc(keyed, compareKeyed)

	sorted := order{tasks: make([]int32, len(keyed)), position: make([]int32, len(keyed))}
	for i, item := range keyed {
		sorted.tasks[i] = item.task
		sorted.position[item.task] = int32(i)
	}
	return sorted
}
