// Package queueing is pathtune's one discrete-event simulator. It plays every run whose order changes with its times.
//
// All such runs work alike: a job becomes ready, waits in a queue, takes what it needs from some pools, and gives that
// back at its end. They differ only in data:
//
//  1. A reader states the Rules: the hosts and pools, and each job's Claim on them.
//  2. OfWorkload or OfGraph joins the rules and the jobs' dependencies into a System.
//  3. A Simulator plays the System with some durations, or on a Machine, and returns a Timetable.
//  4. System.Place and System.InTheWay turn a Timetable back into a fixed order.
//
// Jobs are served by rank, then by the time at which they became ready, and then by number. A job that does not fit is
// passed over and keeps its turn, which batch systems call backfilling. A job that needs nothing never enters a queue
// or the list of events: it is timed as soon as all before it are, as in a sweep.
//
// The page's sliders repeat the Simulator step for step in simulator.js, and a test holds the two together.
package queueing
