// Package replay predicts a run at given improvements. It alone knows what kinds of run there are.
//
// ModelOf picks the Model of a run, and everything else asks that Model, or its Traits:
//
//   - A run that keeps its order is one sweep over its graph (fixed.go).
//   - In any other, jobs wait in queues for what they need. Package queueing plays it (queued.go), be it a workflow on
//     an engine's cores, a task farm on its workers, or whatever else a reader states as queueing.Rules.
//   - Several runs of one program are the mean of their models (mean.go).
//
// A search cannot work on queues directly. So a Model also gives graphs in a fixed order: Freeze for the order at some
// improvements, and Relax for a bound on all orders.
//
// On top of a Model come a Timetable to draw, the Portable form in which a page plays the run, a Playback on other
// hardware, and the run's Bottlenecks.
package replay
