package match

import (
	"context"
	"runtime/debug"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
	"github.com/pathtune/pathtune/trace/internal/mpi/clocks"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/farm"
	"github.com/pathtune/pathtune/trace/internal/mpi/onesided"
	"github.com/pathtune/pathtune/trace/internal/mpi/paged"
	"github.com/pathtune/pathtune/trace/internal/mpi/server"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// Run is a matched trace.
type Run struct {
	// Decoded still has its threads' work, sites and counts. Their times, communication and meetings are gone.
	Decoded *timeline.Run
	// Waits has an entry for each of its threads.
	Waits []Waits
	Hubs  []Hub
	// HubInputs has the calls that the hubs wait for, and the earlier hubs.
	HubInputs []timeline.Point

	Traffic []ingest.Traffic
	Farms   farm.Found
	Servers server.Found
	// Plan has no links and hubs left, since those are among the waits.
	Plan       *dealing.Plan
	Violations clocks.Violations
	Counts     Counts
}

// Waits says what the calls of one thread wait for. Call i has the Causes from End[i-1] up to End[i].
type Waits struct {
	// End and Residuals are by call.
	End       []uint32
	Residuals paged.List[int64]

	// A cause is a hub, or a call by its own thread's number. The other lists are by cause.
	Causes []timeline.Point
	Kinds  []graph.EdgeKind
	Bytes  []float64 // nil unless the sizes of messages were kept
	Delays []int64   // nil unless it is a stream
}

// HubThread is the Thread of a point that stands for a hub. Its Call is an index into Run.Hubs.
const HubThread = -1

// Hub is the moment at which the last of several points is reached.
type Hub struct {
	// Its inputs are Run.HubInputs[First:End].
	First, End uint32
	Kind       graph.EdgeKind
	time       int64
}

// Counts has what matching finds for the warnings.
type Counts struct {
	Messages          int
	UnmatchedSends    int
	UnmatchedReceives int
	// IncompleteCollectives have a member missing, or members that disagree.
	IncompleteCollectives int
	// GuessedCollectives are calls without records whose partners had to be guessed.
	GuessedCollectives int
	// LongPollGaps were counted as waiting, and may have been computation.
	LongPollGaps timeline.Pauses
}

// Calls matches the calls of a decoded run, which it uses up.
func Calls(ctx context.Context, decoded *timeline.Run, farms farm.Mode) (*Run, error) {
	matched := &Run{Decoded: decoded, Traffic: countTraffic(decoded)}
	matched.Plan = findPatterns(decoded)
	requests := server.Gather(decoded)
	matched.Farms = farm.Find(decoded, farms, matched.Plan)
	matched.Servers = requests.Find(matched.Plan, matched.Farms.Roles)

	links := newLinker(decoded)
	linkPlan(links, matched.Plan)
	collectives := groupLinker{linker: links, kind: graph.CollectiveEdge}
	matched.Counts.IncompleteCollectives = linkCollectives(collectives)
	matched.Counts.GuessedCollectives = linkUnrecordedCollectives(collectives)
	linkEpochs(links)
	linkKnown(collectives)
	for _, rank := range decoded.Ranks() {
		rank.Collectives = nil // their memory can serve the links of the messages
		if rank.Further != nil {
			linkThreads(links, rank.WithFurther())
		}
	}
	if err := settleRanks(ctx, links); err != nil {
		return nil, err
	}

	matched.takeOver(links)
	onesided.MarkExplained(decoded, func(thread int32) *paged.List[int64] { return &matched.Waits[thread].Residuals })
	matched.freeRecords()
	return matched, nil
}

func (r *Run) takeOver(links *linker) {
	r.Hubs = links.hubs
	r.HubInputs = links.hubInputs
	r.Waits = make([]Waits, len(links.threads))
	for i := range links.threads {
		thread := &links.threads[i]
		r.Waits[i] = thread.waits
		r.Violations.Merge(thread.violations)
		r.Counts.Messages += thread.counts.Messages
		r.Counts.UnmatchedSends += thread.counts.UnmatchedSends
		r.Counts.UnmatchedReceives += thread.counts.UnmatchedReceives
		r.Counts.LongPollGaps.Add(thread.counts.LongPollGaps)
	}
}

// fewestRecordsToFree is from how many steps and messages their few megabytes are worth a collection of garbage.
const fewestRecordsToFree = 300_000

// freeRecords hands their memory back before the graph takes its own, which would not fit into the gaps that they leave.
func (r *Run) freeRecords() {
	records := r.Counts.Messages
	for _, thread := range r.Decoded.Threads {
		records += int(thread.Steps())
		thread.Entries = paged.List[int64]{}
		thread.Exits = paged.List[int64]{}
		thread.Communication = timeline.Communication{}
		thread.WindowCalls = nil
	}
	if records >= fewestRecordsToFree {
		debug.FreeOSMemory()
	}
}
