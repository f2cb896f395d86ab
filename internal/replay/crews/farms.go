package crews

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
)

func (r *Roster) enlistFarms() {
	farms := r.system.TurnsByFarm()
	if farms == nil {
		return
	}
	for _, turns := range farms {
		var workers []int32
		for _, turn := range turns {
			if !r.system.IsMastersOwn(turn) {
				workers = append(workers, r.processorOf(turn))
			}
		}
		if !slices.Contains(workers, graph.NoProcessor) {
			crew := r.enlist(queueing.Ranks, "the task farm", workers)
			crew.farms = append(crew.farms, turns)
			crew.hasWorkingMaster = crew.hasWorkingMaster || slices.ContainsFunc(turns, r.system.MasterMayTake)
		}
	}

	whereabouts := queueing.NewWhereabouts(r.system, r.graph)
	whereabouts.MoveOnlyJobs()
	for task := range r.edges.Sink() {
		if turn := whereabouts.TurnOf(task); turn != queueing.None {
			r.jobOf[queueing.Ranks][task] = turn
		}
	}
	for _, crew := range r.Crews {
		for _, turns := range crew.farms {
			r.findUnaskedJobs(crew, turns)
		}
	}
}

// findUnaskedJobs is for a master that begins by sending each worker a job. No turn brings those, so they are known by
// following a message, and by running mostly what the other jobs run.
func (r *Roster) findUnaskedJobs(crew *Crew, turns []int32) {
	jobOf := r.jobOf[queueing.Ranks]
	isOfJobs := map[int]bool{} // by function
	var firstRequests []int32
	for _, turn := range turns {
		request := r.system.RequestOf(turn)
		if r.system.IsMastersOwn(turn) {
			continue
		}
		if jobOf[request] == queueing.None {
			firstRequests = append(firstRequests, request)
		}
		for task := request; jobOf[task] != queueing.None && jobOf[task] == jobOf[request]; task = r.previous(task) {
			r.eachWork(task, func(function int, _ float64) { isOfJobs[function] = true })
		}
	}

	for _, request := range firstRequests {
		tasks := r.sinceLastMessage(crew, request)
		if r.runMostly(tasks, isOfJobs) {
			r.addUnaskedJob(tasks)
		}
	}
}

// sinceLastMessage goes back from a task to the one that began with a message from outside the crew.
// It returns nil if a collective or a job comes first.
func (r *Roster) sinceLastMessage(crew *Crew, last int32) (tasks []int32) {
	for task := last; task != graph.Source; task = r.previous(task) {
		if r.causeBy(graph.CollectiveEdge, task) != graph.Source || r.jobOf[queueing.Ranks][task] != queueing.None {
			break
		}
		tasks = append(tasks, task)
		if sender := r.causeBy(graph.MessageEdge, task); sender != graph.Source && !r.isOn(crew, sender) {
			return tasks
		}
	}
	return nil
}

// isOn reports whether one of a crew's workers ran a task, or asked in a turn.
func (r *Roster) isOn(crew *Crew, job int32) bool {
	return r.crewAt[crew.Kind][r.processorOf(job)] == crew
}

func (r *Roster) runMostly(tasks []int32, isWanted map[int]bool) bool {
	lead := 0.0
	for _, task := range tasks {
		r.eachWork(task, func(function int, time float64) {
			if isWanted[function] {
				lead += time
			} else {
				lead -= time
			}
		})
	}
	return lead > 0
}
