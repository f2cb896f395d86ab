package advisor

import (
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/trace"
)

// Scope says which part of a run to look at, and in what grain. The zero value is all of it.
type Scope struct {
	// From and To are times from the start of the run. A To of 0 is its end.
	From, To float64
	// Regions are functions. If there are any, only time within a call of one of them counts.
	Regions []string
	// Inclusive are functions that each take in the code of all that they call. Where they nest, the outer one does.
	Inclusive []string
	// Own and Library correct which code is the user's, and which is charged to its caller. Each is a name or a glob for
	// a function, a library, an object file, or a source file or folder. Where several fit, the longest wins.
	Own, Library []string
	// Leaves gives each library's function its own time, except for those in Library.
	Leaves bool
}

// Confine returns the run with all time outside the scope made fixed. The makespan stays that of the whole run.
// An unknown name is a *NameError.
func Confine(run *trace.Run, scope Scope) (*trace.Run, error) {
	confined, err := transform.Confine(run, transform.Scope(scope))
	return confined, withNameError(err)
}

// Stage returns the tasks of some types as a run of their own, unplaced and each on one processor, for the schedulers
// that send files. They must not depend on each other. Without types, it takes the one with most time whose tasks do not.
// An unknown name is a *NameError.
func Stage(run *trace.Run, types ...string) (*trace.Run, error) {
	stage, err := transform.Stage(run, types)
	return stage, withNameError(err)
}
