package pytorch

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// exchange is one rank's part in a collective or a message.
type exchange struct {
	span
	rank *rank
	// backend and operation make up its function's name, as "NCCL" and "allreduce" do.
	backend, operation string
	// shapes has those of its tensors, as they are written, or is empty.
	shapes string
	// group is the name of its process group, and members has that group's ranks. Either is empty if it is not known.
	group   string
	members []int
	// sequence numbers the collectives of its group. peer and messageTag are those of a message. Each is -1 if it is not known.
	sequence, peer, messageTag int64

	// stream is set for a kernel. isLeftOver is set if that was launched before the recording.
	stream     *timeline.Stream
	isLeftOver bool
	launched   int64
	// thread and issue are set for gloo. The second is nil if the call came before the recording.
	thread *thread
	issue  *issue

	instance *instance
	function *catalog.Function
	// arrival and completion are gloo's pauses, which are the same on a worker.
	arrival, completion *pause
	kernel              *timeline.Operation
}

// instance has the parts of all ranks in one collective or message.
type instance struct {
	parts []*exchange
	// hasAllRanks is not set if others took part, whose traces or records are missing.
	hasAllRanks bool
}

func newInstance(parts []*exchange, hasAllRanks bool) *instance {
	met := &instance{parts: parts, hasAllRanks: hasAllRanks}
	for _, part := range parts {
		part.instance = met
	}
	return met
}

func (i *instance) lastArrival() int64 {
	return slices.MaxFunc(i.parts, func(a, b *exchange) int { return cmp.Compare(a.posted(), b.posted()) }).posted()
}

// posted returns when the others could go on with it. For a message of gloo that is before its own span starts.
func (e *exchange) posted() int64 {
	if e.issue != nil && e.isMessage() {
		return e.issue.start
	}
	return e.start
}

// These are operations in their one spelling.
const (
	sendOperation    = "send"
	receiveOperation = "recv"
	// batchOperation is several sends and receives in one kernel, which names no peer.
	batchOperation = "coalesced"
)

func (e *exchange) isMessage() bool {
	return e.operation == sendOperation || e.operation == receiveOperation || e.operation == batchOperation
}

// synchronises reports whether every member needs the data of all others, so that all end together.
func (e *exchange) synchronises() bool {
	return slices.Contains([]string{"allreduce", "allgather", "reducescatter", "barrier"}, e.operation)
}

var operationName = regexp.MustCompile(`allreduce|allgather|reducescatter|alltoall|broadcast|barrier|` +
	`gather|scatter|reduce|sendrecv|send|recv|coalesced`)

// operationIn gives the many spellings of the backends and versions one name, such as "allgather" for "nccl:_all_gather_base".
func operationIn(name string) string {
	plain := strings.ReplaceAll(strings.ToLower(name), "_", "")
	if found := operationName.FindString(plain); found != "" {
		return found
	}
	return "collective"
}

// findExchanges matches the parts of all ranks, and gives each its function.
func (j *job) findExchanges() {
	for _, r := range j.ranks {
		r.describeKernels()
		r.pairIssues()
		slices.SortStableFunc(r.exchanges, func(a, b *exchange) int { return cmp.Compare(a.order(), b.order()) })
	}
	j.nameGlooGroups()
	j.matchCollectives()
	j.matchNamedMessages()
}

// order returns when the program asked for it, as far as that is known. All members of a group ask in the same order.
func (e *exchange) order() int64 {
	if e.issue != nil {
		return e.issue.start
	}
	return e.launched
}

// nameExchanges comes once all are matched.
func (j *job) nameExchanges() {
	for _, r := range j.ranks {
		for _, part := range r.exchanges {
			part.function = j.functions.communication(part.backend+" "+part.operation, part.instance != nil && part.instance.hasAllRanks)
			if part.kernel != nil {
				part.kernel.Function = part.function
			}
		}
	}
}

// points returns the call that others wait for, and the one that waits for them.
func (e *exchange) points() (arrival, completion timeline.Point) {
	if e.kernel != nil {
		call := e.stream.Thread.Point(e.kernel.Step + 1)
		return call, call
	}
	return moment{pause: e.arrival}.point(), moment{pause: e.completion}.point()
}

// linkExchanges needs the steps of all threads and streams.
func (j *job) linkExchanges(run *timeline.Run) {
	for _, collective := range j.collectives {
		var members []timeline.Point
		for _, part := range collective.parts {
			arrival, _ := part.points()
			members = append(members, arrival)
		}
		run.Gatherings = append(run.Gatherings, members)
	}

	for _, message := range j.messages {
		for i, kind := range []graph.EdgeKind{graph.HandshakeEdge, graph.MessageEdge} {
			_, completion := message.parts[i].points()
			arrival, _ := message.parts[1-i].points()
			*run.Threads[completion.Thread].Dependencies.Push() = timeline.Dependency{Call: completion.Call, Cause: arrival, Kind: kind}
		}
	}
}
