// Package optsched is a suite of 7,200 small task graphs, with an evaluation of tuning advice on their schedules.
//
// The suite has the structure of the OptSched test bench of Hönig and Schiffmann. The original files are not to be had,
// so it is generated from the description in Keller, Nguyen and Schiffmann, "Evaluation and Refinement of a Tuning Tool
// for Grid Applications". The evaluation repeats that paper's. docs/benchmarks.md lists what had to be chosen, and the results.
//
//  1. [Suite] lists the graphs of a seed.
//  2. [Evaluate] schedules one graph in several ways, and measures what tuning gains on each schedule. It takes any task
//     graph. Calls are independent, so they can run side by side or on different machines.
//  3. [Summarise] turns the results into the paper's tables.
//
// All gains and shares are fractions: 0.1 is 10%.
package optsched
