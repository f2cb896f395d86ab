package convert

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// catchUp writes the collected samples up to a time. They are in a file of their own, so this must come before any event
// of that time.
func (t *thread) catchUp(time int64) { t.writeCollectedSamples(time, time) }

// writeCollectedSamples writes those that were taken before a time, and shows none of them later than latest.
func (t *thread) writeCollectedSamples(before, latest int64) {
	samples := t.stream.Samples
	for samples != nil && samples.Time < before {
		t.writeSample(spool.Record{Kind: spool.Sample, Time: samples.Time, Values: samples.Address[:]}, min(samples.Time, latest))
		samples.Advance()
	}
}

func (t *thread) writeSample(sample spool.Record, shown int64) {
	if !t.holdSample(sample) {
		t.writeSampleNow(sample, shown)
	}
}

// writeSampleNow passes over a sample within a call whose time is known.
func (t *thread) writeSampleNow(sample spool.Record, shown int64) {
	if t.life == nil || !t.rank.isSampled || !t.runsUnhookedCode() {
		return
	}
	hit := t.process.symbolizer.codeAt(sample.Values[0], sample.Time)
	if t.burst.holdsSample(sample.Time, hit) {
		if t.burst.hasUntimed {
			t.writeContext(shown, otf2.ContextSample, t.burst.nextSite())
		}
		return
	}

	if t.isLockingUnseen(hit) {
		return
	}
	if t.isAskingUnseen(hit) {
		asking := step{region: t.rank.defined.regionID(askingRegion)}
		t.writeContext(shown, otf2.ContextSample, t.rank.defined.contextID(t.callerAt(nil), asking))
		return
	}

	at := t.placeOf(sample.Values, sample.Time)
	at.isSample = true
	at = t.expand(at)
	t.countSample(hit)
	if at.end == spool.Cut && !hit.isRuntime() {
		t.process.cutSamples++
	}
	context := t.contextOf(at)
	if sample.Kind == spool.FaultSample && !hit.isRuntime() {
		context = t.rank.defined.contextID(context, step{region: t.rank.defined.regionID(pageFaultsRegion)})
	}
	t.writeContext(shown, otf2.ContextSample, context)
}

// countSample notes time in a runtime outside any recorded call, which shows that the recorder has missed something.
func (t *thread) countSample(hit code) {
	t.process.samples++
	isInTeam := len(t.memberships) > 0 && !t.process.tasks.hasMerged // Tiny tasks explain any time in the runtime.
	switch {
	case hit.runtime == mpiRuntime:
		t.process.samplesInMPI++
	case isInTeam && (hit.runtime == openMPRuntime || hit.runtime == yielding):
		t.process.samplesInOpenMP++
	}
}

// handleBlocked takes the time for which the thread was blocked since its previous record. When exactly is not known.
// So it goes at the end of that stretch, and all the stretch's samples go before it.
func (t *thread) handleBlocked(length int64) {
	end := t.record.Time
	t.writeCollectedSamples(end, end-length)
	if t.life == nil || !t.runsUnhookedCode() {
		return
	}

	depth := len(t.stack)
	caller := t.life.location.lastCaller
	if depth > 0 {
		caller = t.innermost().context
	}
	t.enterRegion(end-length, blockedRegion, caller)
	t.leaveTo(end, depth)
}
