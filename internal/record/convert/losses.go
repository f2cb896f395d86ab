package convert

import (
	"time"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// Any recording misses a little. These thresholds say when the user is told. All are judgements.
const (
	// noticeableTime is the least missing time that counts, in nanoseconds.
	noticeableTime = uint64(100 * time.Millisecond)
	// noticeableShare is the least missing time that counts, as a share of what is recorded.
	noticeableShare = 0.1
	// leastSamplesInRuntime keeps a stray sample or two from counting as calls that the recorder has missed.
	leastSamplesInRuntime = 3
	// leastShareInMPI lets a program that is only linked to MPI be caught in the library's set-up now and then.
	leastShareInMPI = 0.01
	// leastShareOfCutPaths is the error that the warning of few samples allows in a share, too.
	leastShareOfCutPaths = 0.05
)

func isNoticeable(missing, recorded uint64) bool {
	return missing > noticeableTime && float64(missing) > noticeableShare*float64(recorded)
}

// countLosses adds what the recorder has counted itself, and what shows only in a process's records as a whole.
func (p *process) countLosses() {
	spooled := p.spooled
	losses := &p.rank.losses
	losses[accounting.DroppedThreads] += spooled.DroppedThreads
	losses[accounting.UnsampledTime] += spooled.UnsampledTime
	losses[accounting.UnnamedTasks] += spooled.UnnamedTasks

	if !spooled.IsRank() && p.exceedsShare(p.samplesInMPI, leastShareInMPI) {
		losses[accounting.UnrecordedMPI]++
	}
	if p.hasOpenMPThreads && len(p.teams) == 0 {
		losses[accounting.UnrecordedOpenMP]++
	}
	if p.exceedsShare(p.samplesInOpenMP, noticeableShare) {
		losses[accounting.UnfollowedOpenMP]++
	}
	if p.exceedsShare(p.cutSamples, leastShareOfCutPaths) {
		losses[accounting.CutPaths] += uint64(p.cutSamples)
	}
	if p.lacksPythonFrames() {
		losses[accounting.UnreadPython]++
	}

	// A rank is timed from MPI_Init, and a child's start shows in its parent's wait.
	if spooled == p.rank.root && !spooled.IsRank() && isNoticeable(spooled.CPUBefore, spooled.CPUSince) {
		losses[accounting.TimeBeforeRecorder] += spooled.CPUBefore
	}
}

// exceedsShare reports whether some samples are more than a share of all the process's.
func (p *process) exceedsShare(samples int, share float64) bool {
	return samples >= leastSamplesInRuntime && float64(samples) > share*float64(p.samples)
}

// isCut reports whether a process may have gone on unseen. For a rank, the reader of the archive says so.
func (p *process) isCut() bool {
	spooled := p.spooled
	isEndKnown := spooled.HasEnded != 0 || spooled.Fault != 0 || spooled.Successor != nil || p.wasKilled
	return !isEndKnown && !spooled.IsRank()
}

// countMissingSamples compares the collected samples with the CPU time. They fall short if the collector was killed or could
// not keep up.
func (t *thread) countMissingSamples() {
	// A thread's first and last period may have none, and nor has the time of switching to it.
	const periodsMissedByLife = 2
	if t.stream.IsCollected == 0 || t.process.spooled.IsSampled == 0 {
		return
	}

	periods := periodsMissedByLife * (t.endedLives + 1)
	if t.stream.Samples != nil {
		periods += t.stream.Samples.Count
	}
	covered := periods * spool.LongPeriod
	if float64(covered)+noticeableShare*float64(t.usage.Wall) < float64(t.usage.CPU) {
		t.rank.losses[accounting.UnsampledTime] += t.usage.CPU - covered
	}
}

// DidNoticeableWork reports whether the processes together used more CPU time than it takes to start a program.
func DidNoticeableWork(processes []*spool.Process) bool {
	return cpuTimeOf(processes) >= noticeableTime
}

func cpuTimeOf(processes []*spool.Process) uint64 {
	var total uint64
	for _, p := range processes {
		total += p.CPUSince
	}
	return total
}

// timeOutsideJobs returns the CPU time of the processes that are in no job, if that is noticeable beside the busiest ranks'.
func timeOutsideJobs(processes []*spool.Process, jobs []spool.Job) uint64 {
	var inJobs, inBusiestRanks uint64
	for _, job := range jobs {
		var busiest uint64
		for _, root := range job.Present() {
			inRank := cpuTimeOf(root.WithDescendants())
			inJobs += inRank
			busiest = max(busiest, inRank)
		}
		inBusiestRanks += busiest
	}

	outside := cpuTimeOf(processes) - inJobs
	if !isNoticeable(outside, inBusiestRanks) {
		return 0
	}
	return outside
}
