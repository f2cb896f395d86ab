// Package dealing states how a faster run would hand out its work and its locks anew.
//
// The graph keeps the record: every task on its own thread, in the order in which it ran. A Plan adds what a replay
// through queues needs, in terms of the calls of a timeline.Run:
//
//	| own code | ask | job | ask | job | ask | own code |
//	         gives  takes gives takes gives takes
//
// The task before a call may give a unit to a pool, and the task after it may take one. A task that is detached no longer
// follows the one before it on its thread, but only the causes that the plan names.
//
// A package for each pattern fills in the plan. Package match makes links of its causes, and package build turns the rest
// into queueing.Rules.
package dealing
