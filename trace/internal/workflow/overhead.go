package workflow

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
)

// overhead says what a task's time outside its code stands for. None of it can be tuned.
type overhead uint8

const (
	staging            overhead = iota // the engine prepares the task, and clears up after it
	queueingAndStaging                 // the record does not show where the wait in the queue ends and staging begins
	failedAttempt                      // the task failed or was aborted
	bookkeeping                        // the engine ran no command, and only looked into its cache
)

// overheadFunctions are what the graph has for each kind of overhead.
var overheadFunctions = []taskgraph.Function{
	staging:            {Name: "(staging)", Kind: taskgraph.Overhead, Role: graph.Staging},
	queueingAndStaging: {Name: "(queueing and staging)", Kind: taskgraph.Overhead, Role: graph.QueueingOrStaging},
	failedAttempt:      {Name: "(failed attempts)", Kind: taskgraph.Overhead, Role: graph.FailedAttempts},
	bookkeeping:        {Name: "(cache and bookkeeping)", Kind: taskgraph.Overhead, Role: graph.Bookkeeping},
}

// isWholeTask reports whether a task with this overhead has no code at all.
func (o overhead) isWholeTask() bool { return o == failedAttempt || o == bookkeeping }

// codeFunction returns the function for the user's own code. A graph's functions each need a name of their own,
// so code that happens to be called "(staging)" gets a suffix. Otherwise it and the overhead would be taken for one.
func codeFunction(name string) taskgraph.Function {
	hasTheName := func(f taskgraph.Function) bool { return f.Name == name }
	if name == queueing.Queueing || slices.ContainsFunc(overheadFunctions, hasTheName) {
		name += " (code)"
	}
	return taskgraph.Function{Name: name, Kind: taskgraph.Code}
}
