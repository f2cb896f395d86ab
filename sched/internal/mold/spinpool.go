package mold

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// crew shares batches of small jobs among goroutines. A generation takes less time than waking a sleeping thread does,
// so between batches they spin.
type crew struct {
	batch     atomic.Pointer[batch]
	isStopped atomic.Bool
	helpers   sync.WaitGroup
	workers   int
}

type batch struct {
	size, workers int64
	do            func(worker, job int)
	_             [128]byte // keeps the counters on cache lines of their own
	next          atomic.Int64
	_             [128]byte
	done          atomic.Int64
}

// newCrew starts all workers but number 0, which is the caller of run.
func newCrew(workers int) *crew {
	c := &crew{workers: workers}
	for worker := 1; worker < workers; worker++ {
		c.helpers.Go(func() {
			var last *batch
			for {
				spinUntil(func() bool { return c.batch.Load() != last || c.isStopped.Load() })
				if last = c.batch.Load(); c.isStopped.Load() {
					return
				}
				last.work(worker)
			}
		})
	}
	c.helpers.Go(func() {}) // Go keeps the newest goroutine back for its own core for a while, so that must not be a helper
	return c
}

func spinUntil(isTime func() bool) {
	for turn := 1; !isTime(); turn++ {
		if turn%2048 == 0 {
			runtime.Gosched()
		}
	}
}

// work claims several jobs at once while many are left, since each claim takes the counter from another core's cache.
func (b *batch) work(worker int) {
	done := int64(0)
	for end := int64(0); end < b.size; {
		count := max(1, (b.size-end)/(4*b.workers))
		end = b.next.Add(count)
		for job := end - count; job < min(end, b.size); job++ {
			b.do(worker, int(job))
			done++
		}
	}
	b.done.Add(done)
}

// run returns when all jobs are done.
func (c *crew) run(jobs int, do func(worker, job int)) {
	b := &batch{size: int64(jobs), workers: int64(c.workers), do: do}
	c.batch.Store(b)
	b.work(0)
	spinUntil(func() bool { return b.done.Load() == b.size })
}

func (c *crew) stop() {
	c.isStopped.Store(true)
	c.helpers.Wait()
}
