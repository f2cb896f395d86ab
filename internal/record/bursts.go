package record

// burst is the latest quiet calls of a thread; see pmpi/bursts.c.
type burst struct {
	// The calls that were timed are laid end to end, up to timedUntil. All else that ran in the burst follows, up to until.
	timedUntil, until int64
	hasUntimed        bool
	// calls has the context of each site, which take turns at the samples that fall into untimed calls.
	calls []uint32
	turn  int
}

func (t *thread) noteQuietCalls() {
	length, until, untimed := int64(t.values[0]), int64(t.values[1]), t.values[2]
	b := &t.burst
	if t.time >= b.until {
		b.hasUntimed = false
		b.calls = b.calls[:0]
	}
	began := max(t.time, b.timedUntil)
	b.timedUntil = began + length
	b.until = max(b.until, until)
	b.hasUntimed = b.hasUntimed || untimed > 0
	t.enterCall(began, t.values[3], t.values[4:])
	b.calls = append(b.calls, t.open[len(t.open)-1].context)
	t.endCall(b.timedUntil)
}

// isInCall reports whether a sample fell into one of the burst's calls. Only its place can tell.
func (b *burst) isInCall(time int64, p place) bool {
	// Taking a sample between two calls makes a gap that ends their burst, so it lies just behind that.
	const longestInterrupt = 30_000 // nanoseconds
	if time > b.until {
		return p.isSystem && time <= b.until+longestInterrupt && b.until > b.timedUntil
	}
	return p.isRuntime || p.isSystem || b.until == b.timedUntil
}

func (b *burst) nextCall() uint32 {
	b.turn++
	return b.calls[b.turn%len(b.calls)]
}
