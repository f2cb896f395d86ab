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

var dotMarks = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func dotText(text string) string { return `"` + dotMarks.Replace(printable.Text(text)) + `"` }

// DOT writes a run for Graphviz, with its critical path in red. Where that follows a processor's order, it gets a dashed edge.
func DOT(w io.Writer, run *trace.Run) error {
	const critical = ", color=red, penwidth=2"
	g, out := run.Graph, bufio.NewWriter(w)
	workload, placement := run.Workload()
	sweeper := g.Types(taskgraph.ByFunction).NewSweeper()
	sweeper.Sweep(nil)
	path, next := sweeper.CriticalTasks(), map[string]string{}
	for i, t := range path {
		if next[g.ID(t)] = ""; i > 0 {
			next[g.ID(path[i-1])] = g.ID(t)
		}
	}
	fmt.Fprintf(out, "digraph pathtune {\n  graph [\"Number of processors\"=%d];\n", len(g.Processors()))
	for t := range g.Tasks() {
		id, duration := g.ID(t), sweeper.Duration(t)
		// Graphviz reads entities in a label.
		label := strings.TrimSuffix(dotText(strings.ReplaceAll(id, "&", "&amp;")), `"`) + `\n` + units.Time(duration, run.Unit) + `"`
		fmt.Fprintf(out, `  %s [label=%s, Weight="%v"`, dotText(id), label, duration)
		if name := soleFunction(g, t); name != "" && name != id {
			fmt.Fprintf(out, ", Type=%s", dotText(name))
		}
		if job := workload.Jobs[g.Job(t)]; job.Scaling != nil && job.Scaling.Model == "" && job.Cores <= 1 { // all that DOT has a key for
			fmt.Fprintf(out, `, alpha="%v"`, job.Scaling.Alpha)
		}
		if p := g.Processor(t); p != taskgraph.None {
			fmt.Fprintf(out, `, Processor=%s, Start="%v"`, dotText(g.Processors()[p]), sweeper.Start(t))
		}
		if _, isCritical := next[id]; isCritical {
			out.WriteString(critical)
		}
		out.WriteString("];\n")
	}
	edge := func(fromJob, toJob int, delay float64, style string) {
		from, to := workload.Jobs[fromJob].ID, workload.Jobs[toJob].ID
		if next[from] == to {
			style, next[from] = style+critical, ""
		}
		fmt.Fprintf(out, "  %s -> %s [Weight=\"%v\"%s];\n", dotText(from), dotText(to), delay, style)
	}
	for _, d := range workload.Dependencies {
		edge(d.From, d.To, d.Delay, "")
	}
	for _, wait := range placement.Waits {
		edge(wait.From, wait.To, 0, ", style=dashed")
	}
	for _, t := range path {
		if to := next[g.ID(t)]; to != "" {
			fmt.Fprintf(out, "  %s -> %s [Order=true, style=dashed%s];\n", dotText(g.ID(t)), dotText(to), critical)
		}
	}
	out.WriteString("}\n")
	return out.Flush()
}

// soleFunction returns the name of a task's code, if that is all of one function.
func soleFunction(g *taskgraph.Graph, t taskgraph.Task) (name string) {
	for work := range g.Work(t) {
		f := g.Calls().FunctionAt(work.Site)
		if f.Kind != taskgraph.Code || name != "" && name != f.Name {
			return ""
		}
		name = f.Name
	}
	return name
}
