package cuts

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
)

// follower goes through a rank's events, and knows how things stand at each cut.
type follower struct {
	catalog *catalog.Catalog
	rank    int32
	// atCut is called within the collective, once its record has shown that it is one.
	atCut func(cut) error
	cuts  int

	regions, contexts []uint32
	// entry is the position of the latest call, and afterEntry that of the event after it.
	entry, afterEntry otf2.Position
	hasJustEntered    bool
	// isEntryOpen is set as long as that call has neither ended nor made another record than a collective's.
	isEntryOpen bool
	// entersContext says on which of the two stacks it is.
	entersContext   bool
	hasInit         bool
	openCollectives int
	openTeams       int

	// messages is nil if they are of no interest.
	messages *messageTally
}

func (s skimmer) newFollower(rank int32) *follower { return &follower{catalog: s.catalog, rank: rank} }

func (f *follower) take(reader *otf2.EventReader) error {
	event := reader.Event()
	if f.hasJustEntered {
		f.afterEntry = reader.Position()
		f.hasJustEntered = false
	}

	switch event.Kind {
	case otf2.Enter:
		f.regions = append(f.regions, event.Region)
		f.enter(reader, false)
	case otf2.ContextEnter:
		f.contexts = append(f.contexts, event.Context)
		f.enter(reader, true)
	case otf2.Leave:
		f.regions = f.leave(f.regions, event.Region)
	case otf2.ContextLeave:
		f.contexts = f.leave(f.contexts, event.Context)
	case otf2.Send, otf2.Isend, otf2.IsendComplete, otf2.IrecvRequest, otf2.Recv, otf2.Irecv, otf2.RequestCancelled:
		f.isEntryOpen = false
		if f.messages != nil {
			f.messages.take(event)
		}
	default:
		return f.takeRare(event)
	}
	return nil
}

func (f *follower) enter(reader *otf2.EventReader, isContext bool) {
	f.entry = reader.Position()
	f.hasJustEntered = true
	f.isEntryOpen = true
	f.entersContext = isContext
	if !f.hasInit && f.cuts == 0 {
		f.hasInit = f.entered().Class == catalog.Init
	}
}

// leave closes a region, and with it any that were left open inside it.
func (f *follower) leave(stack []uint32, left uint32) []uint32 {
	const deepestSearch = 64 // which keeps stray exits from taking quadratic time
	f.isEntryOpen = false
	for depth := len(stack) - 1; depth >= max(0, len(stack)-deepestSearch); depth-- {
		if stack[depth] == left {
			return stack[:depth]
		}
	}
	return stack
}

// entered returns the function of the latest call, which must be open. That of an undefined one has no class.
func (f *follower) entered() *catalog.Function {
	var function *catalog.Function
	if !f.entersContext {
		function = f.catalog.Functions[f.regions[len(f.regions)-1]]
	} else if where := f.catalog.Contexts[f.contexts[len(f.contexts)-1]]; where != nil {
		function = where.Function
	}
	return cmp.Or(function, catalog.UnnamedMPICall)
}

func (f *follower) takeRare(event *otf2.Event) error {
	switch {
	case event.Kind == otf2.CollectiveEnd && f.joinsAll(event):
		f.cuts++
		if f.isEntryOpen && f.openTeams == 0 && f.entered().Class == catalog.Collective {
			return f.atCut(cut{Number: f.cuts - 1, Op: event.Op, Comm: event.Comm})
		}
	case event.Kind == otf2.CollectiveRequest:
		f.openCollectives++
	case event.Kind == otf2.CollectiveComplete:
		f.openCollectives = max(0, f.openCollectives-1)
	case event.Kind == otf2.TeamBegin:
		f.openTeams++
	case event.Kind == otf2.TeamEnd:
		f.openTeams = max(0, f.openTeams-1)
	case event.Kind == otf2.MeasurementOnOff:
		return cannotCut("its measurement was switched off at times")
	case event.Kind.IsOneSided():
		return cannotCut("the epochs of one-sided MPI go on during collectives")
	}
	return nil
}

// joinsAll reports whether no rank can leave a collective before all have entered it.
func (f *follower) joinsAll(event *otf2.Event) bool {
	comm := f.catalog.Communicators[event.Comm]
	if comm == nil || comm.IsInter() || comm.IsSelf() || len(comm.Groups[0].Members) != len(f.catalog.Ranks) {
		return false
	}
	switch event.Op {
	case otf2.Allreduce, otf2.Allgather, otf2.Alltoall, otf2.ReduceScatterBlock:
		return event.Bytes > 0
	}
	return event.Op == otf2.Barrier
}

// skimRank returns the rank's part of each stretch.
func (s skimmer) skimRank(ctx context.Context, rank int32, chosen []cut) ([]Part, error) {
	location := s.catalog.Ranks[rank]
	parts := []Part{{Location: location.ID, Rank: rank}}
	f := s.newFollower(rank)
	f.messages = newMessageTally()
	endPart := func(end otf2.Position) {
		parts[len(parts)-1].To = end
		parts[len(parts)-1].Balances = f.messages.takeBalances(s.catalog, rank)
	}

	f.atCut = func(here cut) error {
		if len(parts) > len(chosen) || here != chosen[len(parts)-1] {
			return nil
		}
		if f.openCollectives > 0 {
			return cannotCut(fmt.Sprintf("rank %d has a non-blocking collective under way where it was to be cut", rank))
		}
		endPart(f.afterEntry)
		parts = append(parts, f.partFromEntry(location))
		return nil
	}
	if err := s.each(ctx, location, f.take); err != nil {
		return nil, err
	}
	if len(parts) <= len(chosen) {
		return nil, cannotCut(fmt.Sprintf("rank %d lacks one of the others' collectives, or makes it within other calls or threads", rank))
	}
	endPart(otf2.EndOfFile)
	return parts, nil
}

func (f *follower) partFromEntry(location otf2.Location) Part {
	part := Part{Location: location.ID, Rank: f.rank, From: f.entry, HasInit: f.hasInit}
	part.Regions = slices.Clone(f.regions)
	part.Contexts = slices.Clone(f.contexts)
	if f.entersContext {
		part.Contexts = part.Contexts[:len(part.Contexts)-1]
	} else {
		part.Regions = part.Regions[:len(part.Regions)-1]
	}

	byOrder := func(a, b openRequest) int { return cmp.Compare(a.order, b.order) }
	for _, open := range slices.SortedFunc(maps.Values(f.messages.open), byOrder) {
		if open.Kind == otf2.Isend {
			part.OpenSends = append(part.OpenSends, open.event())
		} else {
			part.Receives = append(part.Receives, open.request)
		}
	}
	return part
}
