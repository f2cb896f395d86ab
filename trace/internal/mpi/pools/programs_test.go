package pools_test

// The programs have three workers. Most run 24 jobs, of which one is heavy.
const (
	workers = 3
	jobs    = 24
	noJob   = -1
)

func runJob(t *thread, job int) {
	if job == 1 {
		t.work("heavy", 9.05)
	} else {
		t.work("light", 1+float64(job*7%11)/100)
	}
}

// style is how a queue is written.
type style struct {
	capacity         int // 0 for no limit
	hasOneCondition  bool
	signalsOutside   bool
	signalsOnlyFirst bool // so only when it was empty
}

type queue struct {
	style
	mutex, hasItems, hasRoom, isIdle *object
	items                            []int
	unfinished                       int
	isClosed                         bool
}

func newQueue(t *thread, written style) *queue {
	q := &queue{style: written, mutex: t.newObject(0), hasItems: t.newObject(0), hasRoom: t.newObject(0), isIdle: t.newObject(0)}
	if q.hasOneCondition {
		q.hasRoom, q.isIdle = q.hasItems, q.hasItems
	}
	return q
}

func (q *queue) notify(t *thread, condition *object, isForAll bool) {
	if isForAll || q.hasOneCondition || q.signalsOnlyFirst {
		t.broadcast(condition)
	} else {
		t.signal(condition)
	}
}

func (q *queue) put(t *thread, items ...int) {
	t.locked(q.mutex, func() {
		t.waitUntil(q.hasRoom, q.mutex, func() bool { return q.capacity == 0 || len(q.items) < q.capacity })
		q.items = append(q.items, items...)
		q.unfinished += len(items)
		if !q.signalsOutside && (!q.signalsOnlyFirst || len(q.items) == len(items)) {
			q.notify(t, q.hasItems, len(items) > 1)
		}
	})
	if q.signalsOutside {
		q.notify(t, q.hasItems, len(items) > 1)
	}
}

func (q *queue) get(t *thread, mayWait bool) int {
	item := noJob
	t.locked(q.mutex, func() {
		t.waitUntil(q.hasItems, q.mutex, func() bool { return !mayWait || q.isClosed || len(q.items) > 0 })
		if len(q.items) > 0 {
			item, q.items = q.items[0], q.items[1:]
		}
		if q.capacity > 0 {
			q.notify(t, q.hasRoom, false)
		}
	})
	return item
}

// serve asks once before its loop, at a place of its own.
func (q *queue) serve(t *thread, mayWait bool, run func(*thread, int)) {
	for job := q.get(t, mayWait); job != noJob; job = q.get(t, mayWait) {
		run(t, job)
	}
}

func (q *queue) startWorkers(t *thread, count int, run func(*thread, int)) (closeAndJoin func()) {
	join := t.start(count, func(t *thread, _ int) { q.serve(t, true, run) })
	return func() {
		t.locked(q.mutex, func() { q.isClosed = true })
		t.broadcast(q.hasItems)
		join()
	}
}

func (q *queue) finish(t *thread) {
	t.locked(q.mutex, func() {
		q.unfinished--
		if q.unfinished == 0 || q.hasOneCondition {
			q.notify(t, q.isIdle, false)
		}
	})
}

func (q *queue) awaitIdle(t *thread) {
	t.locked(q.mutex, func() { t.waitUntil(q.isIdle, q.mutex, func() bool { return q.unfinished == 0 }) })
}

func numbers(from, count int) (all []int) {
	for i := range count {
		all = append(all, from+i)
	}
	return all
}

// fedPool has some producers, which put so many jobs at once.
func fedPool(written style, producers, atOnce int) func(*thread) {
	return func(t *thread) {
		q := newQueue(t, written)
		stop := q.startWorkers(t, workers, runJob)
		t.start(producers, func(t *thread, index int) {
			for job := index * atOnce; job < jobs; job += producers * atOnce {
				t.work("prepare", (0.25+float64(index)/100)*float64(producers*atOnce))
				t.work("label", 0.01+float64(index)/1000)
				q.put(t, numbers(job, atOnce)...)
			}
		})()
		stop()
	}
}

func poisonedPool(t *thread) {
	q := newQueue(t, style{})
	join := t.start(workers, func(t *thread, _ int) {
		q.serve(t, true, runJob)
		t.work("flush", 2)
	})
	for job := range jobs {
		q.put(t, job)
	}
	for range workers {
		q.put(t, noJob)
	}
	join()
}

