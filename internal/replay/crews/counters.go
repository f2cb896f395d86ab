package crews

import (
	"cmp"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
)

// findJobsByRank is for ranks that each begin with the job of their own number, and only then ask a shared counter.
// Those jobs are known by running mostly what the others run. Fewer ranks would get them from the counter.
func (r *Roster) findJobsByRank() {
	jobOf := r.jobOf[queueing.Ranks]
	isOfJobs := map[int]bool{} // by function
	var firstAsks []int32
	for task := int32(graph.Source + 1); task < r.edges.Sink(); task++ {
		if jobOf[task] != queueing.None {
			r.eachWork(task, func(function int, _ float64) { isOfJobs[function] = true })
		} else if r.system.CrewOf(task, queueing.Ranks, queueing.Gives) != queueing.None {
			firstAsks = append(firstAsks, task)
		}
	}

	for _, ask := range firstAsks {
		tasks := r.sinceLastMeeting(ask)
		for len(tasks) > 0 && !r.runMostly(tasks[len(tasks)-1:], isOfJobs) { // That leaves out the set-up.
			tasks = tasks[:len(tasks)-1]
		}
		if r.runMostly(tasks, isOfJobs) {
			r.addUnaskedJob(tasks)
		}
	}
}

// sinceLastMeeting goes back from a rank's task to the one that began with a collective or a message.
// It stops short of any that comes from a counter.
func (r *Roster) sinceLastMeeting(last int32) (tasks []int32) {
	for task := last; task != graph.Source; task = r.previous(task) {
		if r.system.CrewOf(task, queueing.Ranks, queueing.Takes) != queueing.None {
			break
		}
		tasks = append(tasks, task)
		if r.meetingBefore(task) != graph.Source {
			break
		}
	}
	return tasks
}

// meetingBefore returns what a task waits for in a collective or a receive, or the source.
func (r *Roster) meetingBefore(task int32) int32 {
	return cmp.Or(r.causeBy(graph.CollectiveEdge, task), r.causeBy(graph.MessageEdge, task))
}

// addUnaskedJob takes its tasks from the last to the first.
func (r *Roster) addUnaskedJob(tasks []int32) {
	for _, task := range tasks {
		r.jobOf[queueing.Ranks][task] = tasks[len(tasks)-1]
	}
}
