package farm

import (
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// profile has the ticks in each function of the program's code.
type profile map[*catalog.Function]int64

func (p profile) add(thread *timeline.Thread, work []timeline.SelfTime) {
	for _, piece := range work {
		if function := thread.Sites[piece.Key.Site()].Function; function.IsCode() && piece.Ticks > 0 {
			p[function] += piece.Ticks
		}
	}
}

func (p profile) total() (ticks int64) {
	for _, own := range p {
		ticks += own
	}
	return ticks
}

// commonShare is 1 if both divide their time alike, and 0 if they have no function in common.
func (p profile) commonShare(other profile) (share float64) {
	total := float64(p.total())
	otherTotal := float64(other.total())
	for function, ticks := range p {
		share += min(float64(ticks)/total, float64(other[function])/otherTotal)
	}
	return share
}

// profilesOfJobs returns what each worker does between its first request of a phase and its last.
func profilesOfJobs(run *timeline.Run, phases []phase) map[int32]profile {
	bounds := map[int32]callList{} // by worker: those two requests of each phase
	for _, requests := range phases {
		isSeen := map[int32]bool{}
		for _, asked := range requests {
			if !isSeen[asked.worker] {
				isSeen[asked.worker] = true
				bounds[asked.worker] = append(bounds[asked.worker], asked.call, asked.call)
			}
			own := bounds[asked.worker]
			own[len(own)-1] = max(own[len(own)-1], asked.call)
		}
	}

	profiles := map[int32]profile{}
	for worker, own := range bounds {
		thread := run.Threads[worker]
		profiles[worker] = profile{}
		for task, step := range thread.Work.All() {
			if isWithin := own.countBefore(task)%2 == 1; isWithin {
				profiles[worker].add(thread, step.Work)
			}
		}
	}
	return profiles
}
