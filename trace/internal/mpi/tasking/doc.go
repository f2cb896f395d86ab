// Package tasking deals OpenMP's tasks anew.
//
// A task is cut into pieces wherever its thread may turn to another: at a wait, and at a creation where the record shows that.
// Each piece takes a thread of its team's crew and gives it back, and follows only what it has to:
//
//	the first piece      its creation, and the tasks that it depends on
//	a later piece        the piece before, and the tasks that the wait between them is for
//	one after a barrier  all tasks of the team, and all its threads
//
// Which thread may take which piece, and which it prefers, is the runtime's way; see queueing.Nesting.
//
//  1. The marks of a rank's threads are gone through in the order of time (marks.go). That gives each team's turns: the calls at
//     which one piece ends and another begins (turns.go).
//  2. The teams whose tasks are worth it are stated to the plan (plan.go), with the races that the record has decided (races.go).
package tasking
