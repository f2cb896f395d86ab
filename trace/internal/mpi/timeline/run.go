package timeline

import (
	"math"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
)

// Run is a decoded trace.
type Run struct {
	Catalog *catalog.Catalog
	// Threads has the first thread of each rank, and then all further threads and streams that are modelled.
	Threads []*Thread
	Ignored []IgnoredLocation
	// Gatherings are collectives whose members were known before matching.
	Gatherings [][]Point
	// Start and End enclose the timed part.
	Start, End int64
	Loss       Loss
	// Corrections has what was added to each rank's times, or is nil.
	Corrections []Correction
	// ShareOfWhole is 0, unless this is only a stretch of the trace.
	ShareOfWhole float64
}

// WholeLength is the Length of the trace, of which this may be a stretch.
func (r *Run) WholeLength() int64 {
	if r.ShareOfWhole == 0 {
		return r.Length()
	}
	return int64(float64(r.Length()) / r.ShareOfWhole)
}

// Ranks returns the first thread of each rank.
func (r *Run) Ranks() []*Thread { return r.Threads[:len(r.Catalog.Ranks)] }

// Length returns that of the timed part.
func (r *Run) Length() int64 { return r.End - r.Start }

// Point is a call of a thread. As something to wait for, it is the moment at which that call is entered.
type Point struct {
	Thread int32 // an index into Run.Threads, which for a first thread is its rank
	Call   uint32
}

// Locate returns the thread that made a call of a rank, with its own number for that call.
func (r *Run) Locate(p Point) Point {
	if p.Call < r.Threads[p.Thread].Entries.Len() {
		return p
	}
	return r.Threads[p.Thread].locateFurther(p.Call)
}

// Entry returns when a call began. Like Exit, it spares the usual case a call of Locate, which is too long to be inlined.
func (r *Run) Entry(p Point) int64 {
	if thread := r.Threads[p.Thread]; p.Call < thread.Steps() {
		return thread.Entry(p.Call)
	}
	p = r.Locate(p)
	return r.Threads[p.Thread].Entry(p.Call)
}

// Exit returns when a call returned.
func (r *Run) Exit(p Point) int64 {
	if thread := r.Threads[p.Thread]; p.Call < thread.Steps() {
		return thread.Exit(p.Call)
	}
	p = r.Locate(p)
	return r.Threads[p.Thread].Exit(p.Call)
}

// IgnoredLocation is a GPU stream without launches, a source of metrics, or a thread that meets no other. It is counted, and not modelled.
type IgnoredLocation struct {
	otf2.Location
	Events   int64
	RunsCode bool
	Busy     int64 // the time within regions
	Messages int
	Fault    error
}

// NoCut is the Cut of a run that is read to its end.
const NoCut = math.MaxInt64

// Loss is what faults in the event files cost.
type Loss struct {
	Fault error // the first, or nil
	Files int
	// Cut is where all ranks end, since beyond it some would wait for one whose record is gone.
	Cut int64
	// WholeLength is that of the run without the cut, or 0 if no rank has all of it.
	WholeLength int64
	// Absent counts the ranks and threads with too little left to cut there. The others go on without them.
	Absent int
}

// IsCut reports whether the run ends early.
func (l Loss) IsCut() bool { return l.Cut != NoCut }

// Correction is what is added to a rank's times: the Shift at its Origin, and the Drift for each tick from there.
type Correction struct {
	Origin, Shift int64
	Drift         float64
}

// At returns what is added to a time.
func (c Correction) At(time int64) int64 { return c.Shift + int64(c.Drift*float64(time-c.Origin)) }

// Apply returns a time as corrected.
func (c Correction) Apply(time int64) int64 { return time + c.At(time) }
