package cuts

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pathtune/pathtune/internal/base/parallel"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/peers"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
)

// Stretch is what one process reads.
type Stretch struct {
	IsFirst, IsLast bool
	// TraceBytes is the size of all event files.
	TraceBytes int64
	// Parts is by the id of a location.
	Parts map[uint64]*Part
	// Crossing counts the messages that are under way where it begins.
	Crossing int
}

// Part is that of one location's file.
type Part struct {
	Location uint64
	From, To otf2.Position

	// The rest is for a rank, and says how things stand at From.
	Rank    int32
	HasInit bool
	// Regions and Contexts are those that are open, the outermost first.
	Regions, Contexts []uint32
	// Receives are the requests that have been posted and not completed, in their order.
	Receives []uint64
	// OpenSends are the records of the non-blocking sends that have not completed, in their order.
	OpenSends []otf2.Event

	// Balances counts the messages of the part.
	Balances []Balance
	// Resent has a record for each of the rank's messages that is under way at From, and Unreceived counts those at To.
	Resent     []otf2.Event
	Unreceived []Balance
}

// Channel is all messages with one envelope.
type Channel struct {
	Sender, Receiver int32
	Comm, Tag        uint32
}

// Balance is how many more messages of a channel are sent than received.
type Balance struct {
	Channel
	Count int64
	// Peer is the receiver as the sender's records name it. A receiver leaves it 0.
	Peer uint32
}

// skimmer reads files without keeping their events.
type skimmer struct {
	archive *otf2.Archive
	catalog *catalog.Catalog
}

// Agree returns this process's stretch, or nil if it is alone. All of the group must call it, even one that has failed to open the archive.
func Agree(ctx context.Context, group peers.Group, archive *otf2.Archive, definitions *catalog.Catalog, failure error) (*Stretch, error) {
	if group.Size() == 1 {
		return nil, failure
	}
	s := skimmer{archive: archive, catalog: definitions}
	var sample sample
	if failure == nil {
		sample, failure = s.sampleFor(ctx, group)
	}
	chosen, err := peers.Agree(group, sample, failure, chooseCuts)
	if err != nil {
		return nil, err
	}

	partsByProcess, err := s.skimShare(ctx, group, chosen)
	received, err := peers.Deal(group, partsByProcess, err)
	if err != nil {
		return nil, err
	}
	stretch := &Stretch{IsFirst: group.Number() == 0, IsLast: group.Number() == group.Size()-1, Parts: map[uint64]*Part{}}
	stretch.TraceBytes = archive.EventBytes()
	for _, part := range slices.Concat(received...) {
		stretch.Parts[part.Location] = &part
	}
	return stretch, stretch.findCrossings(group, definitions)
}

// skimShare returns the parts of this process's ranks and of their threads, by the process that is to read them.
func (s skimmer) skimShare(ctx context.Context, group peers.Group, chosen []cut) ([][]Part, error) {
	var ranks []int
	for rank := group.Number(); rank < len(s.catalog.Ranks); rank += group.Size() {
		ranks = append(ranks, rank)
	}
	othersOf := s.otherLocationsByRank()

	byRank := make([][][]Part, len(ranks)) // and then by location and by stretch
	failures := make([]error, len(ranks))
	err := parallel.ForEach(ctx, len(ranks), nil, func(ctx context.Context, i int) error {
		own, err := s.skimRank(ctx, int32(ranks[i]), chosen)
		byRank[i] = [][]Part{own}
		for _, location := range othersOf[ranks[i]] {
			if err == nil {
				var parts []Part
				parts, err = s.skimThread(ctx, location, own)
				byRank[i] = append(byRank[i], parts)
			}
		}
		failures[i] = err // so that the message does not depend on which is quicker
		return nil
	})
	if err := cmp.Or(err, cmp.Or(failures...)); err != nil {
		return nil, err
	}

	byProcess := make([][]Part, group.Size())
	for _, parts := range slices.Concat(byRank...) {
		for process, part := range parts {
			byProcess[process] = append(byProcess[process], part)
		}
	}
	return byProcess, nil
}

// otherLocationsByRank gives those of no rank's process to rank 0.
func (s skimmer) otherLocationsByRank() [][]otf2.Location {
	rankOf := map[uint32]int{}
	for rank, location := range slices.Backward(s.catalog.Ranks) {
		rankOf[location.Process] = rank
	}
	others := make([][]otf2.Location, len(s.catalog.Ranks))
	for _, location := range s.catalog.OtherLocations {
		rank := rankOf[s.catalog.ProcessOf(location)]
		others[rank] = append(others[rank], location)
	}
	return others
}

// cannotCut words what a trace has that is not divided.
func cannotCut(what string) error {
	return errors.New("the trace cannot be shared among processes, since " + what + "; read it in one process")
}

func damaged(fault error) error { return cannotCut("an event file is damaged (" + fault.Error() + ")") }

// checkKind refuses what the definitions show already.
func (s skimmer) checkKind() error {
	isStream := func(location otf2.Location) bool { return location.Type == otf2.LocationStream }
	switch {
	case s.catalog.IsEZTrace:
		return cannotCut("EZTrace does not record which message a non-blocking receive gets")
	case slices.ContainsFunc(s.catalog.OtherLocations, isStream):
		return cannotCut("work on a GPU goes on during collectives")
	}
	return nil
}

// eventsBetweenChecks is how often a skim looks for a cancellation, which is every few milliseconds.
const eventsBetweenChecks = 1 << 16

// each calls visit for every event of a location, until that returns an error.
func (s skimmer) each(ctx context.Context, location otf2.Location, visit func(*otf2.EventReader) error) error {
	reader, err := s.archive.Events(location, nil)
	if err != nil {
		return damaged(err)
	}
	for events := 1; err == nil && reader.Next(); events++ {
		err = visit(reader)
		if events%eventsBetweenChecks == 0 {
			err = cmp.Or(err, ctx.Err())
		}
	}
	if fault := reader.Close(); fault != nil {
		return damaged(fault)
	}
	return err
}
