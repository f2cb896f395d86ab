// Package optimize finds which types of code to speed up, and by how much. It works on type numbers, and words nothing.
//
// With the share x[k] taken off each type k, the length of a path is linear in x, and the run takes as long as the longest
// path. There are far too many paths to list, but one sweep of the graph finds the longest for any x. So every search
// here is the same loop, known as constraint generation:
//
//  1. Optimise over a small pool of paths, at first only the critical one (pool.go).
//  2. Sweep the graph at that optimum.
//  3. If the sweep finds a path that is longer than promised, add it to the pool and go back to 1.
//
// No plan does better on all paths than on some of them. So once the sweep agrees, the pool proves the plan best.
//
// Problem is the way in, and solve.go picks the method for an Objective:
//
//   - If only the number of types is limited, each chosen type may as well go to its limit. Branch and bound chooses
//     them (choose.go, branch.go), ties go to the fewest (ties.go), and what is not needed is given back (trim.go).
//   - A budget or a goal is a linear program over the pool (program.go).
//   - Many types that are each one task are solved on the graph itself (pertask.go), as a network of flows (network.go).
//     The steps of that are the whole curve of effort (effort_curve.go).
//   - Keller's method tunes only the critical path, and keeps it critical (keller.go, targets.go).
//
// All of these need tasks in a fixed order. Where tasks wait in queues, the order changes with the plan, and reorder.go
// runs them on one frozen order after another. survey.go shares the plans found so between all objectives.
package optimize
