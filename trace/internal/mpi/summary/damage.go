package summary

import (
	"fmt"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/mpi/clocks"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

func warnOfDamagedFiles(r *reading) {
	loss := r.run.Loss
	if loss.Fault == nil {
		return
	}
	if loss.Absent > 0 {
		r.Distrust("the record of %d of the ranks and threads is lost, so waiting for those looks like fixed time", loss.Absent)
	}
	files := "an event file is"
	if loss.Files > 1 {
		files = fmt.Sprintf("%d event files are", loss.Files)
	}
	r.Warn(warning.DamagedFiles, loss.Files, "%s damaged (%v); %s", files, loss.Fault, costOfDamage(r))
}

func costOfDamage(r *reading) string {
	loss := r.run.Loss
	kept := r.run.Length()
	switch {
	case loss.IsCut() && loss.WholeLength > 0:
		return fmt.Sprintf("all ranks are cut there, so this is about the first %s of %s, and %s is lost",
			r.show(kept), r.show(loss.WholeLength), units.Percent(1-float64(kept)/float64(loss.WholeLength)))
	case loss.IsCut():
		return fmt.Sprintf("all ranks are cut at the earliest fault, so this is about the first %s, and all after that is lost",
			r.show(kept))
	case loss.Absent > 0:
		return fmt.Sprintf("the whole run is kept, but all or nearly all events of %d of its %s are lost",
			loss.Absent, units.Count(len(r.archive.Locations), "location"))
	}
	return "nothing of the timed run is lost"
}

// warnOfLostRecords passes on what pathtune's own recorder noted beside the events. Other tracers note none of it.
func warnOfLostRecords(r *reading, losses accounting.Losses) {
	for _, notice := range losses.Notices() {
		r.Warn(warning.LostRecords, notice.Count, "%s", notice.Message)
		if notice.IsFatal {
			r.Distrust("part of the program is missing from the record")
		}
	}
}

// unfinishedRanks counts those whose sound record ends before MPI_Finalize.
func unfinishedRanks(run *timeline.Run, losses accounting.Losses) (count int) {
	for _, rank := range run.Ranks() {
		neverStarted := rank.Counts.Events == 0 && rank.Ending.Fault == nil && len(run.Ranks()) > 1
		if rank.Ending.LacksFinalize || neverStarted {
			count++
		}
	}
	return count - int(losses[accounting.AbsentRanks]) // those have a warning of their own
}

func warnOfFaultyMatches(r *reading, unfinished, droppedEdges int) {
	distrustMatches(r, r.run.Loss.IsCut() || unfinished > 0)
	if apart := clocks.LargestCorrection(r.run); apart > 0 {
		r.Warn(warning.ClocksRepaired, 1,
			"the ranks' clocks were up to %s apart, and have been aligned by the messages and collectives", r.show(apart))
	}
	r.Warn(warning.UnfinishedRanks, unfinished, "%d of %s did not reach MPI_Finalize in the trace, so this is about the first %s only",
		unfinished, units.Count(len(r.run.Ranks()), "rank"), r.show(r.run.WholeLength()))
	r.Warn(warning.UnmatchedMessages, r.Unmatched, "%d of %d messages have no matching send or receive", r.Unmatched, r.Matched+r.Unmatched)

	violations := r.matched.Violations
	r.Warn(warning.ClockViolations, violations.Count, "%s returned before the awaited call began, by up to %s: the ranks' clocks disagree",
		units.Count(violations.Count, "call"), r.show(violations.Worst))
	r.Warn(warning.CyclicDependencies, droppedEdges, "%s left out to break cycles: the trace's messages or clocks are faulty",
		units.Count(droppedEdges, "edge"))

	incomplete := r.matched.Counts.IncompleteCollectives + r.totals.LostCollectives
	r.Warn(warning.IncompleteCollectives, incomplete,
		"%s with a member, root or communicator missing; waiting there may look like fixed time", units.Count(incomplete, "collective"))
	guessed := r.matched.Counts.GuessedCollectives
	r.Warn(warning.GuessedCollectives, guessed, "the tracer did not record the partners of %s; they are guessed from order and time",
		units.Count(guessed, "non-blocking or neighbourhood collective call"))
}

func distrustMatches(r *reading, endsEarly bool) {
	messages := float64(r.Matched + r.Unmatched)
	missed := r.Unmatched
	if endsEarly { // some messages were then still under way
		missed -= r.matched.Counts.UnmatchedSends
	}

	worst := r.matched.Violations.Worst
	switch {
	case float64(missed) > unreliableShare*messages:
		r.Distrust("%s of the messages are unmatched, so waiting for them looks like fixed time",
			units.Percent(float64(r.Unmatched)/messages))
	case float64(worst) > unreliableShare*float64(r.run.WholeLength()):
		r.Distrust("the ranks' clocks disagree by %s in a run of %s", r.show(worst), r.show(r.run.WholeLength()))
	}
}

func warnOfBrokenRegions(r *reading) {
	counts := r.totals
	isUnmeasured := func(function taskgraph.Function) bool { return function.Role == graph.Unmeasured }
	r.Warn(warning.MeasurementOff, counts.SwitchedOff, "measurement was switched off %s, for %s of the ranks' time; that counts as fixed",
		units.Count(counts.SwitchedOff, "time"), r.shareOf(isUnmeasured))
	r.Warn(warning.BadNesting, counts.BadlyNested, "%s out of order or missing; each closes the regions inside it",
		units.Count(counts.BadlyNested, "region exit"))
	r.Warn(warning.OpenRegions, counts.OpenRegions, "%s still open where the trace ends; what followed is lost",
		units.Count(counts.OpenRegions, "region"))
}
