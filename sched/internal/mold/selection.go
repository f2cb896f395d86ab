package mold

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// selection keeps the best of a generation's parents and children, as those come in from any goroutine and in any order.
// It hands the memory of the losers back, so that breeding soon stops allocating.
type selection struct {
	// cutoffBits is read by all workers all the time, so it lies apart from what is written to.
	cutoffBits atomic.Uint64
	_          cacheLine

	mutex     sync.Mutex
	size      int
	survivors []survivor    // in the order of byFitness
	unused    []*allocation // memory for children
	retired   []*allocation // parents that lost their place, but that children are still made from
}

type survivor struct {
	allocation *allocation
	makespan   float64
	birth      int // the number of a child in its generation; negative for a parent
}

// byFitness puts the older first among equals, so that the order of arrival decides nothing.
func byFitness(a, b survivor) int {
	return cmp.Or(cmp.Compare(a.makespan, b.makespan), a.birth-b.birth)
}

func newSelection(size int, starts []*allocation) *selection {
	s := &selection{size: size}
	s.cutoffBits.Store(math.Float64bits(core.Infinite))
	for i, start := range starts {
		s.offer(start, i)
	}
	return s
}

// cutoff returns a makespan above which no child can survive.
func (s *selection) cutoff() float64 { return math.Float64frombits(s.cutoffBits.Load()) }

// offer takes a child, and returns memory for the next one, or nil if it has none.
func (s *selection) offer(child *allocation, birth int) *allocation {
	s.mutex.Lock()
	defer s.mutex.Unlock()

	entry := survivor{allocation: child, makespan: child.makespan, birth: birth}
	place, _ := slices.BinarySearchFunc(s.survivors, entry, byFitness)
	s.survivors = slices.Insert(s.survivors, place, entry)
	if len(s.survivors) >= s.size {
		s.cutoffBits.Store(math.Float64bits(s.survivors[s.size-1].makespan))
	}

	if len(s.survivors) > s.size {
		loser := s.survivors[s.size]
		s.survivors = s.survivors[:s.size]
		if loser.birth >= 0 {
			return loser.allocation
		}
		s.retired = append(s.retired, loser.allocation)
	}
	return s.takeUnused()
}

func (s *selection) takeUnused() *allocation {
	if len(s.unused) == 0 {
		return nil
	}
	last := len(s.unused) - 1
	memory := s.unused[last]
	s.unused = s.unused[:last]
	return memory
}

// endGeneration returns the next one's parents, the best first. It writes them over the list of the old ones.
func (s *selection) endGeneration(oldParents []*allocation) []*allocation {
	s.unused = append(s.unused, s.retired...)
	s.retired = s.retired[:0]

	parents := oldParents[:0]
	for i := range s.survivors {
		s.survivors[i].birth = i - len(s.survivors)
		parents = append(parents, s.survivors[i].allocation)
	}
	return parents
}
