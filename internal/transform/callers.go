package transform

import (
	"slices"

	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
)

const withoutCallPaths = "this recording has no call paths, so a region or an inclusive function lacks all that it calls; " +
	"record it again, without --call-paths=false"

// needsMissingCallers reports whether the scope goes by who calls whom, and the run does not show that.
func (s Scope) needsMissingCallers(run *trace.Run) bool {
	return len(s.Regions)+len(s.Inclusive) > 0 && rundata.Of(run).LacksCallPaths
}

// warnOfMissingCallers takes a copy of a run, which may still share its warnings.
func warnOfMissingCallers(confined *trace.Run) {
	confined.Warnings = slices.Insert(slices.Clone(confined.Warnings), 0, warning.Unreliable.New(1, withoutCallPaths))
}
