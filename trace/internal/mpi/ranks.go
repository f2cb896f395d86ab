package mpi

import (
	"context"
	"errors"
	"fmt"

	"github.com/pathtune/pathtune/internal/otf2"
)

// findRanks chooses the location that stands for each rank: the one that MPI lists, or else each process's first thread.
func (r *run) findRanks() error {
	unused := map[uint64]otf2.Location{}
	for _, location := range r.archive.Locations {
		unused[location.ID] = location
	}
	for rank, id := range rankLocations(r.archive) {
		location, ok := unused[id]
		if !ok {
			return fmt.Errorf("rank %d is said to run at location %d, which is undefined or runs another rank", rank, id)
		}
		delete(unused, id)
		r.ranks = append(r.ranks, &timeline{location: location})
	}
	if len(r.ranks) == 0 {
		return errors.New("the archive has no process or thread")
	}
	for _, location := range r.archive.Locations {
		if _, ok := unused[location.ID]; ok {
			r.others = append(r.others, otherLocation{Location: location})
		}
	}
	return nil
}

func rankLocations(archive *otf2.Archive) []uint64 {
	for _, group := range archive.Groups {
		if group.Type == otf2.GroupCommLocations && group.Paradigm == otf2.ParadigmMPI && len(group.Members) > 0 {
			return group.Members
		}
	}
	var ids []uint64
	seen := map[uint32]bool{}
	for _, location := range archive.Locations {
		if location.Type == otf2.LocationThread && !seen[location.Process] {
			seen[location.Process] = true
			ids = append(ids, location.ID)
		}
	}
	return ids
}

// otherLocation is a further thread, a GPU stream or a metric source. It is counted, not modelled.
type otherLocation struct {
	otf2.Location
	events   int64
	runsCode bool
	messages int
}

// eventsBetweenChecks is how often reading looks for a cancellation.
const eventsBetweenChecks = 1 << 16

func (o *otherLocation) scan(ctx context.Context, archive *otf2.Archive, progress func(int)) error {
	events, err := archive.Events(o.Location, progress)
	if err != nil {
		return err
	}
	for events.Next() {
		if o.events++; o.events%eventsBetweenChecks == 0 && ctx.Err() != nil {
			break
		}
		switch events.Event.Kind {
		case otf2.Enter, otf2.ContextEnter, otf2.ContextSample:
			o.runsCode = true
		case otf2.Send, otf2.Isend, otf2.Recv, otf2.Irecv:
			o.messages++
		}
	}
	return events.Close()
}
