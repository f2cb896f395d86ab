// Package crews gives a run more or fewer threads or ranks than it was recorded with.
//
//  1. Find lists the run's crews: the workers that take jobs from one queue, and the OpenMP teams (roster.go, farms.go).
//  2. Roster.Pick chooses those that a user means by a number of threads or of workers (pick.go).
//  3. Roster.Resize states the same run with other sizes as a queueing.System (resize.go).
//
// More workers are more units in the crew's pool (further.go). Fewer are a pool of seats, of which a worker needs one while it
// is busy (seats.go). What an OpenMP team splits in advance is in no queue, so its times are scaled instead (splits.go).
package crews
