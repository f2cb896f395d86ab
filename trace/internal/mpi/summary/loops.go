package summary

import (
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
)

// noteGrain says where the jobs that are dealt anew are not those of any run of the program.
func noteGrain(r *reading) {
	r.Warn(warning.MergedPieces, r.totals.MergedPieces, "the recorder has merged %s of work into %s, each of which is dealt as a whole",
		units.Count(r.totals.MergedPieces, "short piece"), units.Count(r.totals.Blocks, "block"))
	r.Warn(warning.GuidedChunks, r.totals.GuidedLoops, "the chunks of a guided loop or a plain taskloop depend on the size of its team, "+
		"and one thread may get it whole, so a prediction for another number of threads is a range")
}
