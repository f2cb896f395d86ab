package export

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

const (
	nanosecondsPerSecond = 1e9
	// maxExactTicks is up to where a float64, as JSON has it, holds whole numbers with a bit to spare.
	maxExactTicks = 1 << 52
	// maxEventsForBrowser is a judgement of what the viewer can open, from the size of such a file: some hundreds of MB.
	maxEventsForBrowser = 5_000_000
)

// Perfetto writes a run for ui.perfetto.dev: a track for the critical path and each processor, and flows between those.
func Perfetto(w io.Writer, run *trace.Run) (warnings []trace.Warning, _ error) {
	p := newPerfetto(w, run)
	p.nameTracks()
	byStart := func(a, b taskgraph.Task) int { return cmp.Compare(p.timetable.Start[a], p.timetable.Start[b]) }
	for _, task := range slices.SortedStableFunc(run.Graph.Tasks(), byStart) {
		if p.timetable.Lane[task] != taskgraph.None {
			p.addTask(task)
		}
	}
	p.addFlows()

	if run.Unit != "s" || p.ticksPerUnit < nanosecondsPerSecond {
		second := units.Time(nanosecondsPerSecond/p.ticksPerUnit, run.Unit)
		warnings = append(warnings, trace.Warning{Message: fmt.Sprintf("a second in Perfetto stands for a time of %s in the run", second)})
	}
	if p.events.count > maxEventsForBrowser {
		message := fmt.Sprintf("%d events may be too many for a browser; Perfetto's trace_processor can serve them to it", p.events.count)
		warnings = append(warnings, trace.Warning{Message: message})
	}
	return warnings, p.events.finish()
}

// perfetto counts time in whole ticks, since a viewer drops a slice that overlaps another by a rounding error.
// The viewer takes a tick for a nanosecond.
type perfetto struct {
	events       *eventWriter
	run          *trace.Run
	timetable    *replay.Timetable
	ticksPerUnit float64
	// trackEnds has where each track's last slice ends.
	trackEnds []int64
	// A flow belongs to the slice at its time. So these have, by task, a time within its first slice and within its last.
	inFirstSlice []int64
	inLastSlice  []int64
}

func newPerfetto(w io.Writer, run *trace.Run) *perfetto {
	timetable := replay.ModelOf(run, run.Graph.Types(taskgraph.ByFunction)).Timetable(nil)
	ticksPerUnit := nanosecondsPerSecond
	for timetable.Makespan*ticksPerUnit > maxExactTicks {
		ticksPerUnit /= 1000
	}
	return &perfetto{
		events:       newEventWriter(w),
		run:          run,
		timetable:    timetable,
		ticksPerUnit: ticksPerUnit,
		trackEnds:    make([]int64, firstLaneTrack+len(timetable.Lanes)),
		inFirstSlice: make([]int64, run.Graph.Len()+1),
		inLastSlice:  make([]int64, run.Graph.Len()+1),
	}
}

func (p *perfetto) ticks(time float64) int64 { return int64(math.Round(time * p.ticksPerUnit)) }

func (p *perfetto) nameTracks() {
	p.events.addName("process", pathTrack, "Critical path")
	p.events.addName("thread", pathTrack, "Critical path")
	p.events.addName("process", firstLaneTrack, "Processors")
	for lane, name := range p.timetable.Lanes {
		p.events.addName("thread", firstLaneTrack+lane, name)
	}
}

// addTask writes a slice for each of the task's pieces. One without any still gets a slice, for its flows to hang on.
func (p *perfetto) addTask(task taskgraph.Task) {
	track := trackOf(p.timetable.Lane[task])
	start := p.timetable.Start[task]
	id := p.run.Graph.ID(task)
	if p.run.Pinned && p.ticks(start) > p.trackEnds[track] {
		p.fillGap("(waiting)", track, start)
	}

	pieces := 0
	for piece := range p.timetable.Pieces(task) {
		p.inLastSlice[task] = p.addPiece(piece, id)
		if pieces == 0 {
			p.inFirstSlice[task] = p.inLastSlice[task]
		}
		pieces++
	}
	if pieces == 0 {
		p.inLastSlice[task] = p.addSlice(traceEvent{Name: "(no time)", Track: track, Args: &eventArgs{Task: id}}, start, start)
		p.inFirstSlice[task] = p.inLastSlice[task]
	}
}

// addPiece writes a slice on each lane that the task holds, and on the path's track if it is critical.
// It returns the middle of the first.
func (p *perfetto) addPiece(piece replay.Piece, id string) int64 {
	function := p.timetable.Types.Function(piece.Type)
	lane := p.timetable.Lane[piece.Task]
	finish := piece.Start + piece.Duration

	event := traceEvent{Name: function.Name, Category: function.Kind.String(), Track: trackOf(lane), Args: &eventArgs{Task: id}}
	middle := p.addSlice(event, piece.Start, finish)
	for _, further := range p.timetable.FurtherLanes[piece.Task] {
		event.Track = trackOf(further)
		p.addSlice(event, piece.Start, finish)
	}

	if p.timetable.IsCritical[piece.Task] {
		if p.ticks(piece.Start) > p.trackEnds[pathTrack]+1 { // a gap of one tick is rounding
			p.fillGap("(delay or queueing)", pathTrack, piece.Start)
		}
		event.Track = pathTrack
		event.Args.Processor = p.timetable.Lanes[lane]
		p.addSlice(event, piece.Start, finish)
	}
	return middle
}

// fillGap writes a slice from the end of the track's last one.
func (p *perfetto) fillGap(name string, track int, until float64) {
	p.addSlice(traceEvent{Name: name, Category: "waiting", Track: track}, 0, until)
}

// addSlice starts no earlier than the track's last slice ends. It returns the middle of the slice.
func (p *perfetto) addSlice(event traceEvent, start, finish float64) int64 {
	from := max(p.ticks(start), p.trackEnds[event.Track])
	until := max(p.ticks(finish), from)
	p.trackEnds[event.Track] = until

	event.Phase = slicePhase
	event.Time = microseconds(from)
	event.Duration = new(microseconds(until - from))
	p.events.add(event)
	return (from + until) / 2
}
