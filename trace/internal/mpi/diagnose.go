package mpi

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/units"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

const (
	unreliableShare = 0.01 // of the messages, or of the run's length
	noteworthyShare = 0.05 // of the run's length
)

// diagnose fills in the counts and warnings.
func (r *run) diagnose(result *ingest.Result, farms []int) {
	all, ranksWithCodeOutside := r.totalTally()
	threads := 0
	for _, other := range r.others {
		all.events += other.events
		all.unmatched += other.messages
		if other.runsCode {
			threads++
		}
	}
	length := r.end - r.start
	result.Events, result.Measured, result.Matched, result.Unmatched = all.events, r.seconds(length), all.matched, all.unmatched
	show := func(ticks int64) string { return units.Time(r.seconds(ticks), result.Unit) }

	messages := all.matched + all.unmatched
	switch {
	case float64(all.unmatched) > unreliableShare*float64(messages):
		result.Warn(ingest.Unreliable, 1, "%s of the messages are unmatched, so waiting for them looks like fixed time",
			units.Percent(float64(all.unmatched)/float64(messages)))
	case float64(all.worstViolation) > unreliableShare*float64(length):
		result.Warn(ingest.Unreliable, 1, "the ranks' clocks disagree by %s in a run of %s", show(all.worstViolation), show(length))
	}
	unfinished := 0
	for _, rank := range r.ranks {
		if rank.isUnfinished || rank.events == 0 && len(r.ranks) > 1 {
			unfinished++
		}
	}
	result.Warn("unfinished_ranks", unfinished, "%d of %s did not reach MPI_Finalize in the trace, so this is about the first %s only",
		unfinished, units.Count(len(r.ranks), "rank"), show(length))
	result.Warn("unmatched_messages", all.unmatched, "%d of %d messages have no matching send or receive", all.unmatched, messages)
	result.Warn("clock_violations", all.violations, "%s returned before the awaited call began, by up to %s: the ranks' clocks disagree",
		units.Count(all.violations, "call"), show(all.worstViolation))
	result.Warn("cyclic_dependencies", r.cycles, "%s left out to break cycles: the trace's messages or clocks are faulty", units.Count(r.cycles, "edge"))
	broken := r.faults.incomplete + all.lostCollectives
	result.Warn("incomplete_collectives", broken, "%s with a member, root or communicator missing; waiting there may look like fixed time",
		units.Count(broken, "collective"))
	result.Warn("guessed_collectives", r.faults.guessed, "the tracer did not record the partners of %s; they are guessed from order and time",
		units.Count(r.faults.guessed, "non-blocking or neighbourhood collective call"))
	if len(farms) > 0 {
		result.Warn("dynamic_work", len(farms), "rank %d answers requests from other ranks in changing order, like a task farm: "+
			"a faster run would deal its work differently, so predicted gains may be far off", farms[0])
	}
	result.Warn("threads_ignored", threads, "only each rank's first thread is modelled, not the %s or GPU streams: "+
		"predicted gains may be far off", units.Count(threads, "other thread"))
	result.Warn("code_outside_run", ranksWithCodeOutside, "up to %s of user code runs before MPI_Init or after MPI_Finalize, "+
		"outside the %s that are timed; --whole-run includes it", show(all.codeOutside), show(length))
	if float64(all.longPollGapTicks) > noteworthyShare*float64(length) {
		result.Warn("long_poll_gaps", all.longPollGaps, "%s between polls count as waiting, in pauses long enough to be computation; "+
			"if they are, move that code into a function of its own", show(all.longPollGapTicks))
	}
	result.Warn("measurement_off", all.switchedOff, "measurement was switched off %s; what happened meanwhile is unknown", units.Count(all.switchedOff, "time"))
	result.Warn("bad_nesting", all.badlyNested, "%s out of order; each closes the regions inside it", units.Count(all.badlyNested, "region exit"))
	result.Warn("one_sided_ignored", all.oneSided, "%s of one-sided or GPU transfers: waiting for them looks like fixed time", units.Count(all.oneSided, "record"))
	r.diagnoseSamples(result)
	if r.archive.TicksPerSecond == 0 {
		result.Warn("no_clock", 1, "the archive does not say how long a tick is, so times are in ticks")
	}
}

// diagnoseSamples takes the rank for which a function's share of the run is least certain. Of n samples, that of one with half
// the time is within 1/√n nineteen times in twenty.
func (r *run) diagnoseSamples(result *ingest.Result) {
	const hopeless = 0.25
	margin, samples, allTicks, allSamples := 0.0, 0, int64(0), 0
	for _, rank := range r.ranks {
		allTicks, allSamples = allTicks+rank.sampledTicks, allSamples+rank.samples
		if m := float64(rank.sampledTicks) / float64(r.end-r.start) / math.Sqrt(float64(max(rank.samples, 1))); m > margin {
			margin, samples = m, rank.samples
		}
	}
	if allSamples > 0 {
		result.SamplePeriod = r.seconds(allTicks) / float64(allSamples)
	}
	if !r.archive.IsSampled || margin <= noteworthyShare {
		return
	}
	result.Warn("few_samples", max(samples, 1), "too few samples to trust: with %d on a rank, a function's share of the run may be off by %.0f points; "+
		"record a run %.0f times as long, or compile with -finstrument-functions", samples, 100*margin, math.Ceil(margin*margin/(noteworthyShare*noteworthyShare)))
	if margin > hopeless && !slices.ContainsFunc(result.Warnings, func(w ingest.Warning) bool { return w.Code == ingest.Unreliable }) {
		result.Warn(ingest.Unreliable, 1, "the functions' times rest on %s of a rank", units.Count(samples, "sample"))
	}
}

func (r *run) totalTally() (all tally, ranksWithCodeOutside int) {
	for _, rank := range r.ranks {
		all.events += rank.events
		all.matched += rank.matched
		all.unmatched += rank.unmatched
		all.violations += rank.violations
		all.worstViolation = max(all.worstViolation, rank.worstViolation)
		all.badlyNested += rank.badlyNested
		all.switchedOff += rank.switchedOff
		all.oneSided += rank.oneSided
		all.lostCollectives += rank.lostCollectives
		all.codeOutside = max(all.codeOutside, rank.codeOutside)
		all.longPollGaps += rank.longPollGaps
		all.longPollGapTicks += rank.longPollGapTicks
		if float64(rank.codeOutside) > noteworthyShare*float64(r.end-r.start) {
			ranksWithCodeOutside++
		}
	}
	return all, ranksWithCodeOutside
}
