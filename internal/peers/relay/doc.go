// Package relay makes a peers.Group of the processes that srun or mpirun has started.
//
//  1. It has the user's mpicc compile a small program, the relay, and keeps that in the user's cache (build.go).
//  2. Each process starts one as its child. That inherits the launcher's environment, and so is the one that joins MPI.
//  3. The two talk through pipes, as source/relay.c describes.
//
// MPI stays out of pathtune's own process, since its libraries install signal handlers and hooks in malloc that Go's runtime
// does not expect. So pathtune still builds without a C compiler, and runs with any MPI.
package relay
