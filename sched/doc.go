// Package sched places a workload's tasks on a platform's processors.
//
// [Run] makes a [Schedule] with one of the [Algorithms], [Validate] checks any schedule,
// and [Schedule.Placed] turns it into what compiles to a graph for the advisor.
package sched
