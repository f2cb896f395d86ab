package mold

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// genesToMutate falls over the generations. A run to a time limit begins that again and again.
func (e *evolution) genesToMutate() int {
	left := 1 - float64(e.generation%e.Generations)/float64(e.Generations)
	return min(max(1, int(left*e.Mutation*float64(e.n)+1e-9)), e.n)
}

// mutate takes one random number for each gene: its lower half picks the task, and its upper half the step.
func (e *evolution) mutate(b *breeder) {
	clear(b.isPicked)
	for last := e.n - e.genesToMutate(); last < e.n; last++ { // Floyd's way to draw without repeats
		random := b.source.Uint64()
		task := int(random & math.MaxUint32 * uint64(last+1) >> 32)
		if b.isPicked[task] {
			task = last
		}
		b.isPicked[task] = true
		e.give(b.child, task, e.clamp(task, int(b.child.count[task])+e.steps.at(uint32(random>>32))))
	}
}

// steps is the distribution of the paper's mutation: 1 + the whole part of |X| processors, for a normal X, mostly added.
type steps struct {
	size []int
	upTo []uint64 // the random numbers below which each is taken, if none before it is
	// first has for each leading byte of a random number where to begin looking.
	first [256]int32
}

func newSteps(e core.Evolution) *steps {
	const all = 1 << 32
	s, before := &steps{}, 0.0
	for sign, side := range [...]struct{ chance, spread float64 }{{e.Shrink, e.ShrinkSpread}, {1 - e.Shrink, e.GrowSpread}} {
		for size, within := 1, 0.0; within < 1-1.0/all; size++ {
			within = math.Erf(float64(size) / side.spread / math.Sqrt2)
			s.size, s.upTo = append(s.size, size*(2*sign-1)), append(s.upTo, uint64(math.Round(all*(before+side.chance*within))))
		}
		before += side.chance
	}
	s.upTo[len(s.upTo)-1] = all
	for leading := range s.first {
		at, _ := slices.BinarySearch(s.upTo, uint64(leading)<<24+1)
		s.first[leading] = int32(at)
	}
	return s
}

func (s *steps) at(random uint32) int {
	i := s.first[random>>24]
	for s.upTo[i] <= uint64(random) {
		i++
	}
	return s.size[i]
}
