// Package synth makes up runs of any size, for tests, benchmarks and "pathtune generate".
//
// There are four generators:
//
//	MPI        a coupled simulation, as an OTF2 archive or straight as its graph
//	Workflow   stages of tasks, placed on processors
//	Sweep      independent tasks that share files, as Giersch, Robert and Vivien have them
//	Costs      moldable tasks, as Hunold and Lepping have them
//
// A seed always gives the same run, and the published figures rest on that. So the order in which a generator draws its
// random numbers must not change.
package synth
