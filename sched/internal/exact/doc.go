// Package exact finds an optimal schedule with one processor for each task, and proves it, by branch and bound.
//
// It starts from the best list schedule, and asks again and again whether any schedule meets a deadline just short of the
// best one. No single search is quick on all graphs, so three take turns, each with twice the nodes of its turn before
// (solve.go). The first that has seen everything ends the run.
//
//  1. The order search appends one ready task after another to a processor (order.go). It drops a partial schedule that
//     cannot meet the deadline (deadline.go), a branch that another is as good as (branches.go), and a state that it has
//     seen before (state.go).
//  2. The same search runs on the reversed graph, which is often far easier.
//  3. The allocation search chooses every task's processor first, and an order only then (allocate.go, narrow.go).
//
// All rest on knowing how much time must follow each task (facts.go). Between the turns, that is sharpened by solving
// small parts of the graph (russian_doll.go).
package exact
