// Package summary puts together what the MPI reader hands back: the graph, its counts, and the warnings.
//
// The stages only count what they find. This package judges those counts and words them, for
//
//   - what the trace lost, or contradicts itself in (damage.go);
//   - what the model leaves out (unmodelled.go);
//   - how the run was measured: samples, and time off the CPU (measurement.go).
//
// Nothing here changes a prediction. Its limits decide only what is said beside one.
package summary
