package summary

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// hopelessMargin is the error in a function's share from which the predictions are unreliable. It is a judgement: with that,
// a function that has half the time may seem to have anything from a quarter to three quarters.
const hopelessMargin = 0.25

// warnOfFewSamples takes the thread on which a function's share of the run is least certain. Of n samples, the share of a function
// that has half the time is within 1/√n, nineteen times in twenty.
func warnOfFewSamples(r *reading) {
	margin, samples := 0.0, 0
	for _, thread := range r.run.Threads {
		sampledShare := float64(thread.Counts.SampledTicks) / float64(r.run.Length())
		inWhole := float64(thread.Counts.Samples) / cmp.Or(r.run.ShareOfWhole, 1)
		if own := sampledShare / math.Sqrt(max(inWhole, 1)); own > margin {
			margin = own
			samples = int(inWhole)
		}
	}
	if !r.archive.IsSampled || margin <= noteworthyShare {
		return
	}

	timesAsLong := math.Ceil(margin * margin / (noteworthyShare * noteworthyShare))
	r.Warn(warning.FewSamples, max(samples, 1),
		"too few samples to trust: with %d on a rank, a function's share of the run may be off by %.0f points; "+
			"record a run %.0f times as long; if it cannot be longer, compile with -finstrument-functions, "+
			"and leave short, frequent functions out with -finstrument-functions-exclude-function-list",
		samples, 100*margin, timesAsLong)
	if margin > hopelessMargin {
		r.Distrust("the functions' times rest on %s of a rank", units.Count(samples, "sample"))
	}
}

func warnOfMissingClock(r *reading) {
	if r.archive.TicksPerSecond == 0 {
		r.Warn(warning.NoClock, 1, "the archive does not say how long a tick is, so times are in ticks")
	}
}

// cpuTimes returns what pathtune's own recorder noted of each thread's use of the CPU. Other tracers note none of it.
func cpuTimes(archive *otf2.Archive, run *timeline.Run, processors []string) (times []ingest.CPUTime) {
	share := cmp.Or(run.ShareOfWhole, 1) // The accounts are of the whole run.
	seconds := func(nanoseconds uint64) float64 { return share * float64(nanoseconds) / float64(time.Second) }
	byLocation := accounting.TimesIn(archive.Properties)
	for i, thread := range run.Threads {
		noted := byLocation[thread.Location.ID]
		if noted.Wall == 0 {
			continue
		}
		times = append(times, ingest.CPUTime{
			Processor: processors[i],
			Wall:      seconds(noted.Wall),
			CPU:       seconds(noted.CPU),
			Code:      seconds(noted.Code),
			Queued:    seconds(noted.Queued),
			Blocked:   seconds(noted.Blocked),
		})
	}
	return times
}

// offCPUShare is the part of the code's time off the CPU from which its times say more of the machine than of the code.
// It is a judgement.
const offCPUShare = 0.1

// leastOffCPUSeconds is time off the CPU that is never worth a warning. It is a judgement: any run may lose a few of the
// scheduler's time slices.
const leastOffCPUSeconds = 0.01

func offCPU(times ingest.CPUTime) float64 { return times.Queued + times.Blocked }

// warnOfTimeOffCPU looks at all code together, and at the worst processor, since one slow rank holds up all.
func warnOfTimeOffCPU(result *ingest.Result) {
	all := ingest.CPUTime{Processor: "all processors"}
	var worst ingest.CPUTime
	affected := 0
	for _, times := range result.CPUTimes {
		all.Code += times.Code
		all.Queued += times.Queued
		all.Blocked += times.Blocked
		if offCPU(times) > offCPUShare*times.Code {
			affected++
		}
		if offCPU(times) > offCPU(worst) {
			worst = times
		}
	}

	// A program that hardly runs code of its own loses nothing worth telling, whatever the share. So the run's length counts too.
	var shown ingest.CPUTime
	switch {
	case offCPU(all) > offCPUShare*all.Code && offCPU(all) > unreliableShare*result.Measured:
		shown = all
	case offCPU(worst) > offCPUShare*max(worst.Code, result.Measured):
		shown = worst
	}
	if offCPU(shown) >= leastOffCPUSeconds {
		result.Warn(warning.OffCPU, affected, "running code was off the CPU for %s of its time on %s: %s",
			units.Percent(offCPU(shown)/shown.Code), shown.Processor, causeOffCPU(shown))
	}
}

func causeOffCPU(times ingest.CPUTime) string {
	if times.Queued >= times.Blocked {
		return fmt.Sprintf("for %s it waited for a core, which inflates its functions' times; "+
			"record on a quiet machine, with a core for each rank and thread", units.Percent(times.Queued/times.Code))
	}
	return fmt.Sprintf("for %s it was blocked, as on a disk, a pipe or another process, "+
		"and the trace does not show what would shorten that", units.Percent(times.Blocked/times.Code))
}
