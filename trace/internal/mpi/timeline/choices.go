package timeline

// Choice is a receive that took whichever message came first.
type Choice struct {
	// Call is where the rank turned to the next message: a probe, a lead-in, or the call that completes the receive.
	Call uint32
	// HasLeadIn is set if Call is a step of no length, which the decoder has put before the call that completes the receive.
	// It stands for the waiting, so that the moment at which the message is taken up can be waited for.
	HasLeadIn bool
	// IsWildcard is set for MPI_ANY_SOURCE. Otherwise the rank chose among some requests or sources, and maybe not among all.
	IsWildcard bool
	// WaitsForTag is set if the call blocked until a message with one tag came, so that no other could have taken its place.
	WaitsForTag bool
}

// Service has the steps that the decoder adds where a thread takes messages as they come. Both lists are in rising order.
type Service struct {
	// VainPolls found nothing, and so the thread went on with work of its own.
	VainPolls []uint32
	// Ends are steps of no length, which part the work that usually follows a Choice from other work behind it.
	Ends []uint32
}
