// Package taskgraph models a parallel run as tasks and dependencies, and finds its longest paths.
//
//  1. Describe what must run as a [Workload] and where as a [Placement], and [Compile] the two into a [Graph].
//  2. Choose what one code change speeds up with [Graph.Types].
//  3. Replay the run with a [Sweeper], at any improvement of those types.
//
// A type is what one code change speeds up: usually a function, wherever it is called. An improvement is the share of
// a type's time that is taken off, so 0.3 turns 10 s into 7 s. A sweep is one pass over the graph, which gives each task
// its earliest start and finish. The makespan is the length of the whole run, and so of its longest, or critical, path.
//
// A task starts when all its predecessors have finished and their delays have passed.
// A Graph and its Types never change, and may be shared between goroutines.
package taskgraph
