package record

import (
	"time"

	"github.com/pathtune/pathtune/internal/accounting"
)

// Time that is left out is counted from this length, and this share of what is recorded. Any program has some.
const (
	noticeableTime  = uint64(100 * time.Millisecond)
	noticeableShare = 0.1
)

func isNoticeable(missing, recorded uint64) bool {
	return missing > noticeableTime && float64(missing) > noticeableShare*float64(recorded)
}

// countLosses adds what the recorder has counted itself, and what shows only in a process's records as a whole.
func (p *process) countLosses() {
	s := p.spooled
	p.losses[accounting.DroppedThreads] += s.DroppedThreads
	p.losses[accounting.UnsampledTime] += s.UnsampledTime
	p.losses[accounting.UnnamedTasks] += s.UnnamedTasks
	// A program that is only linked to MPI may be caught in its set-up now and then.
	const leastSamples, leastShareInMPI = 3, 0.01
	if !s.isRank() && p.samplesInMPI >= leastSamples && float64(p.samplesInMPI) > leastShareInMPI*float64(p.samples) {
		p.losses[accounting.UnrecordedMPI]++
	}
	if p.hasOpenMPThreads && !p.hasTeams {
		p.losses[accounting.UnrecordedOpenMP]++
	}
	if p.samplesInOpenMP >= leastSamples && float64(p.samplesInOpenMP) > noticeableShare*float64(p.samples) {
		p.losses[accounting.UnfollowedOpenMP]++
	}
	// A rank is timed from MPI_Init, and a child's start shows in its parent's wait.
	if s == p.root && !s.isRank() && isNoticeable(s.CPUBefore, s.CPUSince) {
		p.losses[accounting.TimeBeforeRecorder] += s.CPUBefore
	}
}

// isCut reports whether a process may have gone on unseen. For a rank, the reader says so.
func (p *process) isCut() bool {
	s := p.spooled
	return s.HasEnded == 0 && s.Fault == 0 && s.successor == nil && !s.isRank() && !p.wasKilled
}

func cpuTimeOf(processes []*spooled) (total uint64) {
	for _, p := range processes {
		total += p.CPUSince
	}
	return total
}

// timeOutside returns the CPU time of the processes that are in no job, if that is noticeable beside a rank's.
func timeOutside(processes []*spooled, jobs []job) uint64 {
	var inJobs, ofOneRank uint64
	for _, j := range jobs {
		var longest uint64
		for _, root := range j.present() {
			own := cpuTimeOf(root.withDescendants())
			inJobs += own
			longest = max(longest, own)
		}
		ofOneRank += longest
	}
	if outside := cpuTimeOf(processes) - inJobs; isNoticeable(outside, ofOneRank) {
		return outside
	}
	return 0
}
