package mpi

import (
	"fmt"
	"time"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// offCPUShare is the part of the code's time off the CPU from which its times say more of the machine than of the code.
const offCPUShare = 0.1

// leastOffCPUSeconds is a few of the scheduler's time slices, which any run may lose.
const leastOffCPUSeconds = 0.01

// diagnoseAccounts passes on what pathtune's own recorder noted beside the events. Other tracers note none of it.
func (r *run) diagnoseAccounts(result *ingest.Result, losses accounting.Losses) {
	for _, notice := range losses.Notices() {
		result.Warn(warning.LostRecords, notice.Count, "%s", notice.Message)
		if notice.IsFatal {
			result.Distrust("part of the program is missing from the record")
		}
	}
	seconds := func(nanoseconds uint64) float64 { return float64(nanoseconds) / float64(time.Second) }
	times := accounting.TimesIn(r.archive.Properties)
	for i, name := range result.Graph.Processors() {
		if t := times[r.ranks[i].location.ID]; t.Wall > 0 {
			result.CPUTimes = append(result.CPUTimes, ingest.CPUTime{
				Processor: name, Wall: seconds(t.Wall), CPU: seconds(t.CPU),
				Code: seconds(t.Code), Queued: seconds(t.Queued), Blocked: seconds(t.Blocked),
			})
		}
	}
	warnOffCPU(result)
}

// warnOffCPU looks at all code together, and at each processor that has much of the run, since one slow rank holds up all.
func warnOffCPU(result *ingest.Result) {
	all := ingest.CPUTime{Processor: "all processors"}
	var worst ingest.CPUTime
	affected := 0
	offCPU := func(t ingest.CPUTime) float64 { return t.Queued + t.Blocked }
	for _, t := range result.CPUTimes {
		all.Code += t.Code
		all.Queued += t.Queued
		all.Blocked += t.Blocked
		if offCPU(t) > offCPUShare*t.Code {
			affected++
		}
		if offCPU(t) > offCPU(worst) {
			worst = t
		}
	}
	// A program that hardly runs code of its own loses nothing worth telling, whatever the share.
	isAllAffected := offCPU(all) > offCPUShare*all.Code && offCPU(all) > unreliableShare*result.Measured
	shown := all
	if !isAllAffected {
		shown = worst
		if offCPU(worst) <= offCPUShare*max(worst.Code, result.Measured) {
			return
		}
	}
	if offCPU(shown) < leastOffCPUSeconds {
		return
	}
	result.Warn(warning.OffCPU, affected, "running code was off the CPU for %s of its time on %s: %s",
		units.Percent(offCPU(shown)/shown.Code), shown.Processor, causeOffCPU(shown))
}

func causeOffCPU(t ingest.CPUTime) string {
	if t.Queued >= t.Blocked {
		return fmt.Sprintf("for %s it waited for a core, which inflates its functions' times; "+
			"record on a quiet machine, with a core for each rank and thread", units.Percent(t.Queued/t.Code))
	}
	return fmt.Sprintf("for %s it was blocked, as on a disk, a pipe or another process, "+
		"and the trace does not show what would shorten that", units.Percent(t.Blocked/t.Code))
}
