package otf2

// Event is one record of a location. Only the fields of its kind are set; the others may hold anything.
type Event struct {
	Kind      Kind
	Op        Op       // collectives
	Off       bool     // MeasurementOnOff
	Paradigm  Paradigm // forks, joins and locks
	Parameter Parameter
	Atomic    Atomic
	IsShared  bool // WindowRequestLock
	Lock      uint32
	Serial    uint64 // a thread's sequence count, a lock's order of acquisition, the threads that a fork asks for, or a parameter's value
	Region    uint32 // Enter, Leave
	Context   uint32 // the records of sampling and unwinding
	Unwound   uint32 // their unwind distance, which is only written
	Peer      uint32 // messages: a rank of Comm; collectives: the root
	Comm      uint32
	Tag       uint32
	Time      uint64 // in ticks
	Until     uint64 // BufferFlush: when it ended
	Bytes     uint64 // messages: the size; collectives: sent and received together
	Received  uint64 // collectives and atomics: that part of Bytes, which for the first is only written
	Request   uint64
}

// Kind is the record type of an event. Kinds without a name here are read with their time alone.
type Kind byte

// The kinds whose fields are read and written.
const (
	BufferFlush        Kind = 10
	MeasurementOnOff   Kind = 11
	Enter              Kind = 12
	Leave              Kind = 13
	Send               Kind = 14
	Isend              Kind = 15
	IsendComplete      Kind = 16
	IrecvRequest       Kind = 17
	Recv               Kind = 18
	Irecv              Kind = 19
	RequestTest        Kind = 20
	RequestCancelled   Kind = 21
	CollectiveBegin    Kind = 22
	CollectiveEnd      Kind = 23
	ParameterValue     Kind = 34
	ThreadFork         Kind = 53
	ThreadJoin         Kind = 54
	TeamBegin          Kind = 55
	TeamEnd            Kind = 56
	AcquireLock        Kind = 57
	ReleaseLock        Kind = 58
	TaskCreate         Kind = 59
	TaskSwitch         Kind = 60
	TaskComplete       Kind = 61
	ThreadCreate       Kind = 62
	ThreadBegin        Kind = 63
	ThreadWait         Kind = 64
	ThreadEnd          Kind = 65
	ContextEnter       Kind = 66
	ContextLeave       Kind = 67
	ContextSample      Kind = 68
	CollectiveRequest  Kind = 85
	CollectiveComplete Kind = 86
)

// Old OpenMP records that, like Enter, hold one integer and no length.
const (
	ompFork         Kind = 24
	ompTaskCreate   Kind = 28
	ompTaskSwitch   Kind = 29
	ompTaskComplete Kind = 30
)

// IsOneSided reports whether the kind is one of the remote-memory-access records.
func (k Kind) IsOneSided() bool { return k >= 35 && k <= 52 }

// IsOfThreads reports whether the kind is about teams, locks, tasks or the life of a thread.
func (k Kind) IsOfThreads() bool { return k >= ThreadFork && k <= ThreadEnd }

// Metric is a kind whose fields are not read.
const Metric Kind = 31

const (
	measurementOn  = 1
	measurementOff = 2
)

// Op is a collective operation.
type Op byte

// The collective operations, numbered as in the format.
const (
	Barrier Op = iota
	Bcast
	Gather
	Gatherv
	Scatter
	Scatterv
	Allgather
	Allgatherv
	Alltoall
	Alltoallv
	Alltoallw
	Allreduce
	Reduce
	ReduceScatter
	Scan
	Exscan
	ReduceScatterBlock
	CreateHandle
	DestroyHandle
)

// Special values of Peer.
const (
	RootIsCaller    = Undefined - 1 // on an inter-communicator; as a message's peer, EZTrace's MPI_PROC_NULL
	RootInThisGroup = Undefined - 2 // on an inter-communicator: another member of the caller's group
)
