package timeline

import (
	"sort"

	"golang.org/x/sys/cpu"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/paged"
)

// NoCall stands for a call that was never made, such as the completion of a request that was freed.
const NoCall = ^uint32(0)

// Thread is what one thread did.
type Thread struct {
	Location otf2.Location
	Index    int32 // into Run.Threads
	Rank     int32
	// Name is empty unless the input has its own for a rank or a stream.
	Name string

	// Further has a rank's other threads, as far as they are modelled.
	Further []*Thread
	// Streams has a rank's queues of work on GPUs, once package streams has made threads of them.
	Streams []*Thread
	// FirstCall is the rank's number for this thread's call 0.
	FirstCall uint32

	Start int64
	// Entries and Exits are by call. They are two lists, so that the first can be freed before the graph is built.
	Entries, Exits paged.List[int64]
	Work           WorkLog
	Sites          []Site
	PollRuns       []PollRun
	// Timeouts has the calls whose time is part of a later call's wait, and so is none of their own.
	Timeouts []uint32

	Communication
	Meetings    Meetings
	WindowCalls []WindowCall
	Service     Service
	GPU         GPU
	// Dependencies are those that were known before matching.
	Dependencies paged.List[Dependency]
	Gap          Gap
	Ending       Ending
	Counts       Counts
	// HasKnownConditions is set once a pattern has explained what the thread uses condition variables for.
	HasKnownConditions bool

	_ cpu.CacheLinePad // threads are decoded side by side
}

// Steps returns the number of steps.
func (t *Thread) Steps() uint32 { return t.Entries.Len() }

// Entry returns when one of the thread's own calls began.
func (t *Thread) Entry(call uint32) int64 { return *t.Entries.At(call) }

// Exit returns when one of the thread's own calls returned.
func (t *Thread) Exit(call uint32) int64 { return *t.Exits.At(call) }

// End returns when the last task ended.
func (t *Thread) End() int64 { return *t.Entries.Last() }

// Point returns one of the thread's calls.
func (t *Thread) Point(call uint32) Point { return Point{t.Index, call} }

// WithFurther returns all threads of a rank.
func (t *Thread) WithFurther() []*Thread { return append([]*Thread{t}, t.Further...) }

// WithStreams returns all threads and streams of a rank.
func (t *Thread) WithStreams() []*Thread { return append(t.WithFurther(), t.Streams...) }

// AddStep moves some work into a new step, and returns its number.
func (t *Thread) AddStep(work *SelfTimeByPath, call SiteID, entry, exit int64) uint32 {
	t.Work.Add(work.Times, call)
	work.Clear()
	*t.Entries.Push() = entry
	*t.Exits.Push() = exit
	return t.Steps() - 1
}

// HasRecord reports whether anything is known of the thread, so that its start and end mean something.
func (t *Thread) HasRecord() bool { return t.Counts.Events > 0 && !t.Ending.IsBlank }

func (t *Thread) locateFurther(call uint32) Point {
	next := sort.Search(len(t.Further), func(i int) bool { return t.Further[i].FirstCall > call })
	owner := t.Further[next-1]
	return owner.Point(call - owner.FirstCall)
}

// Dependency makes a call wait until another is entered, and then for the delay.
type Dependency struct {
	Call  uint32
	Cause Point
	Kind  graph.EdgeKind
	Delay int64
}

// SiteID is an index into a thread's own Sites.
type SiteID uint32

// NoSite is the caller of the outermost functions.
const NoSite = ^SiteID(0)

// Key returns the key for a call of the site that begins in the task.
func (s SiteID) Key() graph.Key { return graph.KeyOf(int(s)) }

// Site is a call path: a function, as called from an earlier site.
type Site struct {
	Function *catalog.Function
	Caller   SiteID
	Visits   int64
	At       taskgraph.Position
	Messages *graph.Messages // nil until it communicates
}

// PollRun is a run of polls that ended in a success, and so was taken for one wait.
type PollRun struct {
	Call uint32
	// Code is the polling loop's own time. It counts as work after all, if the call turns out to have waited for nobody.
	Code []SelfTime
	// LongGaps are the pauses between two polls that may have been computation.
	LongGaps Pauses
}

// Pauses counts some pauses, and their time together.
type Pauses struct {
	Count int
	Ticks int64
}

// Add adds further pauses.
func (p *Pauses) Add(more Pauses) {
	p.Count += more.Count
	p.Ticks += more.Ticks
}

// Gap spans the calls between which a rank was not measured, from the first time that this happened to the last.
type Gap struct {
	Exists      bool
	First, Last uint32 // the first call after each; Last is NoCall if the record never resumes
}

// Ending says how a thread's record ends.
type Ending struct {
	Fault      error // that ended its file
	SoundUntil int64
	// CoversRun is set if the record reaches the end of the timed part, so that a fault costs nothing.
	CoversRun bool
	// IsBlank is set if the fault came before the rank met any other. Nothing of it is kept.
	IsBlank bool
	// LacksFinalize is set if a sound file has MPI_Init and no MPI_Finalize, as when the job was killed.
	LacksFinalize bool
}

// Counts has what decoding finds for the warnings.
type Counts struct {
	Events          int64
	LostMessages    int   // whose envelope or posting is unknown
	LostCollectives int   // whose communicator or start is unknown
	OneSided        int   // records
	PollingTicks    int64 // in which it may be waiting for a variable in a window to change
	// KeptCounterTicks is the time of jobs that a shared counter deals, but which stay in their places.
	KeptCounterTicks int64
	GuidedLoops      int
	MergedPieces     int // chunks or tasks, which make up the Blocks
	Blocks           int
	OpenMPTasks      int // that are not dealt anew
	UnorderedTasks   int // that are, although their tracer records no dependences
	LostRaces        int // of a parent for its last child
	BadlyNested      int
	OpenRegions      int
	SwitchedOff      int
	Samples          int
	SampledTicks     int64 // whose functions only samples tell
	CodeOutside      int64 // before MPI_Init and after MPI_Finalize
	Abandoned        int64 // a thread's last code, if nobody waited for that
}

// Add adds the counts of another thread.
func (c *Counts) Add(other Counts) {
	c.Events += other.Events
	c.LostMessages += other.LostMessages
	c.LostCollectives += other.LostCollectives
	c.OneSided += other.OneSided
	c.PollingTicks += other.PollingTicks
	c.KeptCounterTicks += other.KeptCounterTicks
	c.OpenMPTasks += other.OpenMPTasks
	c.GuidedLoops += other.GuidedLoops
	c.MergedPieces += other.MergedPieces
	c.Blocks += other.Blocks
	c.UnorderedTasks += other.UnorderedTasks
	c.LostRaces += other.LostRaces
	c.BadlyNested += other.BadlyNested
	c.OpenRegions += other.OpenRegions
	c.SwitchedOff += other.SwitchedOff
	c.Samples += other.Samples
	c.SampledTicks += other.SampledTicks
	c.CodeOutside += other.CodeOutside
	c.Abandoned += other.Abandoned
}
