// Package sharing schedules independent tasks that share input files, on unequal workers.
//
// The model is from Giersch, Robert and Vivien, "Scheduling Tasks Sharing Files on Heterogeneous Clusters". A master has all
// files, and sends one at a time. A worker computes while it receives, and keeps what it was sent. So tasks with the same
// files are cheaper on one worker, which has to be weighed against keeping all workers busy.
//
// Every heuristic chooses one task and one worker after another. The files that the worker lacks are then sent next, and the
// task runs after that worker's last (builder.go). There are two kinds:
//
//   - The References weigh every remaining task on every worker at each step (references.go).
//   - The paper's own sort the tasks once, and look at one task for each worker (sorted_lists.go, keys.go). They do nearly
//     as well, in a small part of the time.
//
// docs/clusters.md says which details follow the paper, and which are a reading of it.
package sharing
