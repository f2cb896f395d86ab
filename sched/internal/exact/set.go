package exact

import (
	"math"
	"math/bits"
)

// set holds tasks or processors, a bit for each. The hot loops go through one like this:
//
//	for rest := s; rest != 0; rest = rest.withoutFirst() {
//		member := rest.first()
type set uint64

// maxSetSize is the most tasks that can be searched.
const maxSetSize = 64

func only(member int) set { return 1 << member }

// allBelow returns the numbers from 0 to below count.
func allBelow(count int) set { return math.MaxUint64 >> (maxSetSize - count) }

func (s set) has(member int) bool { return s>>member&1 == 1 }
func (s set) size() int           { return bits.OnesCount64(uint64(s)) }
func (s set) first() int          { return bits.TrailingZeros64(uint64(s)) }
func (s set) withoutFirst() set   { return s & (s - 1) }
