// Package convert turns the records of a spool into an OTF2 archive.
//
// The recorder does as little as it can while the program runs: it writes raw handles and addresses. All interpreting
// happens here. Converter.Write takes a job through three steps:
//
//  1. It aligns the clocks of the nodes (clocks.go).
//  2. It converts the ranks side by side (rank.go). A rank's child processes count as further threads of it. The records of
//     all its threads are taken in order of time, and thread.handle turns each into events. What the archive still needs
//     of the rank is saved as its part (part.go), and its records are then deleted. So a conversion needs no more disk than
//     the spool, and one that is killed can go on.
//  3. It merges the parts' definitions into the archive's (merge.go).
//
// OpenMP's tasks are the one thing that is not written at once, since tiny ones are merged (tasks.go).
//
// State lives at three levels. A rank has the definitions and the locations. A process has what its handles and addresses
// stand for. A thread has its call stack, and the call paths that its records refer to (paths.go).
package convert
