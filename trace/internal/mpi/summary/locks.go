package summary

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
)

// warnOfQuickLocks names the one that is held longest.
func warnOfQuickLocks(r *reading) {
	isMinor := func(lock dealing.QuickLock) bool { return !r.isNoteworthy(lock.Ticks) }
	locks := slices.DeleteFunc(slices.Clone(r.matched.Plan.QuickLocks), isMinor)
	if len(locks) == 0 {
		return
	}
	worst := slices.MaxFunc(locks, func(a, b dealing.QuickLock) int { return cmp.Compare(a.Ticks, b.Ticks) })
	held := min(1, float64(worst.Ticks)/float64(max(r.run.Length(), 1)))
	r.Warn(warning.QuickLocks, len(locks), "%s is taken %d times, too quickly to record each turn, so the waiting for it stays as it is; "+
		"it is held for roughly %s of the run, and only a change to the code under it can make the run shorter than that",
		worst.Name, worst.Turns, units.Percent(held))
}
