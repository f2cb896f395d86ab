package export

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

const (
	criticalStyle = ", color=red, penwidth=2"
	orderStyle    = ", style=dashed"
)

// DOT writes a run for Graphviz, with its critical path in red. Where that follows a processor's order, it gets a dashed edge.
// The attributes with capitals are those that pathtune reads back.
func DOT(w io.Writer, run *trace.Run) error {
	workload, placement := run.Workload()
	d := newDOTWriter(w, run, workload)

	fmt.Fprintf(d.out, "digraph pathtune {\n  graph [\"Number of processors\"=%d];\n", len(run.Graph.Processors()))
	for task := range run.Graph.Tasks() {
		d.writeNode(task)
	}
	for _, dependency := range workload.Dependencies {
		d.writeEdge(dependency.From, dependency.To, dependency.Delay, "")
	}
	for _, wait := range placement.Waits {
		d.writeEdge(wait.From, wait.To, 0, orderStyle)
	}
	d.writeRestOfPath()
	d.out.WriteString("}\n")
	return d.out.Flush()
}

type dotWriter struct {
	out     *bufio.Writer
	run     *trace.Run
	jobs    []taskgraph.Job
	sweeper *taskgraph.Sweeper

	// path has the jobs of the critical path in order, and isCritical is by job.
	path       []int
	isCritical []bool
	// undrawn has the steps of that path for which no edge has been written yet.
	undrawn map[step]bool
}

// step leads from one job to another.
type step struct{ from, to int }

func newDOTWriter(w io.Writer, run *trace.Run, workload *taskgraph.Workload) *dotWriter {
	d := &dotWriter{
		out:        bufio.NewWriter(w),
		run:        run,
		jobs:       workload.Jobs,
		sweeper:    run.Graph.Types(taskgraph.ByFunction).NewSweeper(),
		isCritical: make([]bool, len(workload.Jobs)),
		undrawn:    map[step]bool{},
	}
	d.sweeper.Sweep(nil)
	for i, task := range d.sweeper.CriticalTasks() {
		job := run.Graph.Job(task)
		d.path = append(d.path, job)
		d.isCritical[job] = true
		if i > 0 {
			d.undrawn[step{from: d.path[i-1], to: job}] = true
		}
	}
	return d
}

func (d *dotWriter) writeNode(task taskgraph.Task) {
	g := d.run.Graph
	id := g.ID(task)
	duration := d.sweeper.Duration(task)

	shownID := dotEscaped(strings.ReplaceAll(id, "&", "&amp;")) // Graphviz reads entities in a label
	fmt.Fprintf(d.out, `  %s [label="%s\n%s", Weight="%v"`, dotQuoted(id), shownID, units.Time(duration, d.run.Unit), duration)
	if name := soleFunction(g, task); name != "" && name != id {
		fmt.Fprintf(d.out, ", Type=%s", dotQuoted(name))
	}
	if job := d.jobs[g.Job(task)]; hasOnlyAlpha(job) {
		fmt.Fprintf(d.out, `, alpha="%v"`, job.Scaling.Alpha)
	}
	if processor := g.Processor(task); processor != taskgraph.None {
		fmt.Fprintf(d.out, `, Processor=%s, Start="%v"`, dotQuoted(g.Processors()[processor]), d.sweeper.Start(task))
	}
	if d.isCritical[g.Job(task)] {
		d.out.WriteString(criticalStyle)
	}
	d.out.WriteString("];\n")
}

// hasOnlyAlpha reports whether a job is moldable in the one way that DOT has an attribute for.
func hasOnlyAlpha(job taskgraph.Job) bool {
	return job.Scaling != nil && job.Scaling.Model == "" && job.Cores <= 1
}

func (d *dotWriter) writeEdge(from, to int, delay float64, style string) {
	if edge := (step{from: from, to: to}); d.undrawn[edge] {
		delete(d.undrawn, edge)
		style += criticalStyle
	}
	fmt.Fprintf(d.out, "  %s -> %s [Weight=\"%v\"%s];\n", dotQuoted(d.jobs[from].ID), dotQuoted(d.jobs[to].ID), delay, style)
}

// writeRestOfPath draws the steps that only follow the order on a processor, and so have no edge in the workload.
func (d *dotWriter) writeRestOfPath() {
	for i := 1; i < len(d.path); i++ {
		from := d.path[i-1]
		to := d.path[i]
		if d.undrawn[step{from: from, to: to}] {
			fmt.Fprintf(d.out, "  %s -> %s [Order=true%s];\n",
				dotQuoted(d.jobs[from].ID), dotQuoted(d.jobs[to].ID), orderStyle+criticalStyle)
		}
	}
}

// soleFunction returns the name of a task's code if that is all of one function, and else nothing.
func soleFunction(g *taskgraph.Graph, task taskgraph.Task) string {
	name := ""
	for work := range g.Work(task) {
		function := g.Calls().FunctionAt(work.Site)
		isAnother := name != "" && name != function.Name
		if function.Kind != taskgraph.Code || isAnother {
			return ""
		}
		name = function.Name
	}
	return name
}

var dotMarks = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func dotEscaped(text string) string { return dotMarks.Replace(printable.Text(text)) }

func dotQuoted(text string) string { return `"` + dotEscaped(text) + `"` }
