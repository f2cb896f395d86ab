// Package locks lets a lock go to its takers in order of arrival, so that contention grows when the rest gets faster.
//
// A lock is a pool. The task after an acquisition takes from it, and the task before the release gives back. For each process:
//
//  1. A semaphore that limits how many may enter becomes a lock of that size (semaphores.go).
//  2. Each thread's acquisitions and releases are paired into sections (sections.go).
//  3. Each lock is judged (judge.go). One that is held too briefly gets no pool, and one under which threads wait for
//     something else keeps its order, since another order could end in a deadlock.
//
// The recorded handovers stay in the graph, where package match links them.
package locks
