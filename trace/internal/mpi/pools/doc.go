// Package pools recognises the thread pools and pipelines of a process from its mutexes, conditions and semaphores.
//
// The record does not show what a critical section did. But a queue obeys a count: nobody gets more than was put, and a
// thread waits only while nothing is there. So:
//
//  1. The sections of each mutex (reader.go, inner.go) are grouped into operations, by their place in the code (sections.go).
//  2. A channel is some operations that take what others give: the items of a queue, or its free places. It is found by that
//     count (counting.go), by when the queue was empty if a section puts many items (bulk.go), or is a semaphore (semaphores.go).
//  3. Threads that take from one channel and then work are a crew (crews.go). So are those that share an index (indexes.go).
//  4. Other takers stay on their threads, and wait for an item or a place (channels.go), or for the job whose turn it is (ordered.go).
//  5. Every other section that may wait follows all that could have changed its condition (conditions.go).
//     A thread also waits for those of its jobs that were done without a call (futures.go), or while it slept (polling.go).
//
// In a process with no channel, the last step is only for threads that are in step (instep.go). The rest keeps its order.
// In any process, a thread that wakes up now and then until it is told to stop has only waited (timeouts.go, naps.go).
package pools
