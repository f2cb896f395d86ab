// Package verify holds the model against a rerun: did the tuning gain what it should have?
//
// Compare takes one or more runs before and after, and goes through these steps:
//
//  1. The runs of each side are averaged (runs.go), and their spread gives the margins (welch.go).
//  2. If the machine was busier on one side, the waiting for a core is taken out of both (load.go, queued.go).
//  3. Types are matched by name, which gives the share that really came off each (changes.go).
//  4. The run before is replayed with those shares, and that prediction stands beside the measured gain (compare.go).
//
// Result, Change and LoadChange have the fields of their counterparts in package advisor, which documents them.
package verify
