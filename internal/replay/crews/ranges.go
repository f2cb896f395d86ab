package crews

import (
	"math"
	"slices"
)

// smoothShare is the most roughness of a smooth loop, as a share of its longest range. It is a judgement.
const smoothShare = 0.05

// ranges has the times of a static loop's equal ranges of iterations, in order.
type ranges []float64

func (r ranges) total() (total float64) {
	for _, time := range r {
		total += time
	}
	return total
}

// roughness is how far a range lies from the mean of its neighbours, at most. With two ranges it is half their difference.
func (r ranges) roughness() (most float64) {
	if len(r) == 2 {
		return math.Abs(r[1]-r[0]) / 2
	}
	for i := 1; i < len(r)-1; i++ {
		most = max(most, math.Abs(r[i]-(r[i-1]+r[i+1])/2))
	}
	return most
}

// isSmooth reports whether the times rise or fall steadily, as those of a triangular loop do.
func (r ranges) isSmooth() bool {
	return len(r) > 2 && r.roughness() <= smoothShare*slices.Max(r)
}

// slope returns by how much the time rises within a range: the smaller of the two nearest steps, or 0 unless they agree.
// So a ramp goes on, and a jump stays one (the minmod limiter of finite-volume methods).
func (r ranges) slope(i int) float64 {
	if len(r) < 3 {
		return 0
	}
	middle := min(max(i, 1), len(r)-2)
	before := r[middle] - r[middle-1]
	after := r[middle+1] - r[middle]
	if before*after <= 0 {
		return 0
	}
	steepest := 2 * r[i] // With more, some iterations would take less than no time.
	return math.Copysign(min(math.Abs(before), math.Abs(after), steepest), before)
}

// longestBlock cuts the loop into so many equal ranges, and returns the time of the longest.
//
// For the times 1, 3, 5 and 7, two blocks take 4 and 12, and the last of eight takes 3.75.
func (r ranges) longestBlock(blocks int) float64 {
	// Each range has as many steps as there are blocks, and each block as many as there are ranges.
	longest := 0.0
	for block := range blocks {
		time := 0.0
		for step, end := block*len(r), (block+1)*len(r); step < end; {
			i := step / blocks
			next := min(end, (i+1)*blocks)
			offCentre := float64(step+next)/float64(2*blocks) - (float64(i) + 0.5)
			time += (r[i] + r.slope(i)*offCentre) * float64(next-step) / float64(blocks)
			step = next
		}
		longest = max(longest, time)
	}
	return longest
}
