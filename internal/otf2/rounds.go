package otf2

// Deal is what an OpenMP thread asks for. It is the value of the parameter Asked.
type Deal uint8

// The deals.
const (
	DynamicChunk Deal = iota
	GuidedChunk
	Section
	SingleBlock
)
