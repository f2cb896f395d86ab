package graph

import (
	"fmt"
	"slices"
	"strings"
)

// Role says what a function's time stands for, where that matters beyond whether it is code, MPI or overhead.
type Role uint8

// The roles. Plain and the last five are of code, and all others belong to time that cannot be tuned.
const (
	Plain             Role = iota // the function's kind says all
	MPISetup                      // MPI_Init and MPI_Finalize, which no network shortens
	OneSided                      // one-sided MPI, whose waiting the graph does not explain
	MPIFile                       // MPI's file input and output, which no network shortens
	UnrecordedMPI                 // in the MPI library, but in no call that was recorded
	ThreadRuntime                 // starting and waking threads, and handing them work
	ThreadWait                    // a wait for other threads, less what the graph explains
	GPUCall                       // a call to a GPU's runtime, whose waiting the graph does not explain
	StartUp                       // before the program begins, and after it ends
	Tracer                        // the tracer's own work
	Unmeasured                    // a gap in the record
	Blocked                       // code waits in the kernel, as for a disk, and no sample tells which
	Queueing                      // a task waits although its inputs and its cores are there
	Staging                       // an engine prepares a task, or clears up after it
	QueueingOrStaging             // the record does not show where the one ends and the other begins
	Bookkeeping                   // an engine only looks into its cache, and runs no command
	FailedAttempts                // runs of a task that failed
	FileTransfer                  // a master sends a task its files
	ChangingLoad                  // lost to other programs whose load changes
	OutsidePhase                  // outside the phase that the run was confined to
	OneSidedAccess                // one-sided MPI on a passive target, whose waiting the graph does explain
	GPULaunch                     // a call that puts work on a GPU's stream
	GPUWait                       // a call that waits for a GPU, less what the graph explains
	GPURuntime                    // any other call to a GPU's runtime
	GPUGap                        // between two operations of a stream
	AbsentRanks                   // communication with ranks that the trace does not have
	Kernel                        // runs on a GPU
	GPUCopy                       // a GPU copies or fills memory
	Operator                      // of a framework such as PyTorch, on the host
	Annotation                    // a stretch that the user has labelled
	DataLoader                    // fetches the next batch
)

var roleNames = []string{
	Plain:             "plain",
	MPISetup:          "mpi_setup",
	OneSided:          "one_sided",
	MPIFile:           "mpi_file",
	UnrecordedMPI:     "unrecorded_mpi",
	ThreadRuntime:     "thread_runtime",
	ThreadWait:        "thread_wait",
	GPUCall:           "gpu_call",
	StartUp:           "start_up",
	Tracer:            "tracer",
	Unmeasured:        "unmeasured",
	Blocked:           "blocked",
	Queueing:          "queueing",
	Staging:           "staging",
	QueueingOrStaging: "queueing_or_staging",
	Bookkeeping:       "bookkeeping",
	FailedAttempts:    "failed_attempts",
	FileTransfer:      "file_transfer",
	ChangingLoad:      "changing_load",
	OutsidePhase:      "outside_phase",
	OneSidedAccess:    "one_sided_access",
	GPULaunch:         "gpu_launch",
	GPUWait:           "gpu_wait",
	GPURuntime:        "gpu_runtime",
	GPUGap:            "gpu_gap",
	AbsentRanks:       "absent_ranks",
	Kernel:            "kernel",
	GPUCopy:           "gpu_copy",
	Operator:          "operator",
	Annotation:        "annotation",
	DataLoader:        "data_loader",
}

// RunsOnGPU reports whether it is that of a kernel or a copy.
func (r Role) RunsOnGPU() bool { return r == Kernel || r == GPUCopy }

func (r Role) String() string { return roleNames[r] }

// MarshalText returns the role's name in a graph file.
func (r Role) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText is the inverse of MarshalText.
func (r *Role) UnmarshalText(text []byte) error { return SetByName(r, "role", roleNames, text) }

// Location says what a processor is.
type Location struct {
	Kind LocationKind
	// Parent is the index of the processor that a Thread or a Stream belongs to. For any other kind it means nothing.
	Parent int
}

