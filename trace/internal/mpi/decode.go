package mpi

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/parallel"
	"github.com/pathtune/pathtune/internal/otf2"
)

// decode reads every location up to its first fault, or up to the run's cut.
func (r *run) decode(ctx context.Context) error {
	others, err := r.findRanks()
	if err != nil {
		return err
	}
	var progress func(int)
	if r.Progress != nil {
		total := r.archive.EventBytes()
		progress = func(bytes int) { r.Progress(bytes, total) }
	}
	r.processes, r.comms = len(r.ranks), communicators(r.archive, len(r.ranks))
	decoders, rankOf := make([][]*decoder, r.processes), map[uint32]int{}
	for i, rank := range slices.Backward(r.ranks) {
		decoders[i], rankOf[rank.location.Process] = []*decoder{{timeline: rank, run: r}}, i
	}
	var threads []*decoder
	for _, location := range others {
		if i, isKnown := rankOf[location.Process]; isKnown && location.Type == otf2.LocationThread {
			threads = append(threads, &decoder{timeline: &timeline{location: location, rank: int32(i)}, run: r, main: r.ranks[i]})
			r.ranks[i].hasThreads, threads[len(threads)-1].hasThreads = true, true
		} else {
			r.others = append(r.others, otherLocation{Location: location})
		}
	}
	// A thread is timed while its rank is, so the ranks go first.
	if err := inParallel(ctx, r.processes, func(i int) {
		if decoders[i][0].decode(ctx, progress); !r.ranks[i].hasThreads {
			decoders[i] = nil
		}
	}); err != nil {
		return err
	}
	if err := inParallel(ctx, len(threads)+len(r.others), func(i int) {
		if i < len(threads) {
			threads[i].decode(ctx, progress)
		} else {
			r.others[i-len(threads)].scan(ctx, r.archive, progress)
		}
	}); err != nil {
		return err
	}
	for _, d := range threads {
		if d.fault != nil && !d.isPastEnd { // any of its rank's messages may be missing
			d.main.gap = gap{isThere: true, last: noCall}
		}
		if d.meetsNoThread() && !d.hasCommunicated {
			r.others = append(r.others, otherLocation{Location: d.location, events: d.events, runsCode: d.abandoned > 0 || d.work.entries > 0, fault: d.fault})
			continue
		}
		d.index, r.ranks = int32(len(r.ranks)), append(r.ranks, d.timeline)
		decoders[d.rank], d.main.threads = append(decoders[d.rank], d), append(d.main.threads, d.timeline)
	}
	r.findLength()
	return inParallel(ctx, r.processes, func(i int) {
		if decoders[i] != nil {
			r.mergeThreads(decoders[i])
			r.ranks[i].lostPosting = noCall
		}
		r.ranks[i].dropCancelled()
	})
}

func (r *run) findLength() {
	r.start, r.end = math.MaxInt64, math.MinInt64
	for _, rank := range r.ranks[:r.processes] {
		if rank.events > 0 && !rank.isBlank {
			r.start, r.end = min(r.start, rank.start), max(r.end, rank.end())
		}
	}
	if r.start > r.end {
		r.start, r.end = 0, 0
	}
}

func inParallel(ctx context.Context, count int, do func(i int)) error {
	return parallel.ForEach(ctx, count, nil, func(ctx context.Context, i int) error {
		do(i)
		return ctx.Err()
	})
}

// findRanks chooses the location that stands for each rank: the one that MPI lists, or else each process's first thread.
// It returns the rest.
func (r *run) findRanks() (others []otf2.Location, _ error) {
	unused := map[uint64]otf2.Location{}
	for _, location := range r.archive.Locations {
		unused[location.ID] = location
	}
	for rank, id := range rankLocations(r.archive) {
		location, ok := unused[id]
		if !ok {
			return nil, fmt.Errorf("%s: rank %d is said to run at location %d, which is undefined or runs another rank", r.path, rank, id)
		}
		delete(unused, id)
		r.ranks = append(r.ranks, &timeline{location: location, index: int32(rank), rank: int32(rank)})
	}
	if len(r.ranks) == 0 {
		return nil, errors.New(r.path + ": the archive has no process or thread")
	}
	for _, location := range r.archive.Locations {
		if _, ok := unused[location.ID]; ok {
			others = append(others, location)
			delete(unused, location.ID)
		}
	}
	return others, nil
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

// otherLocation is a GPU stream, a metric source, or a thread that meets no other. It is counted, not modelled.
type otherLocation struct {
	otf2.Location
	events   int64
	runsCode bool
	busy     int64 // within regions
	messages int
	fault    error
}

// eventsBetweenChecks is how often reading looks for a cancellation.
const eventsBetweenChecks = 1 << 16

func (o *otherLocation) scan(ctx context.Context, archive *otf2.Archive, progress func(int)) {
	events, err := archive.Events(o.Location, progress)
	if o.fault = err; err != nil {
		return
	}
	depth, since := 0, uint64(0)
	for events.Next() {
		if o.events++; o.events%eventsBetweenChecks == 0 && ctx.Err() != nil {
			break
		}
		switch e := events.Event(); e.Kind {
		case otf2.Enter:
			if depth++; depth == 1 {
				since, o.runsCode = e.Time, true
			}
		case otf2.Leave:
			if depth == 1 && e.Time > since {
				o.busy += int64(e.Time - since)
			}
			depth = max(depth-1, 0)
		case otf2.Send, otf2.Isend, otf2.Recv, otf2.Irecv:
			o.messages++
		}
	}
	o.fault = events.Close()
}
