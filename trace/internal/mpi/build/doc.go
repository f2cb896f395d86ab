// Package build is the last stage of the MPI reader. It writes a matched run into the arrays of a task graph.
//
// A task of the graph is the residual of one call and the work up to the next, so it finishes exactly when that next call
// is entered. A link from a call thus becomes an edge from the task before that call, to the task after the call that waits:
//
//	rank 0:  | task 0 | MPI_Send | task 1 |
//	                  \
//	rank 1:  | task 0 | MPI_Recv | task 1 |      rank 1's task 1 waits for rank 0's task 0
//
// Two goroutines share the job. One puts the tasks in topological order and adds their edges (order.go). The other follows
// it with their work (work.go), whose call paths it merges into one tree (calltree.go).
package build
