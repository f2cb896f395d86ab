// Package timecost solves the time-cost trade-off on a network: which arcs to shorten, each at its own price, so that the
// longest path shrinks most for the effort. It knows nothing of tasks or types.
//
// The dual of that linear program is a flow from the first node to the last (Fulkerson, "A network flow computation for project
// cost curves", 1961). The size of the flow is the price of time. An arc carries flow only while it is on a longest path, and is
// shortened only once its flow has reached its own price. Raising the price of time from 0 so traces the whole curve of
// effort against length, which is convex and piecewise linear:
//
//  1. Arcs that can never be on a longest path go (drop.go, bypass.go), and those in series or side by side are joined
//     (reduce.go, join.go). That alone solves chains and tables, tied or not.
//  2. The rest is split at its barriers, the nodes that every path passes, into sections, and those into strands that lie side
//     by side (split.go).
//  3. In a strand, a parametric network simplex raises the flow along a spanning tree, until an arc is full or empty (simplex.go).
//  4. Without that arc the tree falls in two, and what lies between is a minimum cut. It shrinks until another arc is tight,
//     which joins the tree (cut.go, kept_cut.go). Then back to 3.
//
// Taking the steps of all strands in order of price merges their curves by slope (merge.go). That is the walk. A step costs no more
// than its strand is large, and in a narrow or a shallow strand much less.
//
// Where a strand is both wide and deep, the walk takes quadratic time, and gives up. One plan needs no whole curve, so Solve then leaps
// from price to price (leap.go). At each, a primal network simplex improves a flow of that size, whose pivots are local (flow.go,
// settle.go, pivot.go).
//
// Choose asks another question of the same parts: which few arcs to shorten, whatever they cost (choose.go, tangle.go).
//
// Times are whole ticks inside, so that no rounding builds up over millions of steps.
package timecost
