// Package graph holds a task graph as flat arrays, sweeps them, and defines the types that say what their entries mean.
//
// Tasks are numbered in topological order. Task 0 is an artificial source, and the last one an artificial sink.
// Edges has what each task waits for, and Work what it spends its time on. In both, task t owns the entries from End[t-1]
// up to End[t]. The two are independent, so that two goroutines can fill them at once. Neither checks anything.
//
// A sweep visits the tasks in order and gives each its earliest finish. Barriers, the tasks that every path passes,
// divide the graph into sections, which the cores share.
//
// Meaning is kept in types, and never read from a name: Key says whose time a piece of work is, Role what a function's
// time stands for, Location what a processor is, and EdgeKind why one task waits for another.
//
// The released taskgraph.Graph is a view of these arrays. Assemble makes one, and Of returns its arrays.
package graph
