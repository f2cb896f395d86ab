package timeline

// FutexCall is a wait on a futex that was woken, or a wake that found a thread waiting. Any other wait is fixed time.
type FutexCall struct {
	Futex Lock
	// Order numbers the wakes of one futex. A wait has that of its wake.
	Order uint32
	Call  uint32
	// IsForAll is set for a wake of all threads that wait.
	IsForAll bool
}

// Wake is the wake of a futex, with the waits that it ended.
type Wake struct {
	Call  Point
	Woken []Point
	// IsBarrier is set if it was for all, and either woke several or came from a thread that waits there at other times.
	IsBarrier bool
}

// WakesOf returns the wakes among the threads of one process that are known to have ended a wait.
func WakesOf(threads []*Thread) (wakes []Wake) {
	type turn struct {
		futex Lock
		order uint32
	}
	type waiter struct {
		futex  Lock
		thread int32
	}
	woken := map[turn][]Point{}
	waitsThere := map[waiter]bool{}
	for _, thread := range threads {
		for _, wait := range thread.Meetings.FutexWaits {
			woken[turn{wait.Futex, wait.Order}] = append(woken[turn{wait.Futex, wait.Order}], thread.Point(wait.Call))
			waitsThere[waiter{wait.Futex, thread.Index}] = true
		}
	}

	for _, thread := range threads {
		for _, wake := range thread.Meetings.FutexWakes {
			if waits := woken[turn{wake.Futex, wake.Order}]; waits != nil {
				isMutual := len(waits) > 1 || waitsThere[waiter{wake.Futex, thread.Index}]
				wakes = append(wakes, Wake{Call: thread.Point(wake.Call), Woken: waits, IsBarrier: wake.IsForAll && isMutual})
			}
			delete(woken, turn{wake.Futex, wake.Order}) // A damaged trace may repeat a number.
		}
	}
	return wakes
}
