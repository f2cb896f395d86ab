package summary

import (
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// scorePReferences is what lets Score-P record the streams and events of calls.
const scorePReferences = "add 'references' to SCOREP_CUDA_ENABLE, which has that only for CUDA's driver"

// noteStreams takes the remedy for waits that do not name what they wait for.
func noteStreams(r *reading, remedy string) {
	var counts timeline.GPUCounts
	for _, rank := range r.run.Ranks() {
		counts.Add(rank.GPU.Counts)
		for _, stream := range rank.GPU.Streams {
			if stream.Thread == nil {
				r.Events += stream.Events
			}
		}
	}
	if counts.Operations == 0 {
		return
	}
	r.GPU = &rundata.GPURun{
		Operations:    counts.Operations,
		WithoutLaunch: counts.WithoutLaunch,
		LostKernels:   counts.LostKernels,
		QueueLimit:    counts.QueueLimit,
	}

	r.Warn(warning.InferredWaits, counts.BlindWaits, "the trace does not say which stream or event is waited for in %s; "+
		"one that never blocked leaves no sign, so a gain may be too high, and is a range where that matters; to mend it, %s",
		units.Count(counts.BlindWaits, "call"), remedy)
	r.Warn(warning.LostKernels, counts.LostKernels, "the trace lacks the kernels of %s; waiting for those is fixed time",
		units.Count(counts.LostKernels, "launching call"))
	r.Warn(warning.WithoutLaunch, counts.WithoutLaunch, "%d of the GPUs' %s have no launch in the trace, as when they were queued "+
		"before it began; nothing on the host moves them", counts.WithoutLaunch, units.Count(counts.Operations, "operation"))
	r.Warn(warning.GPUClock, counts.Moved, "the GPU's clock is off by up to %s, so %s had to be moved to fit the host's calls",
		r.show(counts.MostMoved), units.Count(counts.Moved, "operation"))
}

// warnOfIgnoredGPUs is for an archive that has only the calls, or only the streams.
func warnOfIgnoredGPUs(r *reading) {
	streams := 0
	var busiest int64
	for _, ignored := range r.run.Ignored {
		if ignored.RunsCode && ignored.Type != otf2.LocationThread {
			streams++
			busiest = max(busiest, ignored.Busy)
		}
	}
	isGPUCall := func(function taskgraph.Function) bool { return function.Role == graph.GPUCall }
	switch {
	case streams > 0:
		busyShare := min(1, float64(busiest)/float64(max(r.run.Length(), 1)))
		r.Warn(warning.GPUIgnored, streams, "the trace has no calls that launch work on %s, so that is left out, although the busiest "+
			"works for %s of the run; record the calls too, as with SCOREP_CUDA_ENABLE=driver,kernel,memcpy,references",
			units.Count(streams, "GPU stream"), units.Percent(busyShare))
	case r.GPU == nil && r.visitsOf(isGPUCall) > 0:
		r.Warn(warning.GPUIgnored, 1, "the trace has calls to a GPU but none of its kernels, so the %s of the ranks' time in those "+
			"calls is fixed; record the kernels too, as with SCOREP_CUDA_ENABLE=driver,kernel,memcpy,references", r.shareOf(isGPUCall))
	}
}
