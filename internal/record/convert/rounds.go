package convert

import (
	"fmt"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// A round is one loop, sections or single construct of an OpenMP team. Each member asks for work in it until it gets none.
// OTF2 has no record for that, so an ask is a call of no length with parameters. Its name tells apart the kinds of code that
// follow it, whose samples the reader must not pool.

// progress is how far a member has come in its team's rounds.
type progress struct {
	begun int // rounds
	// latest is the number of that round, or 0 if a barrier has come since.
	latest uint64
	// held is what the member got at its latest ask. It has no chunks between two rounds.
	held share
}

// share is what one ask brings.
type share struct {
	deal           spool.Deal
	offset, chunks uint64
}

var archiveDeals = [...]otf2.Deal{
	spool.DynamicChunk:  otf2.DynamicChunk,
	spool.GuidedChunk:   otf2.GuidedChunk,
	spool.Section:       otf2.Section,
	spool.Single:        otf2.SingleBlock,
	spool.UnendedSingle: otf2.SingleBlock,
}

// mostSectionNames keeps a damaged spool from defining a region with each record.
const mostSectionNames = 256

func (s share) callName() string {
	switch {
	case s.chunks == 0:
		return "omp next (none left)"
	case s.chunks > 1:
		return "omp next chunks"
	case s.deal == spool.Section:
		return fmt.Sprintf("omp next section %d", min(s.offset, mostSectionNames))
	case s.deal == spool.Single || s.deal == spool.UnendedSingle:
		return "omp next single block"
	}
	return "omp next chunk"
}

// innermostMembership returns nil outside a team.
func (t *thread) innermostMembership() *membership {
	if len(t.memberships) == 0 {
		return nil
	}
	return &t.memberships[len(t.memberships)-1]
}

func (t *thread) handleAsk() {
	values := t.record.Values
	got := share{deal: spool.Deal(values[0]), offset: values[1], chunks: values[2]}
	member := t.innermostMembership()
	if member == nil || got.deal >= spool.TakenBack {
		return
	}
	t.leaveCall(t.record.Time)
	caller := t.callerAt(values[3:])
	if member.held.chunks > 0 && member.held.deal == spool.UnendedSingle {
		t.writeAsk(t.record.Time, member, share{deal: member.held.deal}, caller)
	}
	t.writeAsk(t.record.Time, member, got, caller)
}

// leaveRounds comes before a barrier or a team's end. It writes the last ask of a round that has none: a single block of GCC's,
// or a loop that was cancelled.
func (t *thread) leaveRounds(time int64, caller uint32) {
	member := t.innermostMembership()
	if member == nil {
		return
	}
	if member.held.chunks > 0 {
		t.writeAsk(time, member, share{deal: member.held.deal}, caller)
	}
	member.latest = 0
}

func (t *thread) writeAsk(time int64, member *membership, got share, caller uint32) {
	var follows uint64
	if member.held.chunks == 0 {
		follows = member.latest
		member.latest = t.rank.numberOfRound(member.team, member.begun)
		member.begun++
	}
	member.held = got

	set := func(parameter otf2.Parameter, value uint64) {
		if value != 0 {
			t.write(withPrevious, otf2.Event{Kind: otf2.ParameterValue, Parameter: parameter, Serial: value})
		}
	}
	region := otf2.Region{Name: got.callName(), Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmOpenMP}
	t.enterRegion(time, region, caller)
	set(otf2.Round, member.latest)
	set(otf2.FollowsRound, follows)
	set(otf2.Asked, uint64(archiveDeals[got.deal]))
	set(otf2.Chunks, got.chunks)
	set(otf2.Offset, got.offset)
	t.leaveCall(time)
}

// numberOfRound takes an index into the rounds of the team's region. All members must come to those in the same order.
func (r *rank) numberOfRound(of *team, index int) uint64 {
	for len(of.rounds) <= index {
		r.roundCount++
		of.rounds = append(of.rounds, r.roundCount)
	}
	return of.rounds[index]
}

// isAskingUnseen reports whether a sample has hit one of the asks within a block of chunks, which have no records.
func (t *thread) isAskingUnseen(hit code) bool {
	member := t.innermostMembership()
	return hit.runtime == openMPRuntime && member != nil && member.held.chunks > 1
}
