package workflow

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// taskGroup is the tasks of one process, or those of them with one tag, and the tasks that wait for them.
type taskGroup struct {
	producers []int // in order of their ends
	consumers []consumer
}

// groupKey names a taskGroup. With an empty tag it is the whole process.
type groupKey struct {
	process string
	tag     string
}

// taskGroups keeps the order in which processes and groups first appear, so that the same trace gives the same graph.
type taskGroups struct {
	processes []string
	list      []*taskGroup
	byKey     map[groupKey]*taskGroup
}

// at returns a group, which it adds if it is new.
func (g *taskGroups) at(key groupKey) *taskGroup {
	if group, isKnown := g.byKey[key]; isKnown {
		return group
	}
	group := &taskGroup{}
	g.byKey[key] = group
	g.list = append(g.list, group)
	if key.tag == "" {
		g.processes = append(g.processes, key.process)
	}
	return group
}

// closest returns the tasks of a process that have a tag, or all its tasks if none has it.
func (g *taskGroups) closest(process, tag string) *taskGroup {
	return cmp.Or(g.byKey[groupKey{process, tag}], g.byKey[groupKey{process, ""}])
}

// inferEdges adds the edges between the tasks of a Nextflow trace.
//
// Most processes handle one sample at a time, and their tasks are tagged with it. Others collect all samples.
// So in each process upstream of its own, a task waits for the tasks with its tag that ended before it was submitted.
// If there are none, it waits for all that ended by then. With TRIM -> ALIGN -> REPORT:
//
//	TRIM (liver) -> ALIGN (liver) -> REPORT
//	TRIM (lung)  -> ALIGN (lung)  -> REPORT
func (r *nextflowReader) inferEdges() error {
	groups := r.groupTasks()
	dag, err := chooseDAG(r.path, r.options.DAG, groups.processes)
	if err != nil {
		return err
	}
	if dag == nil {
		r.noteMissingDAG(groups.processes)
		return nil
	}

	upstreamOf := dag.upstream(groups.processes, func(string) bool { return false })
	r.dropInventedLinks(dag, groups, upstreamOf)
	for task := range r.attempts {
		for _, w := range r.waitsOf(task, groups, upstreamOf[r.tasks[task].kind]) {
			w.group.consumers = append(w.group.consumers, consumer{task: task, count: w.count})
		}
	}
	r.linkJoins(groups, upstreamOf)
	for _, group := range groups.list {
		r.linkToProducers(group.producers, group.consumers)
	}
	r.noteDAG(dag, groups.processes)
	return nil
}

// groupTasks leaves out the attempts that had a retry, since nothing used their results.
func (r *nextflowReader) groupTasks() *taskGroups {
	groups := &taskGroups{byKey: map[groupKey]*taskGroup{}}
	for task, attempt := range r.attempts {
		process := r.tasks[task].kind
		keys := []groupKey{{process, ""}, {process, attempt.tag}}
		for _, key := range slices.Compact(keys) {
			group := groups.at(key)
			if !attempt.isRetried {
				group.producers = append(group.producers, task)
			}
		}
	}

	for _, group := range groups.list {
		slices.SortStableFunc(group.producers, func(a, b int) int { return cmp.Compare(r.earliestEnd(a), r.earliestEnd(b)) })
	}
	return groups
}

// wait is a task's dependency on the first count producers of a group, of which there is at least one.
type wait struct {
	group *taskGroup
	count int
}

func (w wait) last() int { return w.group.producers[w.count-1] }

// waitsOf returns what a task waits for in the processes upstream, by its tag and its submission.
func (r *nextflowReader) waitsOf(task int, groups *taskGroups, upstream []string) []wait {
	var waits []wait
	for _, process := range upstream {
		group := groups.closest(process, r.attempts[task].tag)
		if r.endedBefore(group, task) == 0 {
			group = groups.byKey[groupKey{process, ""}]
		}
		if count := r.endedBefore(group, task); count > 0 {
			waits = append(waits, wait{group, count})
		}
	}
	return waits
}

// endedBefore counts the producers of a group that ended before a task was submitted.
func (r *nextflowReader) endedBefore(group *taskGroup, task int) int {
	submit := r.attempts[task].submit
	return sort.Search(len(group.producers), func(i int) bool { return r.earliestEnd(group.producers[i]) > submit })
}

// readyAfter returns when the last of some waits may have been over at the earliest.
func (r *nextflowReader) readyAfter(waits []wait) float64 {
	ready := math.Inf(-1)
	for _, w := range waits {
		ready = max(ready, r.earliestEnd(w.last()))
	}
	return ready
}

// noteMissingDAG does not warn of a single process, which needs no DAG.
func (r *nextflowReader) noteMissingDAG(processes []string) {
	r.Workflow.Edges = ingest.Unknown
	if len(processes) > 1 {
		r.Warn(warning.NoDependencies, 1,
			"no DAG of these processes lies beside the trace: run Nextflow with -with-dag dag.dot, or name the file with --dag")
		r.Warn(warning.Unreliable, 1, "without the DAG no dependency is known, and tasks only wait for each other's slots")
	}
}

// noteDAG says what the edges rest on, and which processes the DAG lacks.
func (r *nextflowReader) noteDAG(dag *processDAG, processes []string) {
	const mostNamed = 3
	var missing []string
	for _, process := range processes {
		if len(dag.nodesOf[process]) == 0 {
			missing = append(missing, process)
		}
	}
	examples := strings.Join(missing[:min(len(missing), mostNamed)], ", ")
	r.Warn(warning.ProcessesNotInDAG, len(missing), "%s lacks %d of the %d processes, whose tasks so have no dependencies: %s",
		dag.path, len(missing), len(processes), examples)

	if r.options.DAG == "" && namesOtherRun(dag.path, r.path) {
		r.Warn(warning.DAGOfOtherRun, 1, "by its name, %s is the DAG of another run, so the edges hold only if the pipeline is the same",
			dag.path)
	}

	r.Workflow.Edges = ingest.Inferred
	r.Workflow.Basis = fmt.Sprintf("the processes in %s, the tags and the times", filepath.Base(dag.path))
	if r.table.Name != r.path {
		r.Workflow.Basis += " in " + filepath.Base(r.table.Name)
	}
	r.Warn(warning.InferredEdges, 1, "Nextflow records no edges between tasks, so they are inferred from %s", r.Workflow.Basis)
}