// latePool's workers never wait in the record.
func latePool(t *thread) {
	q := newQueue(t, style{})
	join := t.start(1, func(t *thread, _ int) {
		for job := range jobs {
			q.put(t, job)
			t.work("prepare", 0.3)
		}
	})
	t.work("set_up", 1)
	stop := q.startWorkers(t, workers, runJob)
	join()
	stop()
}

func filledPool(t *thread) {
	q := newQueue(t, style{})
	q.items = numbers(0, jobs)
	q.startWorkers(t, workers, runJob)()
}

func recursivePool(t *thread) {
	q := newQueue(t, style{})
	stop := q.startWorkers(t, workers, func(t *thread, job int) {
		runJob(t, job-3)
		for child := 2*job + 1; child <= min(2*job+2, jobs); child++ {
			q.put(t, child)
		}
		q.finish(t)
	})
	q.put(t, 0)
	q.awaitIdle(t)
	stop()
}

func batches(written style, atOnce int, doesHelp bool) func(*thread) {
	return func(t *thread) {
		q := newQueue(t, written)
		run := func(t *thread, job int) {
			runJob(t, job)
			q.finish(t)
		}
		stop := q.startWorkers(t, workers, run)
		for range 4 {
			t.work("prepare", 1)
			for job := 0; job < jobs; job += atOnce {
				q.put(t, numbers(job, atOnce)...)
			}
			if doesHelp {
				q.serve(t, false, run)
			}
			q.awaitIdle(t)
		}
		stop()
	}
}

func futures(t *thread) {
	q := newQueue(t, style{})
	var results []*object
	stop := q.startWorkers(t, workers, func(t *thread, job int) {
		runJob(t, job%jobs)
		t.set(results[job])
	})
	for range 2 {
		for range jobs {
			results = append(results, t.newObject(0))
			q.put(t, len(results)-1)
		}
		for _, result := range results {
			t.get(result)
		}
		t.work("prepare", 3)
	}
	stop()
}

func boundedPipeline(t *thread) {
	read, done := newQueue(t, style{capacity: 2}), newQueue(t, style{capacity: 2})
	stopWriter := done.startWorkers(t, 1, func(t *thread, job int) { t.work("write", 0.3+float64(job%3)/10) })
	stop := read.startWorkers(t, workers, func(t *thread, job int) {
		runJob(t, job)
		done.put(t, job)
	})
	for job := range jobs {
		t.work("prepare", 0.2)
		read.put(t, job)
	}
	stop()
	stopWriter()
}

// ringWithWriter hands its jobs over by semaphores, and writes them in their first order.
func ringWithWriter(t *thread) {
	places, items := t.newObject(3), t.newObject(0)
	ringMutex, doneMutex, changed := t.newObject(0), t.newObject(0), t.newObject(0)
	next := 0
	isDone := map[int]bool{}
	join := t.start(workers, func(t *thread, _ int) {
		for {
			var job int
			t.lower(items)
			t.locked(ringMutex, func() { job, next = next, next+1 })
			t.post(places)
			if job >= jobs {
				return
			}
			runJob(t, job)
			t.locked(doneMutex, func() { isDone[job] = true })
			t.signal(changed)
		}
	})
	joinWriter := t.start(1, func(t *thread, _ int) {
		for job := range jobs {
			t.locked(doneMutex, func() { t.waitUntil(changed, doneMutex, func() bool { return isDone[job] }) })
			t.work("write", 0.2)
		}
	})
	for range jobs + workers {
		t.work("prepare", 0.15)
		t.lower(places)
		t.locked(ringMutex, func() {})
		t.post(items)
	}
	join()
	joinWriter()
}

// inRounds has the workers run a body six times, with a barrier made of a condition after each.
func inRounds(body func(t *thread, worker int, mutex *object, next *int)) func(*thread) {
	return func(t *thread) {
		mutex, barrierMutex, passed := t.newObject(0), t.newObject(0), t.newObject(0)
		next, arrived := 0, 0
		t.start(workers, func(t *thread, worker int) {
			for round := 1; round <= 6; round++ {
				body(t, worker, mutex, &next)
				t.locked(barrierMutex, func() {
					arrived++
					if arrived == round*workers {
						next = 0
						t.broadcast(passed)
					}
					t.waitUntil(passed, barrierMutex, func() bool { return arrived >= round*workers })
				})
			}
		})()
	}
}

func byIndex(t *thread, _ int, mutex *object, next *int) {
	for {
		var job int
		t.locked(mutex, func() { job, *next = *next, *next+1 })
		if job >= jobs {
			return
		}
		runJob(t, job)
	}
}