// HasParent reports whether the processor belongs to another.
func (l Location) HasParent() bool { return l.Kind == Thread || l.Kind == Stream }

// LocationKind is the kind of a Location.
type LocationKind uint8

// The kinds of location.
const (
	Core   LocationKind = iota // a processor of which nothing more is known
	Rank                       // the first thread of a process
	Thread                     // a further thread, or a child process, of a rank
	Stream                     // a rank's queue of work on a GPU
	Worker                     // a processor that a Master sends files to
	Master                     // it sends the workers their files, and runs no task of its own
)

var locationNames = []string{Core: "core", Rank: "rank", Thread: "thread", Stream: "stream", Worker: "worker", Master: "master"}

func (k LocationKind) String() string { return locationNames[k] }

// MarshalText returns the kind's name in a graph file.
func (k LocationKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText is the inverse of MarshalText.
func (k *LocationKind) UnmarshalText(text []byte) error {
	return SetByName(k, "kind of location", locationNames, text)
}

// EdgeKind says why one task waits for another.
type EdgeKind uint8

// The kinds of edge.
const (
	PlainEdge       EdgeKind = iota // a dependency, or the order on a processor
	MessageEdge                     // a receive waits for its send
	HandshakeEdge                   // a send waits for its receive
	CollectiveEdge                  // a member of a collective waits for another
	ThreadEdge                      // a thread waits for another of its rank: at a barrier, for its turn, or for its start or end
	QueueEdge                       // a task takes what another had or gave, which a replay through queues decides anew
	LockEdge                        // a thread waits for the one that held a lock before it, and hands on no turn with that
	ForkEdge                        // a worker waits for the master to start their team
	JoinEdge                        // a master waits for a worker to leave their team
	JobEdge                         // a job that is dealt anew waits for what makes it ready, or some code for such jobs
	PostEdge                        // an origin of one-sided MPI waits for its target to open its window
	CompleteEdge                    // a target waits for an origin to end its accesses
	ProgressEdge                    // an origin waits for a target that answers only from inside MPI
	OrderedLockEdge                 // a LockEdge that holds in a replay through queues too
	LaunchEdge                      // a stream's operation waits for its launch, and the delay is the launch's latency
	StreamEdge                      // a thread or a stream waits for an operation of a stream
	FullQueueEdge                   // a launch waits for a place in its stream's queue
	PossibleEdge                    // a wait that never blocked, and of which the trace does not show what it was for
)

// IsOfLock reports whether it hands a lock over.
func (k EdgeKind) IsOfLock() bool { return k == LockEdge || k == OrderedLockEdge }

// IsAmongThreads reports whether it joins two threads of one rank.
func (k EdgeKind) IsAmongThreads() bool {
	return k == ThreadEdge || k.IsOfLock() || k == ForkEdge || k == JoinEdge
}

var edgeNames = []string{
	PlainEdge:       "dependency",
	MessageEdge:     "message",
	HandshakeEdge:   "handshake",
	CollectiveEdge:  "collective",
	ThreadEdge:      "thread",
	QueueEdge:       "queue",
	LockEdge:        "lock",
	ForkEdge:        "fork",
	JoinEdge:        "join",
	JobEdge:         "job",
	PostEdge:        "post",
	CompleteEdge:    "complete",
	ProgressEdge:    "progress",
	OrderedLockEdge: "ordered_lock",
	LaunchEdge:      "launch",
	StreamEdge:      "stream",
	FullQueueEdge:   "full_queue",
	PossibleEdge:    "possible",
}

func (k EdgeKind) String() string { return edgeNames[k] }

// MarshalText returns the kind's name in a graph file.
func (k EdgeKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText is the inverse of MarshalText.
func (k *EdgeKind) UnmarshalText(text []byte) error {
	return SetByName(k, "kind of edge", edgeNames, text)
}

// SetByName reads a value of a small type whose names are listed in its order.
func SetByName[T ~uint8](value *T, what string, names []string, text []byte) error {
	index := slices.Index(names, string(text))
	if index < 0 {
		return fmt.Errorf("%q is no %s; there are %s", text, what, strings.Join(names, ", "))
	}
	*value = T(index)
	return nil
}
