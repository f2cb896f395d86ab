package export

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"

	"github.com/pathtune/pathtune/internal/base/printable"
)

// The phases of the Trace Event Format that are used here.
const (
	metadataPhase  = "M"
	slicePhase     = "X"
	flowStartPhase = "s"
	flowEndPhase   = "f"
)

// A viewer draws a track for each thread, grouped by process. The critical path is a process of its own, so that it stays
// on top. Threads are numbered across both, and none but the path's has the number of a process.
const (
	pathProcess    = 1
	laneProcess    = 2
	pathTrack      = pathProcess
	firstLaneTrack = 3
)

func trackOf(lane int32) int { return firstLaneTrack + int(lane) }

// traceEvent is one of the Trace Event Format, whose times are microseconds.
type traceEvent struct {
	Phase    string     `json:"ph"`
	Name     string     `json:"name"`
	Category string     `json:"cat,omitempty"`
	Process  int        `json:"pid"`
	Track    int        `json:"tid"`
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

func microseconds(nanoseconds int64) float64 { return float64(nanoseconds) / 1000 }

// eventWriter writes an event a line, so that no run is too large to export. It keeps its first fault for the end.
type eventWriter struct {
	out   *bufio.Writer
	count int
	err   error
}

func newEventWriter(w io.Writer) *eventWriter {
	events := &eventWriter{out: bufio.NewWriter(w)}
	events.out.WriteString(`{"displayTimeUnit":"ms","traceEvents":[`)
	return events
}

// add sets the event's process from its track.
func (e *eventWriter) add(event traceEvent) {
	event.Process = laneProcess
	if event.Track == pathTrack {
		event.Process = pathProcess
	}
	encoded, err := json.Marshal(event)
	e.err = cmp.Or(e.err, err)

	if e.count > 0 {
		e.out.WriteString(",")
	}
	e.out.WriteString("\n")
	e.out.Write(printable.JSON(encoded))
	e.count++
}

// addName names a track's "process" or its "thread", and has viewers order that by its number and not by its name.
func (e *eventWriter) addName(of string, track int, name string) {
	e.add(traceEvent{Phase: metadataPhase, Name: of + "_name", Track: track, Args: &eventArgs{Name: name}})
	e.add(traceEvent{Phase: metadataPhase, Name: of + "_sort_index", Track: track, Args: &eventArgs{SortIndex: &track}})
}

func (e *eventWriter) finish() error {
	e.out.WriteString("\n]}\n")
	return cmp.Or(e.err, e.out.Flush())
}
