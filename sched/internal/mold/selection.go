package mold

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// selection keeps the best of a generation's parents and children as those come in, from any goroutine and in any order.
type selection struct {
	worst atomic.Uint64 // the bits of a makespan above which no child can enter
	_     [64]byte      // all read worst all the time, and the rest is written to

	sync.Mutex
	size      int
	survivors []survivor // in the order of byFitness
	spare     []*allocation
	retired   []*allocation // parents that lost their place, and that children are still made from
}

type survivor struct {
	*allocation
	makespan float64
	index    int // among the children; negative for a parent
}

// byFitness puts the older first among equals.
func byFitness(a, b survivor) int {
	return cmp.Or(cmp.Compare(a.makespan, b.makespan), a.index-b.index)
}

func newSelection(size int, first []*allocation) *selection {
	s := &selection{size: size}
	s.worst.Store(math.Float64bits(core.Infinite))
	for i, a := range first {
		s.offer(a, i)
	}
	return s
}

func (s *selection) cutoff() float64 { return math.Float64frombits(s.worst.Load()) }

// offer takes a child, and returns memory for the next if it has any.
func (s *selection) offer(child *allocation, index int) (free *allocation) {
	s.Lock()
	defer s.Unlock()
	entry := survivor{child, child.makespan, index}
	at, _ := slices.BinarySearchFunc(s.survivors, entry, byFitness)
	if s.survivors = slices.Insert(s.survivors, at, entry); len(s.survivors) >= s.size {
		s.worst.Store(math.Float64bits(s.survivors[s.size-1].makespan))
	}
	if len(s.survivors) > s.size {
		lost := s.survivors[s.size]
		if s.survivors = s.survivors[:s.size]; lost.index >= 0 {
			return lost.allocation
		}
		s.retired = append(s.retired, lost.allocation)
	}
	if last := len(s.spare) - 1; last >= 0 {
		free, s.spare = s.spare[last], s.spare[:last]
	}
	return free
}

// close ends a generation, and returns the next one's parents in the place of the old.
func (s *selection) close(population []*allocation) []*allocation {
	s.spare, s.retired, population = append(s.spare, s.retired...), s.retired[:0], population[:0]
	for i := range s.survivors {
		s.survivors[i].index, population = i-len(s.survivors), append(population, s.survivors[i].allocation)
	}
	return population
}
