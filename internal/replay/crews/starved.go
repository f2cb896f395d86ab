package crews

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
)

// Starved returns a crew of threads that has grown and yet is never all at work, although it has jobs for each thread several
// times over. It also returns the most of those that run at once. Without such a crew it returns nil.
func (z *Resizing) Starved(table *queueing.Timetable) (_ *Crew, mostAtOnce int) {
	for _, change := range z.Changes {
		if change.Kind != queueing.Threads || change.Size <= len(change.Workers) {
			continue
		}
		starts, ends := z.roster.timesOfJobs(change.Crew, table)
		if most := mostOverlapping(starts, ends); most < change.Size && len(starts) >= 2*change.Size {
			return change.Crew, most
		}
	}
	return nil, 0
}

// endsOfJobs returns when each job of a crew of threads ends.
func (r *Roster) endsOfJobs(crew *Crew, table *queueing.Timetable) map[int32]float64 {
	endOf := map[int32]float64{}
	for task := int32(graph.Source + 1); task < r.edges.Sink(); task++ {
		if job := r.jobOf[queueing.Threads][task]; job != queueing.None && r.crewAt[queueing.Threads][r.processorOf(job)] == crew {
			endOf[job] = max(endOf[job], table.Finish[task])
		}
	}
	return endOf
}

// timesOfJobs returns when those start, and when they end, both in rising order.
func (r *Roster) timesOfJobs(crew *Crew, table *queueing.Timetable) (starts, ends []float64) {
	for job, end := range r.endsOfJobs(crew, table) {
		starts = append(starts, table.Start[job])
		ends = append(ends, end)
	}
	slices.Sort(starts)
	slices.Sort(ends)
	return starts, ends
}

func mostOverlapping(starts, ends []float64) (most int) {
	ended := 0
	for i, start := range starts {
		for ended < len(ends) && ends[ended] <= start {
			ended++
		}
		most = max(most, i+1-ended)
	}
	return most
}
