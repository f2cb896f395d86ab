// Package mold schedules moldable tasks, which can run on any number of processors, where all processors are equal.
//
// Every algorithm here works in two steps:
//
//  1. Allocation: choose how many processors each task gets. More of them shorten a task, but mostly add to its area,
//     which is its time multiplied by their number. So the longest path has to be weighed against the total area.
//  2. Mapping: by falling bottom level, give each task that many processors (order.go). It takes those that come free
//     first (mapper.go), or the earliest idle stretch that holds it (backfill.go).
//
// The algorithms differ in the first step. CPA, HCPA and MCPA (cpa.go) and DeltaCritical (delta.go) build one allocation.
// EMTS (emts.go) and Climb (climb.go) search among many, and map each to learn its makespan. That is where their time
// goes, so a mapping only counts processors. The winner alone is told which it has (assign.go).
//
// LowerBound (bound.go) says how far from the optimum a schedule can be.
package mold
