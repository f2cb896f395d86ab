package exact

import (
	"math"
	"math/bits"
)

// state is all that the rest of the search needs of a partial schedule.
type state struct {
	unplaced set
	// starts says by task and processor how early the task could start there, or never.
	starts []float64

	// These are filled in as the state is visited.
	processorHashes []uint64
	branches        []branch
}

// never is the start of a task on a processor where it is ruled out.
var never = math.Inf(1)

// startsOf returns a task's starts by processor.
func (s *orderSearch) startsOf(in *state, task int) []float64 {
	return in.starts[task*s.processors:][:s.processors]
}

// place makes the state that follows a branch, whose task ends at finish.
func (s *orderSearch) place(from, to *state, b branch, finish float64) {
	to.unplaced = from.unplaced &^ only(b.task)
	copy(to.starts, from.starts)

	// No other task can have that processor sooner.
	for rest := to.unplaced; rest != 0; rest = rest.withoutFirst() {
		if start := &to.starts[rest.first()*s.processors+b.processor]; finish > *start {
			*start = finish
		}
	}

	// Its successors must wait for its output.
	for _, edge := range s.Succs[b.task] {
		starts := s.startsOf(to, edge.Task)
		for processor := range starts {
			if arrival := finish + s.Transfer(edge.Volume, b.processor, processor); arrival > starts[processor] {
				starts[processor] = arrival
			}
		}
	}
}

// hash stands for a state in the table, and fills in its processorHashes.
//
// Those are added up, so states that differ only in the order of equal processors have one hash. Two other states of ten
// million share one about once in 300,000 searches, and that seldom hides the only better schedule.
func (s *orderSearch) hash(of *state) uint64 {
	hashes := of.processorHashes
	for processor := range hashes {
		if s.isUniform {
			hashes[processor] = 0
		} else {
			hashes[processor] = uint64(processor)
		}
	}
	for rest := of.unplaced; rest != 0; rest = rest.withoutFirst() {
		starts := s.startsOf(of, rest.first())[:len(hashes)]
		for processor, hash := range hashes {
			hashes[processor] = mix(hash + math.Float64bits(starts[processor]))
		}
	}

	sum := mix(uint64(of.unplaced))
	for _, hash := range hashes {
		sum += mix(hash)
	}
	return sum
}

// mix spreads each bit over all others, by folding a wide product with a large odd number.
func mix(x uint64) uint64 {
	high, low := bits.Mul64(x^0x9E3779B97F4A7C15, 0xD1342543DE82EF95)
	return high ^ low
}
