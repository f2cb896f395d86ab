package reportdata

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

// Scheduled is a schedule with its platform, and the run that follows it.
type Scheduled struct {
	*sched.Schedule
	Platform sched.Platform
	Placed   *trace.Run
}

// Enough returns the first schedule that comes within 5% of the shortest.
func Enough(all []Scheduled) Scheduled {
	const nearEnough = 1.05
	shortest := slices.MinFunc(all, func(a, b Scheduled) int { return cmp.Compare(a.Makespan, b.Makespan) })
	return all[slices.IndexFunc(all, func(s Scheduled) bool { return s.Makespan <= nearEnough*shortest.Makespan })]
}
