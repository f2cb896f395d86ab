// Package meter counts work, so that a test can hold a search to its limits without a clock.
//
// A step is one task in a sweep, a replay or a schedule, or one turn of a loop that may run for each of those.
// Such a loop calls Add once, with all its steps. Unless a test is counting, that costs one read.
package meter

import "sync/atomic"

var running atomic.Pointer[Meter]

// Meter counts the steps of all goroutines. Only one can run at a time.
type Meter struct {
	steps atomic.Int64
}

// Start returns a meter that counts from now on.
func Start() *Meter {
	m := new(Meter)
	running.Store(m)
	return m
}

// Stop ends the counting.
func (m *Meter) Stop() { running.CompareAndSwap(m, nil) }

// Steps returns the count so far.
func (m *Meter) Steps() int64 { return m.steps.Load() }

// Add counts some steps.
func Add(steps int) {
	if m := running.Load(); m != nil {
		m.steps.Add(int64(steps))
	}
}
