// Package bench holds the suites of "pathtune bench", which measure how good pathtune's answers are.
//
// Every suite has a file of its own, and works in the same way:
//
//  1. Package pipeline fills in the suite's settings from the command line, and refuses what is out of range.
//  2. The suite's function makes or reads its inputs, and works on them on all cores. Each input draws its own random
//     numbers, so only times and searches under a time limit depend on the machine.
//  3. It returns plain figures, most of them as a [Table], which package benchreport writes.
//
// The suites are these. docs/benchmarks.md and docs/performance.md have their results.
//
//	Accuracy     predictions against real re-runs of MPI programs
//	Advice       simple ways to choose functions, against the proved optimum
//	Schedulers   the scheduling algorithms against known optima
//	OptSched     the evaluation of the path method by Keller, Nguyen and Schiffmann
//	EMTS         that of moldable scheduling by Hunold and Lepping
//	Files        that of tasks that share files by Giersch, Robert and Vivien
//	Placement    that of placing ranks by Meijer
//
// The inputs that are not read from files come from the generators of package synth.
package bench

// Progress is told that so many further pieces of work are done, of a total. It may be nil.
type Progress = func(done int, total int64)
