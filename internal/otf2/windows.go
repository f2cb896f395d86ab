package otf2

// The records of one-sided communication whose fields are read and written. Their Comm is a Window, and their Peer a rank of that.
const (
	WindowCreate          Kind = 35
	WindowDestroy         Kind = 36
	WindowCollectiveBegin Kind = 37
	WindowCollectiveEnd   Kind = 38 // with an Op
	WindowGroupSync       Kind = 39 // with a group as its Tag, and a level as its Serial
	WindowRequestLock     Kind = 40 // with IsShared
	WindowReleaseLock     Kind = 43
	WindowSync            Kind = 44
	WindowPut             Kind = 46 // This and the next two have Bytes and a Request.
	WindowGet             Kind = 47
	WindowAtomic          Kind = 48 // with an Atomic, and with Received
	// These complete the transfers of a Request.
	WindowDoneBlocking    Kind = 49
	WindowDoneNonBlocking Kind = 50
	WindowDoneRemote      Kind = 52
)

// AllTargets is the Peer of a lock or a flush that is for every rank of its window.
const AllTargets = Undefined

// The levels of synchronisation are bits. A test that fails has neither.
const (
	SyncsProcesses = 1
	SyncsMemory    = 2
)

// Atomic is the operation of a WindowAtomic.
type Atomic byte

// The operations, numbered as in the format.
const (
	Accumulate Atomic = iota
	Increment
	TestAndSet
	CompareAndSwap
	Swap
	FetchAndAdd
	FetchAndIncrement
	FetchAndAccumulate
)

// Window is memory that the members of a communicator have opened to each other. Tracers also define one for a GPU's copies.
type Window struct {
	ID   uint32
	Comm uint32
}

const (
	defWindow        = 24
	mappingOfGroups  = 4
	mappingOfWindows = 8
	sharedLock       = 1
	memorySync       = 0
)

func decodeWindow(f *fields) Window {
	window := Window{ID: f.uint32()}
	f.uint32() // name
	window.Comm = f.uint32()
	return window
}

func (d definitionWriter) window(window Window) {
	const hasCreateAndDestroyEvents = 1
	d.body.uint32(window.ID, d.text("MPI window"), window.Comm, hasCreateAndDestroyEvents)
	d.define(defWindow)
}

// decodeOneSided is the reverse of encodeOneSided.
func (l *LocalDefinitions) decodeOneSided(kind Kind, body *fields, event *Event) {
	switch kind {
	case WindowCollectiveBegin:
		return
	case WindowCollectiveEnd:
		event.Op = Op(body.byte())
		event.Serial = uint64(body.uint32())
	case WindowGroupSync:
		event.Serial = uint64(body.uint32())
	}
	event.Comm = l.Windows.global(body.uint32())

	switch kind {
	case WindowGroupSync:
		event.Tag = l.Groups.global(body.uint32())
	case WindowRequestLock:
		event.Peer = body.uint32()
		body.uint64() // which of the target's locks, of which MPI has one
		event.IsShared = body.byte() == sharedLock
	case WindowReleaseLock, WindowSync:
		event.Peer = body.uint32()
	case WindowPut, WindowGet:
		event.Peer = body.uint32()
		event.Bytes = body.uint64()
		event.Request = body.uint64()
	case WindowAtomic:
		event.Peer = body.uint32()
		event.Atomic = Atomic(body.byte())
		sent := body.uint64()
		event.Received = body.uint64()
		event.Bytes = sent + event.Received
		event.Request = body.uint64()
	case WindowDoneBlocking, WindowDoneNonBlocking, WindowDoneRemote:
		event.Request = body.uint64()
	}
}

func encodeOneSided(body *encoder, e Event) {
	switch e.Kind {
	case WindowCreate, WindowDestroy:
		body.uint32(e.Comm)
	case WindowCollectiveEnd:
		body.bytes(byte(e.Op))
		body.uint32(uint32(e.Serial), e.Comm, Undefined) // It has no root,
		body.uint64(0)                                   // and sends
		body.uint64(0)                                   // and receives nothing of its own.
	case WindowGroupSync:
		body.uint32(uint32(e.Serial), e.Comm, e.Tag)
	case WindowRequestLock, WindowReleaseLock:
		body.uint32(e.Comm, e.Peer)
		body.uint64(0)
		if e.Kind == WindowRequestLock {
			body.bytes(lockTypeOf(e))
		}
	case WindowSync:
		body.uint32(e.Comm, e.Peer)
		body.bytes(memorySync)
	case WindowPut, WindowGet:
		body.uint32(e.Comm, e.Peer)
		body.uint64(e.Bytes)
		body.uint64(e.Request)
	case WindowAtomic:
		body.uint32(e.Comm, e.Peer)
		body.bytes(byte(e.Atomic))
		body.uint64(e.Bytes - e.Received)
		body.uint64(e.Received)
		body.uint64(e.Request)
	case WindowDoneBlocking, WindowDoneNonBlocking, WindowDoneRemote:
		body.uint32(e.Comm)
		body.uint64(e.Request)
	}
}

func lockTypeOf(e Event) byte {
	if e.IsShared {
		return sharedLock
	}
	return 0
}

// The tags of the messages that stand for the blocks of a neighbourhood collective, for which the format has no record.
// A program's own tags are below 2^31.
const (
	NeighbourTag = 1 << 31
	// EmptyNeighbourTag is for a block without data, which a library need not send.
	EmptyNeighbourTag = NeighbourTag + 1
)
