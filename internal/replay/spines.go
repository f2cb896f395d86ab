package replay

import (
	"iter"
	"slices"

	"github.com/pathtune/pathtune/internal/replay/queueing"
)

// spines places tasks in time without any times. The tasks are split into families, such as the threads of one rank.
// A family's spine is its longest chain, which passes every point at which they all meet.
type spines struct {
	system   *jobs
	familyOf []int32   // by task
	chains   [][]int32 // by family
	// first and last are by task: the positions on its family's spine that it may run beside, in any order.
	first, last []int32
}

// newSpines takes a number for each task's family that is below the number of processors, or 0.
func (m *queued) newSpines(familyOf []int32) *spines {
	s := &spines{system: m.system, familyOf: familyOf, first: make([]int32, len(familyOf)), last: make([]int32, len(familyOf))}
	m.setDurations(nil)
	s.findChains(m.durations)

	const offSpine = -1
	position := slices.Repeat([]int32{offSpine}, len(familyOf))
	for _, chain := range s.chains {
		for i, task := range chain {
			position[task] = int32(i)
		}
	}

	for task := int32(1); int(task) < len(familyOf); task++ {
		s.last[task] = int32(len(s.chains[familyOf[task]]) - 1)
		for from := range s.kinBefore(task) {
			s.first[task] = max(s.first[task], s.first[from], position[from]+1)
		}
	}
	for task := int32(len(familyOf) - 1); task > 0; task-- {
		latest := s.last[task]
		if position[task] != offSpine {
			latest = position[task] - 1
		}
		for from := range s.kinBefore(task) {
			s.last[from] = min(s.last[from], latest)
		}
	}
	return s
}

// findChains prefers the later of two that are as long, so that tasks without time do not cut a chain short.
func (s *spines) findChains(durations []float64) {
	families := slices.Max(s.familyOf) + 1
	length := make([]float64, len(s.familyOf))
	previous := slices.Repeat([]int32{queueing.None}, len(s.familyOf))
	ends := make([]int32, families)
	for task := int32(1); int(task) < len(s.familyOf); task++ {
		for from := range s.kinBefore(task) {
			if length[from] >= length[task] {
				length[task] = length[from]
				previous[task] = from
			}
		}
		length[task] += durations[task]
		if end := &ends[s.familyOf[task]]; length[task] >= length[*end] {
			*end = task
		}
	}

	s.chains = make([][]int32, families)
	for family, end := range ends {
		for task := end; task > 0; task = previous[task] {
			s.chains[family] = append(s.chains[family], task)
		}
		slices.Reverse(s.chains[family])
	}
}

// kinBefore yields the tasks of its own family that a task waits for in any order.
func (s *spines) kinBefore(task int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for edge := range s.system.EdgesInto(task) {
			isTask := s.system.taskOf[edge.From] != noTask
			if isTask && s.familyOf[edge.From] == s.familyOf[task] && !yield(edge.From) {
				return
			}
		}
	}
}
