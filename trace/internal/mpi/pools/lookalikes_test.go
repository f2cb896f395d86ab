package pools_test

// These programs deal nothing.

// generations starts the workers on their fixed shares, and waits until all have reported.
func generations(t *thread) {
	const rounds = 6
	mutex, started, reported := t.newObject(0), t.newObject(0), t.newObject(0)
	generation, busy := 0, 0
	join := t.start(workers, func(t *thread, worker int) {
		for round := range rounds {
			t.locked(mutex, func() { t.waitUntil(started, mutex, func() bool { return generation > round }) })
			runJob(t, worker)
			t.locked(mutex, func() {
				busy--
				if busy == 0 {
					t.signal(reported)
				}
			})
		}
	})
	for range rounds {
		t.work("prepare", 1)
		t.locked(mutex, func() {
			generation++
			busy = workers
			t.broadcast(started)
			t.waitUntil(reported, mutex, func() bool { return busy == 0 })
		})
	}
	join()
}

// everyoneReads has every worker do its own part of every item.
func everyoneReads(t *thread) {
	const items = 8
	mutex, grown := t.newObject(0), t.newObject(0)
	ready := 0
	join := t.start(workers, func(t *thread, worker int) {
		for item := range items {
			t.locked(mutex, func() { t.waitUntil(grown, mutex, func() bool { return ready > item }) })
			runJob(t, item*workers+worker)
		}
	})
	for range items {
		t.work("prepare", 0.8)
		t.locked(mutex, func() { ready++ })
		t.broadcast(grown)
	}
	join()
}

// progress has a fixed split count its jobs for a thread that waits for all.
func progress(t *thread) {
	mutex, advanced := t.newObject(0), t.newObject(0)
	done := 0
	join := t.start(workers, func(t *thread, worker int) {
		for job := worker; job < jobs; job += workers {
			runJob(t, job)
			t.locked(mutex, func() { done++ })
			t.signal(advanced)
		}
	})
	t.locked(mutex, func() { t.waitUntil(advanced, mutex, func() bool { return done == jobs }) })
	t.work("write", 1)
	join()
}

// wavefront has each worker follow the one before it, row by row.
func wavefront(t *thread) {
	mutex, advanced := t.newObject(0), t.newObject(0)
	rows := make([]int, workers)
	t.start(workers, func(t *thread, worker int) {
		for row := range 8 {
			t.locked(mutex, func() { t.waitUntil(advanced, mutex, func() bool { return worker == 0 || rows[worker-1] > row }) })
			t.work("light", 1+float64((workers-worker)*row)/100)
			t.locked(mutex, func() { rows[worker]++ })
			t.broadcast(advanced)
		}
	})()
}

// chain is a pipeline with one thread in each stage. Its second queue is never full.
func chain(t *thread) {
	read, done := newQueue(t, style{capacity: 2}), newQueue(t, style{capacity: jobs})
	join := t.start(2, func(t *thread, stage int) {
		if stage == 0 {
			read.serve(t, true, func(t *thread, job int) {
				t.work("light", 1)
				done.put(t, job)
			})
			done.put(t, noJob)
		} else {
			done.serve(t, true, func(t *thread, _ int) { t.work("write", 0.95) })
		}
	})
	for job := range jobs {
		t.work("prepare", 0.5)
		read.put(t, job)
	}
	read.put(t, noJob)
	join()
}

// fixedSum is balanced, so that only the work before the first lock tells it from an index.
func fixedSum(t *thread, worker int, mutex *object, _ *int) {
	for range 4 {
		t.work([]string{"heavy", "light", "light"}[worker], 1+float64(worker)/100)
		t.locked(mutex, func() {})
	}
}

func fixedLog(t *thread, worker int, mutex *object, _ *int) {
	for range 4 {
		t.locked(mutex, func() {})
		t.work([]string{"heavy", "light", "light"}[worker], 1+float64(worker)/100)
	}
}

// turns passes a turn round the workers.
func turns(t *thread) {
	mutex, changed := t.newObject(0), t.newObject(0)
	turn := 0
	t.start(workers, func(t *thread, worker int) {
		for range 6 {
			t.locked(mutex, func() { t.waitUntil(changed, mutex, func() bool { return turn%workers == worker }) })
			runJob(t, worker)
			t.locked(mutex, func() { turn++ })
			t.broadcast(changed)
			t.work("prepare", 4)
		}
	})()
}

// slots gives each job to a worker of its own choice, under one mutex.
func slots(t *thread) {
	mutex, changed := t.newObject(0), t.newObject(0)
	given := make([]int, workers)
	shares := []int{12, 6, 6}
	join := t.start(workers, func(t *thread, worker int) {
		for taken := range shares[worker] {
			t.locked(mutex, func() { t.waitUntil(changed, mutex, func() bool { return given[worker] > taken }) })
			t.work("light", 1)
		}
	})
	for job := range jobs {
		t.work("prepare", 0.3)
		t.locked(mutex, func() { given[[]int{0, 0, 1, 2}[job%4]]++ })
		t.broadcast(changed)
	}
	join()
}

// borrowing has a fixed split share two connections.
func borrowing(t *thread) {
	mutex, returned := t.newObject(0), t.newObject(0)
	free := 2
	t.start(workers, func(t *thread, worker int) {
		for job := worker; job < jobs; job += workers {
			runJob(t, job)
			t.work("label", 0.01) // so that it never gets ahead of one that it has just woken
			t.locked(mutex, func() {
				t.waitUntil(returned, mutex, func() bool { return free > 0 })
				free--
			})
			t.work("write", 3+float64(job*5%7)/50)
			t.locked(mutex, func() { free++ })
			t.signal(returned)
		}
	})()
}

// interpreter has all threads run under one lock of its own making, which is taken so quickly that its calls are merged.
// A taker signals too, so the sections do not pair up.
func interpreter(t *thread) {
	t.merged = 9
	mutex, changed := t.newObject(0), t.newObject(0)
	isHeld := false
	run := func(t *thread, index int) {
		for range 8 + 3*index {
			t.locked(mutex, func() {
				t.waitUntil(changed, mutex, func() bool { return !isHeld })
				isHeld = true
				t.signal(changed)
			})
			t.work("light", 0.1)
			t.locked(mutex, func() {
				isHeld = false
				t.signal(changed)
			})
			t.work("label", 0.01)
		}
	}
	join := t.start(workers, run)
	run(t, workers)
	join()
}
