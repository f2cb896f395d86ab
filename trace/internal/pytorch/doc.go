// Package pytorch turns the traces of PyTorch's profiler, Kineto, into a task graph, by the rules in docs/gpu.md.
//
// It makes the timeline that package decode makes of OTF2, and hands that to the same later stages: streams, match and build.
//
//  1. The files are streamed side by side, each into a rank's spans, operations and records (parse.go, event.go, rank.go).
//  2. Each rank's parts in collectives and messages are found (nccl.go, gloo.go), and matched with those of the others
//     (exchanges.go, collectives.go, messages.go).
//  3. The ranks' clocks are aligned on those (clocks.go).
//  4. The waits that the profiler leaves as gaps become pauses: for the backward pass (helpers.go), and for gloo (gloo_waits.go).
//  5. Each thread's spans and pauses become steps (steps.go), and the records say what its calls to a GPU wait for (records.go).
//
// All times are whole nanoseconds, since a float64 has too few digits for the time since 1970.
package pytorch
