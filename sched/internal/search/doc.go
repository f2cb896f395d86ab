// Package search finds a short schedule with one processor for each task, where proving the optimum would take too long.
//
//  1. Run every list heuristic, and keep the shortest schedule (best.go).
//  2. Improve it by simulated annealing (anneal.go), with small random changes (move.go).
//  3. Stop early if the schedule meets the lower bound.
//
// The work is counted in moves and not in time, so that a seed gives one schedule on any machine.
package search
