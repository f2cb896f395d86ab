package report

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/taskgraph"
)

// showSeparatePaths lists the critical paths that the path method solved each on its own.
func (a advice) showSeparatePaths(doc *document.Document) {
	separate := a.plan.Steps.Separate
	first := a.plan.Steps.Rounds[0]
	slowest := 0.0
	pathsThrough := map[taskgraph.Task]int{}
	for _, path := range separate {
		slowest = max(slowest, path.Reaches)
		for _, task := range path.Tasks {
			pathsThrough[task]++
		}
	}

	solved := "These were solved each on its own"
	if float64(len(separate)) < first.Paths.Count {
		solved = fmt.Sprintf("Solving %d of them, each on its own, covers the others too", len(separate))
	}
	joined := "joined, their plans reach " + a.time(first.Makespan)
	switch {
	case a.time(slowest) == a.time(a.plan.Predicted):
		joined = "the run gains what the slowest does"
	case first.Makespan < slowest && a.time(first.Makespan) != a.time(slowest):
		joined += ", since each path also gains from the plans for the others"
	}
	doc.Sayf("There are %s critical paths. %s; %s.", pathCount(first.Paths), solved, joined)

	name := a.briefly(a.taskNames())
	columns := document.Columns{Text: []string{"Path"}, Numbers: []string{"Reaches alone"}}
	doc.AddTable(columns, len(separate), func(i int) []string {
		tasks := separate[i].Tasks
		if a.plan.Runs == nil { // otherwise they are not all of one graph
			tasks = reportdata.WithoutJoins(a.run, tasks)
		}
		return []string{name.routeApart(tasks, pathsThrough), a.time(separate[i].Reaches)}
	})
}

// routeApart is route if that fits a table. Otherwise it names the tasks that the fewest other paths share, as many as fit.
func (name taskNames) routeApart(tasks []taskgraph.Task, pathsThrough map[taskgraph.Task]int) string {
	fits := func(text string) bool { return printable.Short(text) == text }
	if route := name.route(tasks); fits(route) {
		return route
	}

	rarest := slices.Clone(tasks)
	slices.SortStableFunc(rarest, func(a, b taskgraph.Task) int { return pathsThrough[a] - pathsThrough[b] })
	label := "through " + name(rarest[0])
	for _, task := range rarest[1:] {
		longer := label + ", " + name(task)
		if !fits(longer) {
			break
		}
		label = longer
	}
	return label
}
