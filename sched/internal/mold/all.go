package mold

// The algorithms.
var (
	CPA           = allocator((*dag).cpa).run
	HCPA          = allocator((*dag).hcpa).run
	MCPA          = allocator((*dag).mcpa).run
	DeltaCritical = allocator((*dag).deltaCritical).run
	EMTS          = emts
	Climb         = climb
)
