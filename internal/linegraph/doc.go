// Package linegraph sees a task graph from one critical path, as Keller's method does.
//
// The path is laid out as a line. An outside edge is the longest way between two tasks of the path that touches no other
// task of it. It limits what tuning can gain: once the tasks that it passes have shrunk by its slack, it is critical too.
//
//	path      a ── b ── c      b takes 10
//	outside   a ── x ── c      x takes 7, so the edge from a to c has weight 7 and slack 3
//
// There can be an outside edge for every pair of tasks, so they are never all built. Everything here works on gaps
// instead. The gap of an ordinary edge is how long before its task's start it is ready. Gaps are never negative, and along
// a way round the path they add up to that way's slack. So the tightest outside edges are found by a shortest-path search.
//
// New makes a Line from a sweep. Its methods list and count outside edges (outside.go, count_edges.go), solve Keller's
// program (savings.go), and cut rival paths out of the graph (rivals.go). CountPaths counts the paths that tie.
package linegraph
