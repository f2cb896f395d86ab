// Package advisor says which code to speed up, by how much, and what the run will gain.
//
// A type is what one change to the code speeds up: a function, a segment of one, or a task. The usual steps are:
//
//  1. Read a run with trace.Read, and if only a part of it matters, [Confine] it.
//  2. See where the time goes now, with [FindCriticalPath], [FindImbalance] and [FindBottlenecks].
//  3. Ask [Advise] for the best [Plan] under some [Options], or [AdviseOnAverage] for several runs.
//  4. Look around it: [WhatIf] replays a plan of your own, [GainCurve] varies one type, and [FindGainByCount] their number.
//  5. Tune the code, run it again, and [Verify] the prediction.
//
// Where tasks may move between processors, [Reschedule] places them anew, and [AdviseAndReschedule] does both in turn.
// [Mold] and [FitAmdahl] let tasks change their cores too.
//
// # Why a plan is the best
//
// With the share x[k] taken off each type k, every path through the graph has a length that is linear in x,
// and the run takes as long as the longest. The advisor optimises over a small pool of paths, sweeps the graph at
// that optimum, adds the longest path found, and stops when the sweep agrees with the pool.
// No plan can do better on all paths than it does on some of them, so the pool is the proof.
package advisor
