package taskgraph

import "github.com/pathtune/pathtune/internal/graph"

// Decompile returns a workload and a placement that compile to the same run as g.
func (g *Graph) Decompile() (*Workload, Placement) {
	workload := &Workload{
		Calls:        g.Calls(),
		Jobs:         make([]Job, 0, g.Len()),
		Dependencies: make([]Dependency, 0, g.edges().Dependencies),
	}
	placement := Placement{Processors: make([]Processor, len(g.Processors()))}
	for p, name := range g.Processors() {
		placement.Processors[p] = Processor{Name: name, Location: graph.Of(g).Locations[p]}
	}

	// The work of all jobs lies in one array, which saves an allocation for each.
	allWork := make([]Work, 0, len(g.work().Key))
	for t := range g.Tasks() {
		first := len(allWork)
		for work := range g.Work(t) {
			allWork = append(allWork, work)
		}
		workload.Jobs = append(workload.Jobs, Job{ID: g.ID(t), Work: allWork[first:len(allWork):len(allWork)]})

		followsOnProcessor := false
		if p := g.Processor(t); p != None {
			processor := &placement.Processors[p]
			followsOnProcessor = len(processor.Jobs) > 0
			processor.Jobs = append(processor.Jobs, decompiledJob(t))
		}
		workload.Dependencies = g.appendDependencies(workload.Dependencies, t, followsOnProcessor)
	}
	return workload, placement
}

// decompiledJob returns a task's index among the jobs of Decompile, which lack the source.
func decompiledJob(t Task) int { return int(t) - 1 }

// appendDependencies leaves out the edges that Compile adds by itself: from the source, and along a processor.
func (g *Graph) appendDependencies(dependencies []Dependency, t Task, followsOnProcessor bool) []Dependency {
	edges := g.edges()
	first, end := edges.Into(int32(t))
	if followsOnProcessor {
		first++
	}

	for edge := first; edge < end; edge++ {
		from := Task(edges.From[edge])
		if from == source {
			continue
		}
		dependencies = append(dependencies, Dependency{
			From:  decompiledJob(from),
			To:    decompiledJob(t),
			Delay: edges.DelayOf(edge),
			Bytes: edges.BytesOf(edge),
			Kind:  edges.KindOf(edge),
		})
	}
	return dependencies
}
