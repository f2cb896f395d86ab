// Package transform makes a new run, or a new graph, out of others. It never changes what it is given.
//
//   - Confine restricts a run to a phase, and Stage extracts the tasks of some types.
//   - Mold lets tasks change their cores.
//   - Average joins several runs of one program into one whose times are their means.
//   - Moved and Rearranged are the what-if questions beyond tuning: other places, even loads, a faster network.
//   - Rescheduling has a scheduler place the tasks anew, and Tuned applies a plan to them.
//
// Where the tasks stay the same, the new graph is a graph.Variant, and shares all arrays that did not change.
package transform
