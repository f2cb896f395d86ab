package taskgraph

import "github.com/pathtune/pathtune/internal/graph"

// Compile places a workload. If its jobs wait for each other, the error is a *CycleError.
func Compile(workload *Workload, placement Placement) (*Graph, error) {
	sorted, err := sortJobs(workload, placement)
	if err != nil {
		return nil, err
	}

	jobCount := len(workload.Jobs)
	arrays := graph.Arrays{
		Edges: graph.NewEdges(len(placement.Processors), jobCount, len(workload.Dependencies)),
		Work:  graph.NewWork(len(workload.Calls.Sites), jobCount, jobCount),
		IDs:   make([]string, 1, jobCount+1), // the source has none
		Jobs:  sorted.order,
	}
	for _, processor := range placement.Processors {
		arrays.Processors = append(arrays.Processors, processor.Name)
		arrays.Locations = append(arrays.Locations, processor.Location)
	}

	for _, job := range sorted.order {
		sorted.addTask(job, arrays.Edges)
		for _, piece := range workload.Jobs[job].Work {
			arrays.Work.Spend(piece.key(), piece.Time)
		}
		arrays.Work.EndTask()
		arrays.IDs = append(arrays.IDs, workload.Jobs[job].ID)
	}
	arrays.Edges.Finish()
	arrays.Work.EndTask() // that of the sink

	return graph.Assemble[Graph](workload.Calls, arrays)
}

// addTask adds a job with all its edges. Begin adds the one from the job before it on its processor.
func (s *jobSorter) addTask(job int, edges *graph.Edges) {
	edges.Begin(int32(s.jobs[job].processor))

	for _, edge := range s.edgesInto.Of(job) {
		from := int32(s.jobs[s.origin(edge)].task)
		if s.isWait(edge) {
			edges.InOrderAfter(from)
			continue
		}
		dependency := s.workload.Dependencies[edge]
		edges.AfterDelay(from, dependency.Delay)
		edges.Describe(dependency.Kind, dependency.Bytes)
	}
}
