package convert

// burst is a thread's latest run of short calls that did not communicate, such as polls that found nothing.
// A record for each would slow the program down, so the recorder sums them up by call site, and after a while stops timing
// them; see pmpi/bursts.c.
type burst struct {
	// The calls that were timed are laid end to end, up to timedUntil. All else that ran in the burst follows, up to until.
	timedUntil int64
	until      int64
	hasUntimed bool
	// sites has the context of each call site. They take turns at the samples that fall into untimed calls.
	sites []uint32
	turn  int
}

// longestInterrupt is how far, in nanoseconds, a sample may lie behind the burst that it has ended. It is a judgement.
const longestInterrupt = 30_000

// handleQuietCalls writes the calls from one site of a burst as a single call.
func (t *thread) handleQuietCalls() {
	values := t.record.Values
	totalLength := int64(values[0])
	endOfLast := int64(values[1])
	untimedCalls := values[2]
	call := values[3]
	returnAddresses := values[4:]

	b := &t.burst
	isNewBurst := t.record.Time >= b.until
	if isNewBurst {
		b.hasUntimed = false
		b.sites = b.sites[:0]
	}
	began := max(t.record.Time, b.timedUntil)
	b.timedUntil = began + totalLength
	b.until = max(b.until, endOfLast)
	b.hasUntimed = b.hasUntimed || untimedCalls > 0

	t.enterCall(began, call, returnAddresses)
	b.sites = append(b.sites, t.innermost().context)
	t.leaveCall(b.timedUntil)
}

// holdsSample reports whether a sample fell into one of the burst's calls. Only the code that it hit can tell.
func (b *burst) holdsSample(time int64, hit code) bool {
	if time <= b.until {
		return hit.isRuntime() || hit.isSystem || b.until == b.timedUntil
	}
	// Taking a sample between two calls makes a gap that ends their burst, so the sample lies just behind that.
	return hit.isSystem && time <= b.until+longestInterrupt && b.until > b.timedUntil
}

func (b *burst) nextSite() uint32 {
	b.turn++
	return b.sites[b.turn%len(b.sites)]
}
