// Package linegraph sees a graph from one critical path, as Keller's method does.
//
// An outside edge is the longest way between two tasks of the path that touches no other task of it. If the path is
// a, b, c, and x runs between a and c beside b, then a -> c is an outside edge, and its slack limits what tuning b can gain.
//
// There can be an outside edge for every pair of tasks, so they are never all built. Everything here works on gaps
// instead: an edge's gap is how long before its task's start it is ready. Gaps are never negative, and along a way
// round the path they add up to that way's slack. So the questions become shortest-path searches.
package linegraph
