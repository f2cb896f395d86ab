// Package testgraph generates small graphs for property tests, with all their paths listed.
//
// The list of paths is an oracle that shares no code with the sweep: the makespan is simply the length of the longest.
// A test draws a case, and holds the code against the list:
//
//	c := testgraph.Cases(10, 4).Draw(t, "graph")
//	got := c.Compile(t).Makespan()
//	want := c.Makespan(nil)
//
// A case that fails shrinks to fewer tasks, fewer edges and smaller times.
package testgraph
