package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/taskgraph"
)

// taskNames gives the name by which the user knows a task.
type taskNames func(taskgraph.Task) string

func (w wording) taskNames() taskNames { return w.run.Graph.ID }

// briefly returns names for a text, without the scopes that it leaves out. Data has the full names.
func (w wording) briefly(name taskNames) taskNames {
	replacer := w.names.InText()
	return func(task taskgraph.Task) string { return replacer.Replace(name(task)) }
}

// route names a path by the tasks at its two ends.
func (name taskNames) route(tasks []taskgraph.Task) string {
	const shownAtEachEnd = 5
	if len(tasks) <= 2*shownAtEachEnd+1 { // the dots would stand for one task at most
		return strings.Join(mapped(tasks, name), " → ")
	}
	first := mapped(tasks[:shownAtEachEnd], name)
	last := mapped(tasks[len(tasks)-shownAtEachEnd:], name)
	return strings.Join(slices.Concat(first, []string{"…"}, last), " → ")
}

// ends names the tasks that an outside edge joins. There, task 0 stands for the start or the end of the run.
func (name taskNames) ends(edge advisor.OutsideEdge) (from, to string) {
	from, to = "(start)", "(end)"
	if edge.From != 0 {
		from = name(edge.From)
	}
	if edge.To != 0 {
		to = name(edge.To)
	}
	return from, to
}

func pathCount(paths advisor.PathCount) string {
	const maxExact = 1e15 // a float64 has no more whole digits than these
	if paths.Count < maxExact {
		return units.Number(paths.Count)
	}
	return fmt.Sprintf("about 10^%.0f", paths.Log10)
}
