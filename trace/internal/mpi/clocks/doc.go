// Package clocks is the second stage of the MPI reader. It aligns the ranks' clocks, if the trace shows that they disagree.
//
// That shows as a violation: a call returns before what it waits for has begun. Matching counts those, and NeedRepair
// judges them. Estimate then finds a shift and a drift for each rank, with which the trace is decoded again:
//
//  1. It takes readings of how far one clock is ahead of another. Ranks leave a synchronising collective together, and
//     the quickest messages take as long there as back (readings.go).
//  2. It fits a line to the readings of each pair of ranks (fit.go).
//  3. It chains the lines from rank to rank, so that all follow one clock (chain.go).
//  4. It moves clocks forward just enough for nothing to end before its cause (causality.go).
//
// A skew that contradicts no message or collective cannot be seen.
package clocks
