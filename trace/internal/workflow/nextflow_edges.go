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

// surelyEnded is the earliest that a task may have ended.
func (r *nextflowReader) surelyEnded(task int) float64 {
	t := &r.tasks[task]
	if !r.hasStarts {
		return math.Inf(-1)
	}
	return max(t.start, t.end()-t.rounding-clockStep/2)
}

// linkRetries pairs a failed task with the next of its name that was submitted after it ended. A name alone proves nothing.
func (r *nextflowReader) linkRetries() {
	order := make([]int, len(r.tasks))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(r.attempts[a].submit, r.attempts[b].submit) })
	open := map[string][]int{}
	for _, task := range order {
		a := r.attempts[task]
		candidates := open[a.name]
		if at := slices.IndexFunc(candidates[:min(len(candidates), mostOpenFailures)], func(before int) bool {
			return (a.number == 0 || a.number == r.attempts[before].number+1) && (!r.hasStarts || r.surelyEnded(before) <= a.submit)
		}); at >= 0 {
			r.retry(candidates[at], task)
			r.attempts[candidates[at]].isRetried = true
			candidates[at] = candidates[0]
			open[a.name] = candidates[1:]
		}
		if a.status == failed {
			open[a.name] = append(open[a.name], task)
		}
	}
}

// mostOpenFailures keeps thousands of failures under one name from taking quadratic time.
const mostOpenFailures = 1000

// supply is some tasks of one process in order of their ends, with those that wait for the first so many of them.
type supply struct {
	tasks   []int
	demands []demand
}

type supplyKey struct{ process, tag string }

// inferEdges makes a task wait, in each process upstream of its own, for the tasks with its tag that ended before it was
// submitted, or else for all that did.
func (r *nextflowReader) inferEdges(dagPath string) error {
	var processes []string
	var supplies []*supply
	byKey := map[supplyKey]*supply{}
	for task, a := range r.attempts {
		process := r.tasks[task].kind
		if byKey[supplyKey{process, ""}] == nil {
			processes = append(processes, process)
		}
		for _, key := range slices.Compact([]supplyKey{{process, ""}, {process, a.tag}}) {
			if byKey[key] == nil {
				byKey[key] = &supply{}
				supplies = append(supplies, byKey[key])
			}
			if !a.isRetried {
				byKey[key].tasks = append(byKey[key].tasks, task)
			}
		}
	}
	upstream, err := r.readUpstream(dagPath, processes)
	if err != nil || upstream == nil {
		return err
	}
	for _, s := range supplies {
		slices.SortStableFunc(s.tasks, func(a, b int) int { return cmp.Compare(r.surelyEnded(a), r.surelyEnded(b)) })
	}
	for task, a := range r.attempts {
		for _, process := range upstream[r.tasks[task].kind] {
			for _, s := range [...]*supply{byKey[supplyKey{process, a.tag}], byKey[supplyKey{process, ""}]} {
				if s == nil {
					continue
				}
				if count := sort.Search(len(s.tasks), func(i int) bool { return r.surelyEnded(s.tasks[i]) > a.submit }); count > 0 {
					s.demands = append(s.demands, demand{task, count})
					break
				}
			}
		}
	}
	for _, s := range supplies {
		r.linkToFirst(s.tasks, s.demands)
	}
	r.Warn(warning.InferredEdges, 1, "Nextflow records no edges between tasks, so they are inferred from %s", r.Workflow.Basis)
	return nil
}

// readUpstream returns the processes that feed each one, or nil if there is no DAG.
func (r *nextflowReader) readUpstream(dagPath string, processes []string) (map[string][]string, error) {
	dag, err := chooseDAG(r.path, dagPath, processes)
	if err != nil {
		return nil, err
	}
	if dag == nil {
		r.Workflow.Edges = ingest.Unknown
		if len(processes) > 1 {
			r.Warn(warning.NoDependencies, 1, "no DAG of these processes lies beside the trace: run Nextflow with -with-dag, or name the file with --dag")
			r.Warn(warning.Unreliable, 1, "without the DAG no dependency is known, and tasks only wait for each other's slots")
		}
		return nil, nil
	}
	r.Workflow.Edges, r.Workflow.Basis = ingest.Inferred, fmt.Sprintf("the processes in %s, the tags and the times", filepath.Base(dag.path))
	if missing := slices.DeleteFunc(slices.Clone(processes), func(p string) bool { return len(dag.nodesOf[p]) > 0 }); len(missing) > 0 {
		const mostNamed = 3
		r.Warn(warning.ProcessesNotInDAG, len(missing), "%s lacks %d of the %d processes, whose tasks so have no dependencies: %s",
			dag.path, len(missing), len(processes), strings.Join(missing[:min(len(missing), mostNamed)], ", "))
	}
	return dag.upstream(processes), nil
}
