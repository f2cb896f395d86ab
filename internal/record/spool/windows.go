package spool

// The kinds of one-sided MPI and of neighbourhood collectives.
const (
	Window Kind = iota + 68
	WindowCollective
	EpochBegin
	EpochEnd
	WindowLock
	WindowUnlock
	WindowFlush
	WindowAccess
	Neighbours
)

// AccessKind is the third value of WindowAccess.
type AccessKind uint64

// These are enum access_kind of pmpi/spool.h.
const (
	AccessPut AccessKind = iota
	AccessGet
	AccessAccumulate
	AccessFetch
	AccessAdd
	AccessSwap
	AccessCompare
	AccessUpdate
)
