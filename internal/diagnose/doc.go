// Package diagnose says where a run's time goes, and what other than tuning could shorten it.
//
//   - FindCriticalPath describes the longest path, and Predict the longest path after a change.
//   - FindImbalance finds uneven work, and Network and Link are communication on the path.
//   - FindWaitStates says who waits where, and for which function. LockContention and ShortRegion are remedies for threads.
//   - Obstacles names what holds a workflow back more than its code does.
//   - Warnings has the doubts that hold for any advice on a run.
//
// Each gain comes from a replay: package transform changes the times as the remedy would, and the graph is swept again.
// BesideTuning gathers the findings that go with every plan.
//
// Several types here have the same fields as their namesakes in package advisor, which documents them.
package diagnose
