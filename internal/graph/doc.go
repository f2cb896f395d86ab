// Package graph holds a task graph as flat arrays, sweeps them, and defines the types that say what their entries mean.
//
// # The arrays
//
// A trace can have a hundred million tasks, so there is no struct for a task and no pointer. Tasks are numbered in
// topological order. Task 0 is an artificial source, and the last one an artificial sink. Edges has what each task waits
// for, and Work what it spends its time on. In both, task t owns the entries from End[t-1] up to End[t]:
//
//	task    0  1  2  3  4       tasks 1 and 2 wait for the source, 3 for both, and the sink for 3
//	End     0  1  2  4  5
//	From       0  0  1 2  3
//
// Edges and Work are independent, so that two goroutines can fill them at once. Neither checks anything.
//
// # The sweep
//
// A sweep visits the tasks in order and gives each its earliest finish (sweep.go). The time of each piece of work is first
// multiplied by the scale of its key, which is how a speed-up is tried. Walking back from the sink along the edges that
// were ready last then gives a longest path (longest.go). A search does this thousands of times, and two things speed it up:
//
//   - Barriers, the tasks that every path passes, divide the graph into sections, which the cores share (sections.go).
//   - Chains of tasks can be merged, which leaves a smaller graph with the same makespan (merge.go).
//
// # Meaning
//
// Meaning is kept in types, and never read from a name: Key says whose time a piece of work is, Role what a function's
// time stands for, Location what a processor is, and EdgeKind why one task waits for another.
//
// The released taskgraph.Graph is a view of these arrays (view.go). Assemble makes one, and Of returns its arrays.
package graph
