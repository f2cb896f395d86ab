package report

import (
	"strconv"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Inspection writes what was read, with the makespan of its graph. The bottlenecks may be nil.
func Inspection(out Output, run *trace.Run, makespan float64, bottlenecks *advisor.Bottlenecks) error {
	result := inspection{
		wording:     newModelWording(run, taskgraph.ByFunction),
		size:        reportdata.SizeOf(run),
		makespan:    makespan,
		bottlenecks: bottlenecks,
	}
	return Write(out, result, run.Warnings)
}

type inspection struct {
	wording
	size        reportdata.Size
	makespan    float64
	bottlenecks *advisor.Bottlenecks
}

func (in inspection) Document() *document.Document {
	doc := in.newDocument()
	rows := append(in.countRows(), in.timeRows()...)
	columns := document.Columns{Text: []string{"Format"}, Numbers: []string{string(in.run.Format)}}
	doc.AddTable(columns, len(rows), func(i int) []string { return rows[i] })
	if len(in.run.CPUTimes) > 0 {
		in.showCPUTimes(doc)
	}

	in.showQueues(doc)
	doc.Say(joinSentences(in.evidence(), in.unrecognised()))
	switch {
	case len(in.run.Warnings) > 0:
		doc.Sayf("Reading it gave %s.", units.Count(len(in.run.Warnings), "warning"))
	case !in.blindSpot.IsLarge():
		doc.Say("Nothing is wrong with the input.")
	}
	return doc
}

func (in inspection) countRows() [][]string {
	var rows [][]string
	add := func(label string, count int) { rows = append(rows, []string{label, strconv.Itoa(count)}) }

	if processors := len(in.run.Graph.Processors()); processors > 0 {
		add("Processors", processors)
	} else {
		rows = append(rows, []string{"Processors", "unlimited"})
	}
	if in.run.Events > 0 {
		add("Events", int(in.run.Events))
		add("Messages matched", in.run.Messages.Matched)
		add("Messages unmatched", in.run.Messages.Unmatched)
	}
	rows = append(rows, in.gpuRows()...)
	add("Tasks", in.size.Tasks)
	if in.size.Joins > 0 {
		add("Joins", in.size.Joins)
	}
	add("Dependencies", in.size.Dependencies)
	add("Processor-order edges", in.size.OrderEdges)
	add(capitalised(in.nouns())+" that can be tuned", in.size.CodeTypes)
	return rows
}

// gpuRows leaves out the counts that are 0.
func (in inspection) gpuRows() (rows [][]string) {
	counted := rundata.Of(in.run).GPU
	if counted == nil {
		return nil
	}
	add := func(label string, count int) {
		if count > 0 {
			rows = append(rows, []string{label, strconv.Itoa(count)})
		}
	}
	add("Ranks without a file", counted.AbsentRanks)
	add("Steps", counted.Steps)
	add("GPU operations", counted.Operations)
	add("Of those, without a launch", counted.WithoutLaunch)
	add("Launches without a kernel", counted.LostKernels)
	add("Launches in a full queue", counted.QueueLimit)
	add("Records of synchronisation", counted.SyncRecords)
	add("Collectives", counted.Collectives)
	return rows
}

func (in inspection) timeRows() [][]string {
	var rows [][]string
	add := func(label string, time float64) { rows = append(rows, []string{label, in.time(time)}) }

	if in.run.Measured != 0 {
		add("Run time, measured", in.run.Measured)
	}
	add("Run time, replayed", in.makespan)
	if in.bottlenecks != nil {
		if in.run.Measured > 0 {
			add("Unexplained", in.bottlenecks.Unexplained)
		}
		add("Longest chain of dependencies", in.bottlenecks.DependencyPath)
	}
	return rows
}

func (in inspection) showCPUTimes(doc *document.Document) {
	columns := document.Columns{
		Text:    []string{"Processor"},
		Numbers: []string{"Wall time", "CPU time", "In code", "Of that, no core", "Of that, blocked"},
	}
	doc.AddTable(columns, len(in.run.CPUTimes), func(i int) []string {
		used := in.run.CPUTimes[i]
		return []string{
			used.Processor,
			in.time(used.Wall),
			in.time(used.CPU),
			in.time(used.Code),
			in.time(used.Queued),
			in.time(used.Blocked),
		}
	})
}
