// Package distributed lets several processes share one trace, each with a stretch of its time.
//
//  1. All read their stretches together, as package cuts describes.
//  2. The first makes an outline of the whole run: a graph of two tasks, with the run's call tree and the times of each call path
//     in all and on the critical path (outline.go). The command goes on with that as with any run.
//  3. Whenever the search sweeps the outline, or a diagnosis needs more, the first process asks all, and adds up their answers.
//     The others do nothing but answer (session.go).
//
// So only one process searches. If all did, each would have to agree on when its time is up, and on the order of its goroutines' sweeps.
package distributed
