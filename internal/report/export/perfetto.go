package export

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// The critical path and the processors are each a process, so that the path stays on top.
const (
	pathProcess = iota + 1
	laneProcess
)

// traceEvent is one of the Trace Event Format, whose times are microseconds.
type traceEvent struct {
	Phase    string     `json:"ph"`
	Name     string     `json:"name"`
	Category string     `json:"cat,omitempty"`
	Process  int        `json:"pid"`
	Thread   int        `json:"tid"`
	Time     float64    `json:"ts"`
	Duration *float64   `json:"dur,omitempty"`
	Flow     int        `json:"id,omitempty"`
	Binding  string     `json:"bp,omitempty"`
	Args     *eventArgs `json:"args,omitempty"`
}

type eventArgs struct {
	Name      string `json:"name,omitempty"`
	SortIndex *int   `json:"sort_index,omitempty"`
	Task      string `json:"task,omitempty"`
	Processor string `json:"processor,omitempty"`
}

// perfetto keeps times in whole nanoseconds, since a viewer drops a slice that overlaps another by a rounding error.
type perfetto struct {
	out       *bufio.Writer
	run       *trace.Run
	table     *replay.Timetable
	ticks     float64 // in the run's unit of time
	events    int
	err       error
	trackEnds []int64 // by thread
	// first and last have, by task, a time within those slices of it. A flow belongs to the slice at its time.
	first, last []int64
}

// Perfetto writes a run for ui.perfetto.dev: a track for the critical path and each processor, and flows between those.
func Perfetto(w io.Writer, run *trace.Run) (warnings []trace.Warning, _ error) {
	const mostForABrowser = 5_000_000 // events
	g := run.Graph
	p := &perfetto{out: bufio.NewWriter(w), run: run, table: replay.ModelOf(run, g.Types(taskgraph.ByFunction)).Timetable(nil), ticks: 1e9}
	for p.table.Makespan*p.ticks > 1<<52 { // beyond which a double has no nanoseconds
		p.ticks /= 1000
	}
	if run.Unit != "s" || p.ticks < 1e9 {
		warnings = append(warnings, trace.Warning{Message: fmt.Sprintf("a second in Perfetto stands for a time of %s in the run", units.Time(1e9/p.ticks, run.Unit))})
	}
	p.trackEnds, p.first, p.last = make([]int64, threadOf(len(p.table.Lanes))), make([]int64, g.Len()+1), make([]int64, g.Len()+1)
	p.out.WriteString(`{"displayTimeUnit":"ms","traceEvents":[`)
	p.nameTracks()
	for _, task := range slices.SortedStableFunc(g.Tasks(), func(a, b taskgraph.Task) int { return cmp.Compare(p.table.Start[a], p.table.Start[b]) }) {
		p.addSlices(task)
	}
	p.addFlows()
	p.out.WriteString("\n]}\n")
	if p.events > mostForABrowser {
		warnings = append(warnings, trace.Warning{Message: fmt.Sprintf("%d events may be too many for a browser; Perfetto's trace_processor can serve them to it", p.events)})
	}
	return warnings, cmp.Or(p.err, p.out.Flush())
}

const pathThread = pathProcess

func threadOf(lane int) int { return laneProcess + 1 + lane }

func microseconds(nanoseconds int64) float64 { return float64(nanoseconds) / 1000 }

func (p *perfetto) add(event traceEvent) {
	if event.Process = laneProcess; event.Thread == pathThread {
		event.Process = pathProcess
	}
	if p.events++; p.events > 1 {
		p.out.WriteString(",")
	}
	encoded, err := json.Marshal(event)
	p.err = cmp.Or(p.err, err)
	p.out.WriteString("\n")
	p.out.Write(printable.JSON(encoded))
}

func (p *perfetto) nameTracks() {
	name := func(kind string, thread int, name string) {
		p.add(traceEvent{Phase: "M", Name: kind + "_name", Thread: thread, Args: &eventArgs{Name: name}})
		p.add(traceEvent{Phase: "M", Name: kind + "_sort_index", Thread: thread, Args: &eventArgs{SortIndex: &thread}})
	}
	name("process", pathThread, "Critical path")
	name("thread", pathThread, "Critical path")
	name("process", threadOf(0), "Processors")
	for lane, own := range p.table.Lanes {
		name("thread", threadOf(lane), own)
	}
}

// addSlice returns the slice's middle.
func (p *perfetto) addSlice(event traceEvent, start, finish float64) int64 {
	end := &p.trackEnds[event.Thread]
	from := max(int64(math.Round(start*p.ticks)), *end)
	*end = max(int64(math.Round(finish*p.ticks)), from)
	event.Phase, event.Time, event.Duration = "X", microseconds(from), new(microseconds(*end-from))
	p.add(event)
	return (from + *end) / 2
}

func (p *perfetto) addSlices(task taskgraph.Task) {
	t := p.table
	if t.Lane[task] == taskgraph.None {
		return
	}
	thread, id, start, isEmpty := threadOf(int(t.Lane[task])), p.run.Graph.ID(task), t.Start[task], true
	if p.run.Pinned && int64(math.Round(start*p.ticks)) > p.trackEnds[thread] {
		p.addSlice(traceEvent{Name: "(waiting)", Category: "waiting", Thread: thread}, 0, start)
	}
	for piece := range t.Pieces(task) {
		f, finish := t.Types.Function(piece.Type), piece.Start+piece.Duration
		event := traceEvent{Name: f.Name, Category: f.Kind.String(), Thread: thread, Args: &eventArgs{Task: id}}
		if p.last[task] = p.addSlice(event, piece.Start, finish); isEmpty {
			p.first[task], isEmpty = p.last[task], false
		}
		for _, lane := range t.FurtherLanes[task] {
			event.Thread = threadOf(int(lane))
			p.addSlice(event, piece.Start, finish)
		}
		if t.IsCritical[task] {
			if int64(math.Round(piece.Start*p.ticks)) > p.trackEnds[pathThread]+1 { // by more than rounding
				p.addSlice(traceEvent{Name: "(delay or queueing)", Category: "waiting", Thread: pathThread}, 0, piece.Start)
			}
			event.Thread, event.Args.Processor = pathThread, t.Lanes[t.Lane[task]]
			p.addSlice(event, piece.Start, finish)
		}
	}
	if isEmpty {
		p.last[task] = p.addSlice(traceEvent{Name: "(no time)", Thread: thread, Args: &eventArgs{Task: id}}, start, start)
		p.first[task] = p.last[task]
	}
}
