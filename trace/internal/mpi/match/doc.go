// Package match is the third stage of the MPI reader. It finds what each call waits for, and takes that waiting out of its time.
//
// A link says that a call cannot return before a call of another thread has been entered. So each call returns at
//
//	exit = max(its own entry, the entries that it is linked to) + residual
//
// The residual is what the links leave unexplained. It stays in the graph as fixed time, and the waiting does not.
//
//  1. Collectives, teams and locks are linked (collectives.go, unrecorded.go, threads.go). Where everybody waits for
//     everybody, the links go through a hub, so that their number grows only with the ranks.
//  2. The ranks then work side by side. Each links its messages (messages.go) and finds its residuals (residuals.go).
//
// MPI's rules demand some links. Others depend on the library, and hold only if the measured times show them (evidence.go).
// Matching uses up the times and the records of communication, so what else needs those is done first: the traffic between
// the ranks is counted (traffic.go), and the patterns that deal work anew are looked for (patterns.go).
package match
