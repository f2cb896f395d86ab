package match

import "github.com/pathtune/pathtune/trace/internal/mpi/catalog"

// evidence is what the measured times must show for a link to hold. Each kind asks for more than the one before.
type evidence uint8

const (
	certain        evidence = iota // nothing, since MPI's rules demand it; times that disagree are a clock violation
	ifNearlyInTime                 // the call did not return before its cause, or by so little that the clocks may be to blame
	ifInTime                       // the call did not return before its cause
	ifWaited                       // and the cause came clearly later than all else that the call depends on
	ifMainWait                     // and the cause explains at least half of the time that is otherwise unexplained
)

// needsWait reports whether the link can be judged only beside the call's other links.
func (e evidence) needsWait() bool { return e >= ifWaited }

// shortestWaitSeconds keeps chance from making a link. It is a judgement: a call that waits for nobody takes a few
// microseconds, and what happens elsewhere within them is no cause of its return.
const shortestWaitSeconds = 10e-6

// mostSkewSeconds is how long before its cause a call may return and still have waited for it. Without that allowance, a little
// skew between two clocks turns a whole wait into fixed time. The value is a judgement, well above the few microseconds
// by which corrected clocks disagree.
const mostSkewSeconds = 100e-6

// skewsPerCall is how often such a skew must fit into the call. It is a judgement: a short call that returns early more likely
// did not wait at all.
const skewsPerCall = 10

// tolerances has those limits in ticks.
type tolerances struct {
	shortestWait int64
	mostSkew     int64
}

func newTolerances(clock catalog.Clock) tolerances {
	return tolerances{shortestWait: clock.Ticks(shortestWaitSeconds), mostSkew: clock.Ticks(mostSkewSeconds)}
}

// isNearlyInTime reports whether a call returned after its cause, or so shortly before it that it still waited for it.
func (t *tolerances) isNearlyInTime(entry, exit, cause int64) bool {
	return cause-exit <= min(t.mostSkew, (exit-entry)/skewsPerCall)
}

// showsWait reports whether a cause held up a call as much as the evidence asks, if all else would have let it go on at ready.
func (t *tolerances) showsWait(needs evidence, ready, exit, cause int64) bool {
	waited := cause - ready
	return !needs.needsWait() || waited > t.shortestWait && (needs == ifWaited || waited >= exit-cause)
}
