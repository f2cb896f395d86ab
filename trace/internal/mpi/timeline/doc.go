// Package timeline holds a decoded trace: what package decode hands to the later stages of the MPI reader.
//
// A Run has a Thread for each rank and for each further thread. A thread is a series of steps. A step is a task, which is
// some work, and then a call that may wait for another thread. Tasks and calls are both numbered by their step:
//
//	| task 0 | call 0 | task 1 | call 1 | task 2 |
//	         ^        ^
//	    Entries[0]  Exits[0]
//
// The last step has no call, and its entry is the end of the thread. The records of messages, collectives, teams and locks
// name the calls in which they happened. All times are in ticks of the archive's clock.
//
// MPI matches the messages of a process, whichever thread makes the call. So a rank's first thread holds the messages and
// collectives of all its threads, and numbers their calls on from its own. Run.Locate undoes that.
package timeline
