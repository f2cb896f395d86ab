// Package mpi turns the OTF2 trace of an MPI program into a task graph, by the rules in docs/model.md.
//
//  1. Each rank's events are decoded into a timeline of steps, a step being some work and the call that ends it.
//  2. Collectives and messages are matched, which links calls to the entries of calls on other ranks.
//  3. What the links leave unexplained of each call's time is its residual.
//  4. The steps are emitted in topological order. A task is the residual of one call and the work up to the next,
//     so it finishes exactly when that next call is entered.
package mpi

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// Options are explained at trace.Options.
type Options struct {
	WholeRun   bool
	EagerLimit uint64
	Progress   func(bytes int, total int64)
}

// run is a trace on its way to a graph.
type run struct {
	Options
	archive    *otf2.Archive
	catalog    *catalog
	contexts   map[uint32]*callingContext
	comms      map[uint32]*communicator
	ranks      []*timeline
	others     []otherLocation
	hubs       []hub
	hubInputs  []point
	faults     collectiveFaults
	cycles     int       // links dropped to break one
	spareLinks sync.Pool // of *paged[link]

	ticksPerSecond float64
	start, end     int64 // of the timed part
}

// Read reads the archive whose anchor is at path.
func Read(ctx context.Context, path string, options Options) (*ingest.Result, error) {
	archive, err := otf2.Open(path)
	if err != nil {
		return nil, err
	}
	r := &run{Options: options, archive: archive, catalog: newCatalog(archive.Regions)}
	result := &ingest.Result{Pinned: true, Unit: "s"}
	if r.ticksPerSecond = float64(archive.TicksPerSecond); r.ticksPerSecond == 0 {
		r.ticksPerSecond, result.Unit = 1, "ticks"
	}
	if err := r.findRanks(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.contexts = resolveContexts(archive.Contexts, r.catalog)
	r.comms = communicators(archive, len(r.ranks))
	if err := r.decode(ctx); err != nil {
		return nil, err
	}
	result.Traffic = r.traffic()
	r.linkCollectives()
	r.linkUnrecordedCollectives()
	if err := inParallel(ctx, len(r.ranks), r.settleRank); err != nil {
		return nil, err
	}
	farms := r.findFarms()
	if result.Graph, err = r.emit(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.diagnose(result, farms)
	return result, nil
}

func (r *run) seconds(ticks int64) float64 { return float64(ticks) / r.ticksPerSecond }
func (r *run) ticks(seconds float64) int64 { return int64(seconds * r.ticksPerSecond) }

// decode reads every location. Of several faults it returns the first location's, so that errors repeat.
func (r *run) decode(ctx context.Context) error {
	var progress func(int)
	if r.Progress != nil {
		total := r.archive.EventBytes()
		progress = func(bytes int) { r.Progress(bytes, total) }
	}
	faults := make([]error, len(r.ranks)+len(r.others))
	err := inParallel(ctx, len(faults), func(i int) {
		if i < len(r.ranks) {
			faults[i] = r.decodeRank(ctx, i, progress)
		} else {
			faults[i] = r.others[i-len(r.ranks)].scan(ctx, r.archive, progress)
		}
	})
	for _, fault := range append(faults, err) {
		if fault != nil {
			return fault
		}
	}
	first := true
	for _, rank := range r.ranks {
		if rank.events == 0 {
			continue
		}
		if first {
			r.start, r.end, first = rank.start, rank.end(), false
		}
		r.start, r.end = min(r.start, rank.start), max(r.end, rank.end())
	}
	return nil
}

func inParallel(ctx context.Context, count int, do func(i int)) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error {
			if ctx.Err() == nil {
				do(i)
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
