// Package taskgraph models a parallel run as tasks and dependencies, and finds its longest paths.
//
//  1. Describe what must run as a [Workload] and where as a [Placement], and [Compile] the two into a [Graph].
//  2. Choose what one code change speeds up with [Graph.Types].
//  3. Replay the run with a [Sweeper], at any improvement of those types.
//
// A task starts when all its predecessors have finished and their delays have passed.
// A Graph and its Types never change, and may be shared between goroutines.
package taskgraph
