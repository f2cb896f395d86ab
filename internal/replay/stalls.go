package replay

import (
	"math"
	"math/bits"
)

// A rank that loses its core inside MPI leaves a residual of a whole time slice, or of another rank's time step. So a call
// has stalled if its residual is too long for any network, or far longer than the others of its site. All are judgements.
// In Score-P's traces of LAMMPS with two or four ranks to a core, a send takes 15 µs, and a stalled one 0.3 to 6 ms.
const (
	// slowestNetwork is in bytes a second: what Gigabit Ethernet gives one rank. Its latency is the longestLocalCall.
	slowestNetwork = 100e6
	// usualNetwork is what a cluster's gives at the least. It leaves room for a site's rare large messages.
	usualNetwork = 1e9
	// stallFactor is how many times a site's median a stall takes, beyond its data.
	stallFactor = 8
	// shortestStall is in seconds: above the latency of any cluster's network, and the time to create a communicator.
	shortestStall = 200e-6
	// longestSetUp is in seconds. Up to that, a call without data says nothing of the network: on shared cores the first
	// barrier or communicator takes up to 0.2 s.
	longestSetUp = 0.5
)

// residuals is a histogram of one site's, by the power of two in their nanoseconds.
type residuals [64]struct {
	Count   int
	Seconds float64
}

const nanosecondsPerSecond = 1e9

func (r *residuals) add(seconds float64) {
	class := &r[min(bits.Len64(uint64(int64(seconds*nanosecondsPerSecond))), len(r)-1)]
	class.Count++
	class.Seconds += seconds
}

// median returns the mean of the class that holds it.
func (r *residuals) median() float64 {
	left := 0
	for _, class := range r {
		left += class.Count
	}
	half := left / 2
	for _, class := range r {
		left -= class.Count
		if class.Count > 0 && left <= half {
			return class.Seconds / float64(class.Count)
		}
	}
	return math.Inf(1)
}

// hasMostAbove is false for a site without any.
func (r *residuals) hasMostAbove(seconds float64) bool {
	median := r.median()
	return median > seconds && !math.IsInf(median, 1)
}

// limits returns the longest residual that is no stall, and the time of the transfer in one that is. That is the median's,
// unless most calls have stalled. Both are in seconds.
func (r *residuals) limits(mostBytes float64) (longest, usual float64) {
	median := r.median()
	onSlowest := mostBytes / slowestNetwork
	longest = min(longestLocalCall+onSlowest, max(shortestStall, stallFactor*median)+mostBytes/usualNetwork)
	if median > longest {
		return longest, onSlowest
	}
	return longest, median
}
