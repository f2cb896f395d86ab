package pytorch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
	"github.com/pathtune/pathtune/trace/internal/mpi/build"
	"github.com/pathtune/pathtune/trace/internal/mpi/match"
	"github.com/pathtune/pathtune/trace/internal/mpi/summary"
)

// syncOption is what makes the profiler record what each call waits for.
const syncOption = "give the profiler experimental_config=torch._C._profiler._ExperimentalConfig(enable_cuda_sync_events=True)"

// noteworthyShare is the part of the run from which work that is left out is worth a warning. It is a judgement.
const noteworthyShare = 0.05

// counts is what the result needs of a job, whose memory can then be freed.
type counts struct {
	events                       int64
	ranks, worldSize             int
	steps, syncRecords           int
	collectives, incomplete      int
	messages, unmatched, guessed int
	unseenWaits                  int
	ignoredTime, largestShift    int64
}

func (j *job) counts() counts {
	c := counts{
		ranks:        len(j.ranks),
		collectives:  len(j.collectives),
		messages:     len(j.messages),
		unmatched:    j.unmatched,
		guessed:      j.guessed,
		largestShift: j.largestShift,
	}
	for _, r := range j.ranks {
		c.events += r.events
		c.worldSize = max(c.worldSize, r.info.WorldSize)
		c.steps = max(c.steps, countSteps(r.steps))
		c.syncRecords += len(r.records)
		c.unseenWaits += r.unseenWaits
		c.ignoredTime = max(c.ignoredTime, r.ignoredTime)
	}
	for _, collective := range j.collectives {
		if !collective.hasAllRanks {
			c.incomplete++
		}
	}
	return c
}

// countSteps leaves out a last one that the end of the recording has cut to under a tenth of any other.
func countSteps(steps []span) int {
	if len(steps) < 2 {
		return len(steps)
	}
	slices.SortFunc(steps, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	last := len(steps) - 1
	shortest := slices.MinFunc(steps[:last], func(a, b span) int { return cmp.Compare(a.end-a.start, b.end-b.start) })
	if 10*(steps[last].end-steps[last].start) < shortest.end-shortest.start {
		return last
	}
	return len(steps)
}

func (c counts) resultOf(matched *match.Run, built *build.Result) *ingest.Result {
	result := summary.WithoutArchive(matched, built, syncOption)
	result.Graph = withLoaderCharged(result.Graph)
	result.Events = c.events
	result.Matched = c.messages
	result.Unmatched = c.unmatched
	if result.GPU == nil {
		result.GPU = &rundata.GPURun{}
	}
	result.GPU.IsOfPyTorch = true
	result.GPU.SyncRecords = c.syncRecords
	result.GPU.Collectives = c.collectives
	result.GPU.Steps = c.steps
	result.GPU.AbsentRanks = max(c.worldSize-c.ranks, 0)

	c.warnOfCommunication(result)
	warnOfLoaderWorkers(result, c.ranks)
	if float64(c.ignoredTime) > noteworthyShare*float64(matched.Decoded.Length()) {
		result.Warn(warning.ThreadsIgnored, 1, "a further thread runs operators for %s, which are left out, since the trace shows "+
			"nobody waiting for it; waiting for it looks like work", clock.Show(c.ignoredTime))
	}
	return result
}

// warnOfLoaderWorkers is for a loader whose workers set the pace. Those are processes of their own, which the trace lacks.
func warnOfLoaderWorkers(result *ingest.Result, ranks int) {
	types := result.Graph.Types(taskgraph.ByFunction)
	waiting := 0.0
	for k := range types.Len() {
		if types.Function(k).Role == graph.DataLoader && strings.Contains(types.Name(k), "MultiProcessing") {
			waiting += types.Total(k)
		}
	}
	if share := numeric.Ratio(waiting, float64(ranks)*result.Graph.Makespan()); share > noteworthyShare {
		result.Warn(warning.LoaderWorkers, 1, "the loop waits for the data loader's workers for %s of the run, and their work is not in "+
			"the trace; faster code elsewhere may only wait longer and gain nothing, so mend the loader first", units.Percent(share))
	}
}

func (c counts) warnOfCommunication(result *ingest.Result) {
	if absent := result.GPU.AbsentRanks; absent > 0 {
		result.Warn(warning.UntracedRanks, absent, "the input has %d of the run's %d ranks, so it cannot show which rank is late, or how "+
			"much of a collective is waiting; gains hold only if all ranks gain alike; give a folder with the file of each rank",
			c.ranks, c.worldSize)
	} else {
		result.Warn(warning.IncompleteCollectives, c.incomplete, "%d of %s lack a member, as at the ends of a recording; "+
			"waiting there is fixed time", c.incomplete, units.Count(c.collectives, "collective"))
		result.Warn(warning.UnmatchedMessages, c.unmatched, "%d of %d messages have no matching send or receive",
			c.unmatched, c.messages+c.unmatched)
	}
	result.Warn(warning.GuessedCollectives, c.guessed, "the trace does not name the group or the peer of %d collectives and messages, "+
		"so they are matched by order and time; newer versions of PyTorch do with record_shapes=True", c.guessed)
	result.Warn(warning.InferredWaits, c.unseenWaits, "no wait shows for %s of gloo, since the profiler does not record one that never "+
		"blocked; so a gain may be too high, and is a range where that matters", units.Count(c.unseenWaits, "asynchronous collective"))
	if c.largestShift > 0 {
		result.Warn(warning.ClocksAligned, 1, "the ranks' clocks were up to %s apart, and have been aligned on the ends of their "+
			"collectives", clock.Show(c.largestShift))
	}
}
