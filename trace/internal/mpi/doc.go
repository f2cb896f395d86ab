// Package mpi turns the OTF2 trace of an MPI program into a task graph, by the rules in docs/model.md.
//
// It only runs the stages, each of which is a package that hands a typed result to the next:
//
//	catalog   definitions   -> catalog.Catalog         ranks, communicators, and what each function is
//	decode    events        -> timeline.Run            each thread's tasks, and the calls between them
//	clocks    timeline.Run  -> []timeline.Correction   only if the ranks' clocks disagree; then decode runs again
//	streams   timeline.Run  -> timeline.Run            the GPUs' streams as threads, with what waits for what
//	match     timeline.Run  -> match.Run               what each call waits for, and what is left of its time
//	build     match.Run     -> build.Result            the graph, in topological order
//	summary   all of these  -> ingest.Result           counts and warnings
//
// Where several processes share a trace, package cuts comes first, and each runs the stages on its own stretch.
//
// Four packages serve the stages: timeline has the decoded run, paged the lists that it is kept in, pairing MPI's rules of
// which calls belong together, and farm the pattern of a task farm. Package mpitest writes the traces for their tests.
package mpi
