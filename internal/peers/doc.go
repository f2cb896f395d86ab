// Package peers lets the processes of one job tell each other things. It knows nothing of what they say.
//
// A Group moves bytes, and every one of its methods must be called by all members in the same order. Package relay makes a group
// of the processes that srun or mpirun has started, and InOneProcess one of goroutines.
//
// The functions Tell, Collect and Deal move values over a group. Each also takes the error of the work that made the value,
// and returns the first member's error to all. So all members stop at the same step, and none waits for one that has given up.
package peers
