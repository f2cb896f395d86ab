package summary

import (
	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
	"github.com/pathtune/pathtune/trace/internal/mpi/build"
	"github.com/pathtune/pathtune/trace/internal/mpi/match"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// unreliableShare is the part of the messages, or of the run's length, from which a fault makes the predictions unreliable.
// It is a judgement: a fault of that size can move a gain by a whole point.
const unreliableShare = 0.01

// noteworthyShare is the part of the run's length from which a simplification is worth a warning.
// It is a judgement: half of a small gain, which is worth knowing but seldom changes the advice.
const noteworthyShare = 0.05

// reading is all that the stages found, and the result that the warnings are added to.
type reading struct {
	*ingest.Result
	archive *otf2.Archive
	run     *timeline.Run
	matched *match.Run
	// totals is over all threads that are modelled.
	totals timeline.Counts
}

// Of returns the result of reading an archive. Its warnings are in the order in which they are shown.
func Of(archive *otf2.Archive, matched *match.Run, built *build.Result) *ingest.Result {
	r := newReading(archive, matched, built)
	losses := accounting.LossesIn(archive.Properties)

	warnOfDamagedFiles(r)
	warnOfLostRecords(r, losses)
	warnOfTimeOffCPU(r.Result)
	warnOfFaultyMatches(r, unfinishedRanks(r.run, losses), built.DroppedEdges)
	warnOfFarms(r)
	warnOfServers(r)
	warnOfThreads(r)
	noteGrain(r)
	warnOfQuickLocks(r)
	noteStreams(r, scorePReferences)
	warnOfIgnoredGPUs(r)
	warnOfOneSided(r)
	warnOfUncountedCode(r)
	warnOfBrokenRegions(r)
	warnOfFewSamples(r)
	warnOfMissingClock(r)
	noteUnrecognised(r)
	// A program with hooks has samples too, but only for the little that runs outside its functions.
	r.LacksCallPaths = accounting.LacksCallPaths(archive) && r.isNoteworthy(r.totals.SampledTicks)
	return r.Result
}

// WithoutArchive is Of for timelines that another reader has made. It takes the remedy for waits that name no stream.
func WithoutArchive(matched *match.Run, built *build.Result, remedy string) *ingest.Result {
	r := newReading(&otf2.Archive{}, matched, built)
	warnOfFaultyMatches(r, 0, built.DroppedEdges)
	noteStreams(r, remedy)
	return r.Result
}

func newReading(archive *otf2.Archive, matched *match.Run, built *build.Result) *reading {
	run := matched.Decoded
	clock := run.Catalog.Clock
	var totals timeline.Counts
	for _, thread := range run.Threads {
		totals.Add(thread.Counts)
	}

	result := &ingest.Result{
		Graph:     built.Graph,
		Pinned:    true,
		Unit:      clock.Unit,
		Events:    totals.Events,
		Measured:  clock.Seconds(run.Length()),
		Matched:   matched.Counts.Messages,
		Unmatched: matched.Counts.UnmatchedSends + matched.Counts.UnmatchedReceives + totals.LostMessages,
		Traffic:   matched.Traffic,
		Farms:     built.Farms,
		Queues:    built.Queues,
		CPUTimes:  cpuTimes(archive, run, built.Graph.Processors()),
	}
	for _, ignored := range run.Ignored {
		result.Events += ignored.Events
		result.Unmatched += ignored.Messages
	}
	if totals.Samples > 0 {
		result.SamplePeriod = clock.Seconds(totals.SampledTicks) / float64(totals.Samples)
	}
	return &reading{Result: result, archive: archive, run: run, matched: matched, totals: totals}
}

func (r *reading) show(ticks int64) string { return r.run.Catalog.Clock.Show(ticks) }

func (r *reading) isNoteworthy(ticks int64) bool {
	return float64(ticks) > noteworthyShare*float64(r.run.Length())
}

// shareOf words the part that some functions have in the time of all ranks.
func (r *reading) shareOf(isWanted func(taskgraph.Function) bool) string {
	length := r.run.Catalog.Clock.Seconds(max(r.run.Length(), 1))
	return units.Percent(r.secondsIn(isWanted) / length / float64(len(r.run.Ranks())))
}

// secondsIn returns the time in some functions, on all threads.
func (r *reading) secondsIn(isWanted func(taskgraph.Function) bool) (seconds float64) {
	calls := r.Graph.Calls()
	work := graph.Of(r.Graph).Work
	for site := range calls.Sites {
		if isWanted(calls.FunctionAt(site)) {
			seconds += work.SiteTotal(site)
		}
	}
	return seconds
}

// visitsOf counts the calls of some functions, on all threads.
func (r *reading) visitsOf(isWanted func(taskgraph.Function) bool) (visits int) {
	calls := r.Graph.Calls()
	for i, site := range calls.Sites {
		if isWanted(calls.FunctionAt(i)) {
			visits += int(site.Visits)
		}
	}
	return visits
}
