package mpi

import (
	"math"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

const (
	unreliableShare = 0.01 // of the messages, or of the run's length
	noteworthyShare = 0.05 // of the run's length
)

// diagnose fills in the counts and warnings.
func (r *run) diagnose(result *ingest.Result) {
	all, ranksWithCodeOutside := r.totalTally()
	for _, other := range r.others {
		all.events += other.events
		all.unmatched += other.messages
	}
	length, show := r.end-r.start, r.show
	result.Events, result.Measured, result.Matched, result.Unmatched = all.events, r.seconds(length), all.matched, all.unmatched
	r.diagnoseLoss(result)
	losses := accounting.LossesIn(r.archive.Properties)
	r.diagnoseAccounts(result, losses)

	unfinished := -int(losses[accounting.AbsentRanks]) // which have a warning of their own
	for _, rank := range r.ranks[:r.processes] {
		if rank.isUnfinished || rank.events == 0 && rank.fault == nil && r.processes > 1 {
			unfinished++
		}
	}
	messages, missed := all.matched+all.unmatched, all.unmatched
	if r.loss.cut != noCut || unfinished > 0 { // at which some are still under way
		missed -= all.unreceived
	}
	if float64(missed) > unreliableShare*float64(messages) {
		result.Distrust("%s of the messages are unmatched, so waiting for them looks like fixed time", units.Percent(float64(all.unmatched)/float64(messages)))
	} else if float64(all.worstViolation) > unreliableShare*float64(length) {
		result.Distrust("the ranks' clocks disagree by %s in a run of %s", show(all.worstViolation), show(length))
	}
	if apart := r.largestCorrection(); apart > 0 {
		result.Warn(warning.ClocksRepaired, 1, "the ranks' clocks were up to %s apart, and have been aligned by the messages and collectives", show(apart))
	}
	result.Warn(warning.UnfinishedRanks, unfinished, "%d of %s did not reach MPI_Finalize in the trace, so this is about the first %s only",
		unfinished, units.Count(r.processes, "rank"), show(length))
	result.Warn(warning.UnmatchedMessages, all.unmatched, "%d of %d messages have no matching send or receive", all.unmatched, messages)
	result.Warn(warning.ClockViolations, all.violations, "%s returned before the awaited call began, by up to %s: the ranks' clocks disagree",
		units.Count(all.violations, "call"), show(all.worstViolation))
	result.Warn(warning.CyclicDependencies, r.cycles, "%s left out to break cycles: the trace's messages or clocks are faulty", units.Count(r.cycles, "edge"))
	broken := r.faults.incomplete + all.lostCollectives
	result.Warn(warning.IncompleteCollectives, broken, "%s with a member, root or communicator missing; waiting there may look like fixed time",
		units.Count(broken, "collective"))
	result.Warn(warning.GuessedCollectives, r.faults.guessed, "the tracer did not record the partners of %s; they are guessed from order and time",
		units.Count(r.faults.guessed, "non-blocking or neighbourhood collective call"))
	r.diagnoseFarms(result)
	r.diagnoseUnmodelled(result, all)
	result.Warn(warning.CodeOutsideRun, ranksWithCodeOutside, "up to %s of user code runs before MPI_Init or after MPI_Finalize, "+
		"outside the %s that are timed; --whole-run includes it", show(all.codeOutside), show(length))
	if float64(all.longPollGapTicks) > noteworthyShare*float64(length) {
		result.Warn(warning.LongPollGaps, all.longPollGaps, "%s between polls count as waiting, in pauses long enough to be computation; "+
			"if they are, move that code into a function of its own", show(all.longPollGapTicks))
	}
	result.Warn(warning.MeasurementOff, all.switchedOff, "measurement was switched off %s, for %s of the ranks' time; that counts as fixed", units.Count(all.switchedOff, "time"),
		r.shareOf(result, func(f *function) bool { return f == unmeasured }))
	result.Warn(warning.BadNesting, all.badlyNested, "%s out of order or missing; each closes the regions inside it", units.Count(all.badlyNested, "region exit"))
	result.Warn(warning.OpenRegions, all.openRegions, "%s still open where the trace ends; what followed is lost", units.Count(all.openRegions, "region"))
	r.diagnoseSamples(result)
	if r.archive.TicksPerSecond == 0 {
		result.Warn(warning.NoClock, 1, "the archive does not say how long a tick is, so times are in ticks")
	}
}

func (r *run) diagnoseFarms(result *ingest.Result) {
	if masters := r.farms.doubtful; len(masters) > 0 {
		result.Warn(warning.DynamicWork, len(masters), "rank %d answers other ranks in changing order, and that order is kept; if a faster run would deal its work "+
			"differently, as a task farm does, predictions may be far off without --farm on", masters[0])
	}
	if r.Farm == FarmOn && result.Farms == nil {
		result.Warn(warning.NoFarm, 1, "no rank has two or more workers that ask it for work from their first threads, so nothing is dealt again")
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
	result.Warn(warning.FewSamples, max(samples, 1), "too few samples to trust: with %d on a rank, a function's share of the run may be off by %.0f points; "+
		"record a run %.0f times as long; if it cannot be longer, compile with -finstrument-functions, "+
		"and leave short, frequent functions out with -finstrument-functions-exclude-function-list",
		samples, 100*margin, math.Ceil(margin*margin/(noteworthyShare*noteworthyShare)))
	if margin > hopeless {
		result.Distrust("the functions' times rest on %s of a rank", units.Count(samples, "sample"))
	}
}

func (r *run) totalTally() (all tally, ranksWithCodeOutside int) {
	for _, rank := range r.ranks {
		all.events += rank.events
		all.matched += rank.matched
		all.unmatched += rank.unmatched
		all.unreceived += rank.unreceived
		all.openRegions += rank.openRegions
		all.ompTasks += rank.ompTasks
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
