// Package list holds the list-scheduling heuristics. Each has a file, and all work alike:
//
//  1. Give each task a priority. Its bottom level is its longest path to the end, and its static level the same without
//     the edges. Both use times that are averaged over the processors.
//  2. Among the ready tasks, whose predecessors are all placed, take the most urgent.
//  3. Put it where it finishes first, and go on with step 2.
//
// The papers give each task one processor and nothing else. Further cores and resources are the core.Builder's concern.
//
// Most rank the tasks once, and use the loop in priority.go. ETF and DLS weigh every ready task on every processor, with
// the loop in pairs.go.
//
// HEFT and CPOP give the published lengths on their paper's example. The other six follow the usual descriptions, and were
// not checked against the papers that their files name.
package list
