// Package timecost solves the time-cost trade-off on a network: which arcs to shorten, each at its own price, so that the
// longest path shrinks most for the effort. It knows nothing of tasks or types.
//
// The dual of that linear program is a flow from the first node to the last (Fulkerson, "A network flow computation for project
// cost curves", 1961). The size of the flow is the price of time. An arc carries flow only while it is on a longest path, and is
// shortened only once its flow has reached its own price. Raising the price of time from 0 so traces the whole curve of
// effort against length, which is convex and piecewise linear:
//
//  1. Arcs that can never be on a longest path go, and those in series or side by side are joined (reduce.go, join.go).
//     That alone solves chains, tables and ties.
//  2. A parametric network simplex raises the flow along a spanning tree, until an arc of the tree is full or empty (simplex.go).
//  3. Without that arc the tree falls in two, and what lies between is a minimum cut. It shrinks until another arc is tight,
//     which joins the tree (cut.go). Then back to 2.
//
// A barrier is a node that every path passes. No cut crosses one, so a step costs no more than its section is large, and
// taking the steps in order of price merges the sections' curves by slope. In a long network without barriers a step looks
// only as far as its cut reaches. A network that is both wide and tangled takes quadratic time.
//
// Times are whole ticks inside, so that no rounding builds up over millions of steps.
package timecost
