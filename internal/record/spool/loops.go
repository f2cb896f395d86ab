package spool

// Ask is the kind for OpenMP's loops, sections and single blocks.
const Ask Kind = 43

// Deal is the first value of Ask.
type Deal uint64

// These are enum deal of pmpi/spool.h.
const (
	DynamicChunk Deal = iota
	GuidedChunk
	Section
	Single
	// UnendedSingle is a single block after which the thread does not ask again. So it lasts until the next ask or barrier.
	UnendedSingle
	// TakenBack marks the record of a chunk that has joined the block before it.
	TakenBack
)
