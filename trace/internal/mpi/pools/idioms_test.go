package pools_test

// These programs have queues in which some of the count leaves no record, or that are easily mistaken.

// countdownBatches counts its jobs in an atomic variable, so that only the last of each batch signals.
func countdownBatches(t *thread) {
	q := newQueue(t, style{})
	mutex, isDone := t.newObject(0), t.newObject(0)
	left := 0
	stop := q.startWorkers(t, workers, func(t *thread, job int) {
		runJob(t, job)
		left--
		if left == 0 {
			t.locked(mutex, func() { t.signal(isDone) })
		}
	})
	for range 4 {
		t.work("prepare", 1)
		left = jobs + 9 // so that a light job ends the batch
		for job := range left {
			q.put(t, job)
		}
		t.locked(mutex, func() { t.waitUntil(isDone, mutex, func() bool { return left == 0 }) })
	}
	stop()
}

// slidingFutures keeps six jobs going.
func slidingFutures(t *thread) {
	const window = 6
	q := newQueue(t, style{})
	var results []*object
	stop := q.startWorkers(t, workers, func(t *thread, job int) {
		runJob(t, job)
		t.set(results[job])
	})
	for job := range jobs + window - 1 {
		if job < jobs {
			results = append(results, t.newObject(0))
			q.put(t, job)
		}
		if job >= window-1 {
			t.get(results[job-window+1])
		}
	}
	stop()
}

// writtenFutures writes each result as it collects it. The third job takes so long that all later futures are ready.
func writtenFutures(t *thread) {
	q := newQueue(t, style{})
	var results []*object
	stop := q.startWorkers(t, workers, func(t *thread, job int) {
		if job == 2 {
			t.work("heavy", 40)
		} else {
			t.work("shade", 1+float64(job)/100)
		}
		t.set(results[job])
	})
	for job := range jobs {
		results = append(results, t.newObject(0))
		q.put(t, job)
	}
	for _, result := range results {
		t.get(result)
		t.work("save", 0.5)
	}
	stop()
}

// reordering has a writer that keeps the results that come before their turn.
func reordering(t *thread) {
	read, done := newQueue(t, style{}), newQueue(t, style{})
	isThere := map[int]bool{}
	next := 0
	stopWriter := done.startWorkers(t, 1, func(t *thread, job int) {
		for isThere[job] = true; isThere[next]; next++ {
			t.work("write", 0.6)
		}
	})
	stop := read.startWorkers(t, workers, func(t *thread, job int) {
		runJob(t, job)
		done.put(t, job)
	})
	for job := range jobs {
		read.put(t, job)
	}
	stop()
	stopWriter()
}

// fullQueue's workers never wait, and take another mutex in each round.
func fullQueue(t *thread) {
	q := newQueue(t, style{capacity: 2})
	flag := t.newObject(0)
	join := t.start(1, func(t *thread, _ int) {
		for job := range jobs {
			q.put(t, job)
			t.work("prepare", 0.3)
		}
		t.locked(q.mutex, func() { q.isClosed = true })
		t.broadcast(q.hasItems)
	})
	t.work("set_up", 1)
	t.start(2, func(t *thread, _ int) {
		for {
			t.locked(flag, func() {})
			job := q.get(t, true)
			if job == noJob {
				return
			}
			runJob(t, job)
		}
	})()
	join()
}

// innerCondition waits as std::condition_variable_any does.
func innerCondition(t *thread) {
	mutex, inner, filled := t.newObject(0), t.newObject(0), t.newObject(0)
	put, taken := 0, 0
	join := t.start(workers, func(t *thread, _ int) {
		for {
			t.lock(mutex)
			for taken == put {
				t.locked(inner, func() {
					t.unlock(mutex)
					t.wait(filled, inner)
				})
				t.lock(mutex)
			}
			job := taken
			taken++
			t.unlock(mutex)
			if job >= jobs {
				return
			}
			runJob(t, job)
		}
	})
	for range jobs + workers {
		t.work("prepare", 0.25)
		t.locked(mutex, func() { put++ })
		t.locked(inner, func() { t.signal(filled) })
	}
	join()
}

// relayPool wakes one worker by a flag, and each that leaves jobs behind wakes the next.
func relayPool(t *thread) {
	mutex, raised := t.newObject(0), t.newObject(0)
	isRaised := false
	raise := func(t *thread) {
		t.locked(mutex, func() {
			isRaised = true
			t.signal(raised)
		})
	}
	put, taken := 0, 0
	join := t.start(workers, func(t *thread, _ int) {
		for {
			t.locked(mutex, func() {
				t.waitUntil(raised, mutex, func() bool { return isRaised })
				isRaised = false
			})
			job := taken
			taken++
			if taken < put {
				raise(t)
			}
			if job >= jobs {
				return
			}
			runJob(t, job)
		}
	})
	t.work("prepare", 1)
	for range jobs + workers {
		put++
		raise(t)
	}
	join()
}

// splitting has each job put its two halves at once, and say that it is done in a section of its own.
func splitting(t *thread) {
	q := newQueue(t, style{})
	q.items = []int{0}
	q.unfinished = 1
	t.start(workers, func(t *thread, _ int) {
		q.serve(t, true, func(t *thread, job int) {
			runJob(t, job-12)
			if 2*job+2 <= jobs {
				q.put(t, 2*job+1, 2*job+2)
			}
			t.locked(q.mutex, func() {
				q.unfinished--
				q.isClosed = q.unfinished == 0
				if q.isClosed {
					t.broadcast(q.hasItems)
				}
			})
		})
	})()
}

// writingInTurn has each worker write its own result, once all before it are written.
func writingInTurn(t *thread) {
	index, mutex, changed := t.newObject(0), t.newObject(0), t.newObject(0)
	next, turn := 0, 0
	t.start(workers, func(t *thread, _ int) {
		for {
			var job int
			t.locked(index, func() { job, next = next, next+1 })
			if job >= jobs {
				return
			}
			runJob(t, job)
			t.locked(mutex, func() {
				t.waitUntil(changed, mutex, func() bool { return turn == job })
				t.work("write", 0.1)
				turn++
				t.broadcast(changed)
			})
		}
	})()
}
