package crews

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
)

// Seating says for how long a worker of a smaller crew keeps its seat.
type Seating int

// The ways.
const (
	// WhileBusy keeps it through the waits that the real worker would sit out: for a lock, a place in a queue, or a master.
	WhileBusy Seating = iota
	// ByTask gives it up at every wait. That is too kind, and only for where the other way ends in a deadlock.
	ByTask
)

// addSeats limits how many workers of each smaller crew are busy at once.
//
// Seats are for jobs, and for the work of an OpenMP team that is not split anew. Any other code of a worker, such as reading
// its input, is taken to be repeated by each, so that fewer have no more of it.
func (e *editor) addSeats(z *Resizing, kind queueing.PoolKind, seating Seating) {
	seatsOf := map[*Crew]int32{}
	for _, change := range z.Changes {
		if change.Kind != kind || change.Size >= len(change.Workers) {
			continue
		}
		if change.hasWorkingMaster {
			e.withholdWorkers(change)
		} else {
			seatsOf[change.Crew] = int32(len(e.rules.Pools))
			e.rules.Pools = append(e.rules.Pools, queueing.Pool{Name: "seats", Size: change.Size})
		}
	}

	seated := map[int32]int32{} // by processor: its latest task, if that has a seat
	for task := int32(graph.Source + 1); task < e.edges.Sink(); task++ {
		processor := e.edges.Processor[task]
		crew := e.crewAt[kind][processor]
		seats, isSmaller := seatsOf[crew]
		if !isSmaller {
			continue
		}

		needsSeat := e.jobOf[kind][task] != queueing.None || kind == queueing.Threads && z.splits.isLeftToTeam(task)
		previous, hasSeat := seated[processor]
		keepsSeat := hasSeat && needsSeat && seating == WhileBusy && e.goesStraightOn(crew, previous, task)
		if hasSeat && !keepsSeat {
			e.addNeeds(previous, queueing.Need{Pool: seats, Use: queueing.Gives})
			delete(seated, processor)
		}
		if needsSeat && !keepsSeat {
			e.addNeeds(e.sitter(kind, task, seating), queueing.Need{Pool: seats, Use: queueing.Takes})
		}
		if needsSeat {
			seated[processor] = task
		}
	}
	for processor, last := range seated {
		e.addNeeds(last, queueing.Need{Pool: seatsOf[e.crewAt[kind][processor]], Use: queueing.Gives})
	}
}

// withholdWorkers is for a farm whose master does the jobs that find no worker, and so would never wait for a seat.
// The farm owes the workers that are too many, and gets them only for sending them home.
func (e *editor) withholdWorkers(change Change) {
	surplus := len(change.Workers) - change.Size
	for _, turns := range change.farms {
		farm := e.system.FarmOf(turns[0])
		e.rules.Pools[farm].Size = -surplus
		firstToEnd := turns[max(len(turns)-len(change.Workers), 0)]
		e.addNeeds(firstToEnd, slices.Repeat([]queueing.Need{{Pool: farm, Use: queueing.Gives}}, surplus)...)
	}
}

// sitter returns the job that takes the seat for a task. In a farm that is the turn, so that the master waits for it too.
func (e *editor) sitter(kind queueing.PoolKind, task int32, seating Seating) int32 {
	job := e.jobOf[kind][task]
	if job != queueing.None && seating == WhileBusy && e.system.RequestOf(job) == e.previous(task) {
		return job
	}
	return task
}

// goesStraightOn reports whether a worker's next task is part of the same job, and waits for nobody who may need the seat.
func (e *editor) goesStraightOn(crew *Crew, previous, task int32) bool {
	jobOf := e.jobOf[crew.Kind]
	if jobOf[previous] != jobOf[task] || e.system.CrewOf(previous, crew.Kind, queueing.Gives) != queueing.None {
		return false
	}
	for edge := range e.system.EdgesInto(task) {
		processor := e.processorOf(edge.From)
		isOutsideRanks := crew.Kind == queueing.Ranks && processor != graph.NoProcessor && !e.isOn(crew, edge.From)
		if processor != e.edges.Processor[task] && !isOutsideRanks {
			return false
		}
	}
	return true
}
