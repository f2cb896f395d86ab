// Package placement chooses the nodes of a cluster on which the ranks of several MPI programs should run.
// It follows Meijer's thesis, "Scheduling parallel processes using Genetic Algorithms"; docs/clusters.md has the model.
//
//  1. NewCluster turns a platform into resources that can be shared: CPUs, lines and hubs. ProgramOf sums a run up as
//     each rank's load and the traffic between ranks. Together they are a Problem.
//  2. The measure of a Placement is the work that all programs do in a steady state. It adds up what each asks of each
//     resource (measure.go), and slows them down until all fits (sharing.go). Where workers change places, it first
//     divides their jobs among them (dealing.go).
//  3. Search looks for the placement with most work: by single moves (local.go), by a genetic algorithm (genetic.go),
//     or by simulated annealing (anneal.go).
//  4. The measure is fast, but does not know who waits for whom. So Advise checks the result by replaying the runs
//     task by task (replay.go). Package replay plays them, and this package supplies the CPUs and the network.
//  5. The result is written as a rankfile or a host list (hostfiles.go).
//
// One seed should give one placement on any machine. So effort is counted in moves and not in time, and the measure's
// products are wrapped in float64(...), which keeps the compiler from fusing them with a sum.
package placement
