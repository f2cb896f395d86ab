package timeline

import "github.com/pathtune/pathtune/internal/graph"

// FewestNaps is how many like sleeps in a row may be a loop that polls. It is a judgement: fewer are a pause.
const FewestNaps = 3

// Naps is some sleeps at one place, with little between them, that end a task. They count as their caller's work, unless a
// pattern finds what they waited for.
type Naps struct {
	// Call is that which ends the task, and Key has the sleeps in its work.
	Call  uint32
	Key   graph.Key
	Count int
	Ticks int64
	// GoesOn is set if they follow the thread's naps before in the same way, but for some brief calls.
	GoesOn bool
	// LastLook is when the sleep before the last one ended. A loop that polls still found nothing then.
	LastLook int64
}

// CutOut moves up the calls after some naps, as if those had taken no time, until the given call returns. So that one takes longer.
// The naps must be in order.
func (t *Thread) CutOut(naps []Naps, until uint32) {
	var slept int64
	for call := naps[0].Call; call <= until; call++ {
		if len(naps) > 0 && naps[0].Call == call {
			slept += naps[0].Ticks
			naps = naps[1:]
		}
		*t.Entries.At(call) -= slept
		if call < until {
			*t.Exits.At(call) -= slept
		}
	}
}

// Without returns a copy that lacks the time of some naps. They must be in order.
func (l *WorkLog) Without(naps []Naps) (rest WorkLog) {
	for number, step := range l.All() {
		if len(naps) > 0 && naps[0].Call == number {
			naps[0].takeFrom(step.Work)
			naps = naps[1:]
		}
		rest.Add(step.Work, step.Call)
	}
	return rest
}

func (n Naps) takeFrom(work []SelfTime) {
	for i := range work {
		if work[i].Key == n.Key {
			work[i].Ticks -= n.Ticks
		}
	}
}
