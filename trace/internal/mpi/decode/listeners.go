package decode

// Many programs have a thread that waits for a signal or a socket, and that they stop and join at their end. The record
// has neither that wait nor what ended it. As work, it would take as long as the run did, however fast the rest became.

// shortestListening is the time in seconds from which a thread without a sample must have been blocked.
// It is many periods of any sampling timer.
const shortestListening = 0.1

// onlyListened reports whether a thread that is about to end has made no call, and has hardly run.
func (d *decoder) onlyListened() bool {
	counts := &d.thread.Counts
	isLong := counts.SampledTicks > d.pass.Catalog.Clock.Ticks(shortestListening)
	return isLong && d.first != nil && d.thread.Steps() == 1 && counts.Samples == 0 && d.tasks.codeInHand() <= counts.SampledTicks
}

// dropListening ends the thread as it begins. If its join really waited, that stays as a wait of unknown cause.
func (d *decoder) dropListening() {
	d.tasks.abandon()
	d.thread.Counts.Abandoned = 0
	d.thread.Counts.SampledTicks = 0
}
