package report

import (
	"strconv"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Inspection writes what was read, with the makespan of its graph and a workflow's headroom.
func Inspection(out Output, run *trace.Run, makespan float64, headroom *advisor.Headroom) error {
	g := run.Graph
	i := inspection{
		Format: run.Format, Processors: len(g.Processors()), Events: run.Events, Tasks: g.Len(), Measured: optional(run.Measured),
		Makespan: makespan, Unit: optional(run.Unit), Messages: run.Messages, Warnings: ListOf(run.Warnings), wording: wordingOf(run, taskgraph.ByFunction),
	}
	i.unmodelledJSON = i.blindSpot.asJSON()
	i.Edges, i.OrderEdges = g.EdgeCount()
	if i.Workflow = i.workflowJSON(headroom); i.Workflow != nil {
		i.Tasks -= i.Workflow.Joins
	}
	i.CPUTimes = []cpuTimeJSON{}
	for _, t := range run.CPUTimes {
		i.CPUTimes = append(i.CPUTimes, cpuTimeJSON(t))
	}
	for _, f := range g.Calls().Functions {
		if f.Kind == taskgraph.Code {
			i.Types++
		}
	}
	return Write(out, i, run.Warnings)
}

type inspection struct {
	Format     trace.Format `json:"format"`
	Processors int          `json:"processors"`
	Events     int64        `json:"events"`
	Tasks      int          `json:"tasks"`
	Edges      int          `json:"edges"`
	OrderEdges int          `json:"order_edges"`
	Types      int          `json:"types"`
	Measured   *float64     `json:"measured"`
	Makespan   float64      `json:"makespan"`
	Unit       *string      `json:"unit"`
	unmodelledJSON
	Messages trace.Messages  `json:"messages"`
	Workflow *workflowJSON   `json:"workflow"`
	CPUTimes []cpuTimeJSON   `json:"cpu_times"`
	Warnings []trace.Warning `json:"warnings"`
	wording
}

type cpuTimeJSON struct {
	Processor string  `json:"processor"`
	Wall      float64 `json:"wall_time"`
	CPU       float64 `json:"cpu_time"`
	Code      float64 `json:"code_time"`
	Queued    float64 `json:"queued_time"`
	Blocked   float64 `json:"blocked_time"`
}

func (i inspection) JSON() inspection { return i }

func (i inspection) Document() *Document {
	rows := [][]string{{"Processors", strconv.Itoa(i.Processors)}}
	if i.Processors == 0 {
		rows[0][1] = "unlimited"
	}
	add := func(label string, count int) { rows = append(rows, []string{label, strconv.Itoa(count)}) }
	if i.Events > 0 {
		add("Events", int(i.Events))
		add("Messages matched", i.Messages.Matched)
		add("Messages unmatched", i.Messages.Unmatched)
	}
	add("Tasks", i.Tasks)
	if i.Workflow != nil && i.Workflow.Joins > 0 {
		add("Joins", i.Workflow.Joins)
	}
	add("Dependencies", i.Edges)
	add("Processor-order edges", i.OrderEdges)
	add(i.heading()+"s that can be tuned", i.Types)
	if i.Measured != nil {
		rows = append(rows, []string{"Run time, measured", i.time(*i.Measured)})
	}
	rows = append(rows, []string{"Run time, replayed", i.time(i.Makespan)})
	if flow := i.Workflow; flow != nil {
		if flow.Unexplained != nil {
			rows = append(rows, []string{"Unexplained", i.time(*flow.Unexplained)})
		}
		rows = append(rows, []string{"Longest chain of dependencies", i.time(flow.DependencyPath)})
	}
	d := i.begin()
	d.show([]string{"Format", string(i.Format)}, 1, len(rows), func(row int) []string { return rows[row] })
	i.showCPUTimes(d)
	i.sayEvidence(d)
	switch {
	case len(i.Warnings) > 0:
		d.Say("Reading it gave %s.", units.Count(len(i.Warnings), "warning"))
	case !i.blindSpot.IsLarge():
		d.Say("Nothing is wrong with the input.")
	}
	return d
}

func (i inspection) showCPUTimes(d *Document) {
	if len(i.CPUTimes) == 0 {
		return
	}
	header := []string{"Processor", "Wall time", "CPU time", "In code", "Of that, no core", "Of that, blocked"}
	d.show(header, 1, len(i.CPUTimes), func(row int) []string {
		t := i.CPUTimes[row]
		return []string{t.Processor, i.time(t.Wall), i.time(t.CPU), i.time(t.Code), i.time(t.Queued), i.time(t.Blocked)}
	})
}

func (i inspection) CSV() [][]string {
	return [][]string{
		{"format", "processors", "events", "tasks", "edges", "types", "measured", "makespan", "matched", "unmatched", "warnings"},
		{
			string(i.Format), strconv.Itoa(i.Processors), strconv.FormatInt(i.Events, 10), strconv.Itoa(i.Tasks), strconv.Itoa(i.Edges),
			strconv.Itoa(i.Types), CSVOptional(i.Measured), CSVNumber(i.Makespan), strconv.Itoa(i.Messages.Matched),
			strconv.Itoa(i.Messages.Unmatched), strconv.Itoa(len(i.Warnings)),
		},
	}
}
