package mold

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// spinPool shares batches of small jobs among goroutines.
// A generation of EMTS takes less time than waking a sleeping thread does, so between batches they spin.
type spinPool struct {
	workers    int
	batch      atomic.Pointer[batch]
	isStopped  atomic.Bool
	goroutines sync.WaitGroup
}

type batch struct {
	jobs, workers int64
	do            func(worker, job int)

	// Each counter has a pair of cache lines to itself, since CPUs fetch them in pairs.
	_       [2]cacheLine
	claimed atomic.Int64
	_       [2]cacheLine
	done    atomic.Int64
}

// These two are judgements, and change no result.
const (
	spinsBetweenYields = 2048
	claimsPerWorker    = 4 // a claim takes a quarter of a worker's fair share of the jobs that are left
)

// newSpinPool starts all workers but number 0, which is the caller of run.
func newSpinPool(workers int) *spinPool {
	pool := &spinPool{workers: workers}
	for worker := 1; worker < workers; worker++ {
		pool.goroutines.Go(func() { pool.serve(worker) })
	}
	// Go keeps the newest goroutine back for the starter's own core for a while, so that must not be a worker.
	pool.goroutines.Go(func() {})
	return pool
}

// run returns when all jobs are done.
func (p *spinPool) run(jobs int, do func(worker, job int)) {
	b := &batch{jobs: int64(jobs), workers: int64(p.workers), do: do}
	p.batch.Store(b)
	b.work(0)
	spinUntil(func() bool { return b.done.Load() == b.jobs })
}

func (p *spinPool) stop() {
	p.isStopped.Store(true)
	p.goroutines.Wait()
}

func (p *spinPool) serve(worker int) {
	var current *batch
	for {
		spinUntil(func() bool { return p.batch.Load() != current || p.isStopped.Load() })
		if p.isStopped.Load() {
			return
		}
		current = p.batch.Load()
		current.work(worker)
	}
}

// work claims several jobs at once while many are left, since each claim takes the counter from another core's cache.
func (b *batch) work(worker int) {
	var done, end int64
	for end < b.jobs {
		count := max(1, (b.jobs-end)/(claimsPerWorker*b.workers))
		end = b.claimed.Add(count)
		for job := end - count; job < min(end, b.jobs); job++ {
			b.do(worker, int(job))
			done++
		}
	}
	b.done.Add(done)
}

func spinUntil(condition func() bool) {
	for spins := 1; !condition(); spins++ {
		if spins%spinsBetweenYields == 0 {
			runtime.Gosched()
		}
	}
}
