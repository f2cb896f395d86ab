// Package sched places a workload's tasks on a platform's processors.
//
//  1. Describe the [Platform]: with [Uniform], with [Cluster], or in a file for [ReadPlatform].
//  2. [Run] makes a [Schedule] with one of the [Algorithms]. Each belongs to a [Family], by the problems that it takes,
//     and the default tries all families that can take the problem.
//  3. [Validate] checks any schedule. Run never returns one that fails it.
//  4. [Schedule.Placed] turns the schedule into what compiles to a graph for the advisor.
//
// The algorithms themselves are in internal packages, and see only a flat form of the problem. The table in algorithms.go
// leads to each.
package sched
