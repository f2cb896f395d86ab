// Package onesided follows one-sided MPI with a passive target, where no call of the target says what an origin waits for.
//
//  1. Each lock's holders are put in order, and each finds the call in which it really got the lock (holds.go, locks.go).
//  2. A long call that ends just after its target has entered MPI has waited for that (progress.go).
//  3. The ranks that add to one variable ask it for jobs (asks.go), if the order of their last asks shows that (counters.go).
//  4. Once the run is matched, the calls whose time all this explains get a role that says so (explained.go).
//
// Fences are collectives, and package match links the epochs of MPI_Win_post and MPI_Win_start as it does messages.
package onesided
