// Package mpi turns the OTF2 trace of an MPI program into a task graph, by the rules in docs/model.md.
//
//  1. Each thread's events are decoded into a timeline of steps, a step being some work and the call that ends it.
//  2. Collectives, messages, teams and locks are matched, which links calls to the entries of calls elsewhere.
//  3. What the links leave unexplained of each call's time is its residual.
//  4. The steps are emitted in topological order. A task is the residual of one call and the work up to the next,
//     so it finishes exactly when that next call is entered.
package mpi

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// Options are explained at trace.Options.
type Options struct {
	WholeRun   bool
	EagerLimit uint64
	Strict     bool
	Farm       FarmMode
	Progress   func(bytes int, total int64)
}

// source is an archive, which a fault in it may make worth reading more than once.
type source struct {
	Options
	path           string
	archive        *otf2.Archive
	catalog        *catalog
	contexts       map[uint32]*callingContext
	ticksPerSecond float64
	shortestWait   int64
	unit           string
	isEZTrace      bool
}

// run is a trace on its way to a graph.
type run struct {
	*source
	corrections []correction // by rank, or nil
	loss        loss

	comms      map[uint32]*communicator
	ranks      []*timeline // the first thread of each of the processes, and then all further threads
	processes  int
	others     []otherLocation
	start, end int64 // of the timed part

	traffic    []ingest.Traffic
	farms      farms
	hubs       []hub
	hubInputs  []point
	faults     collectiveFaults
	cycles     int // links dropped to break one
	spareRooms chan *linkRoom
}

// Read reads the archive whose anchor is at path.
func Read(ctx context.Context, path string, options Options) (*ingest.Result, error) {
	archive, err := otf2.Open(path)
	if err != nil {
		return nil, err
	}
	s := &source{Options: options, path: path, archive: archive, catalog: newCatalog(archive.Regions), ticksPerSecond: float64(archive.TicksPerSecond), unit: "s"}
	s.contexts = resolveContexts(archive.Contexts, s.catalog)
	s.isEZTrace = slices.ContainsFunc(archive.Regions, func(region otf2.Region) bool { return region.Name == ezTraceEnd })
	if s.ticksPerSecond == 0 {
		s.ticksPerSecond, s.unit = 1, "ticks"
	}
	s.shortestWait = s.ticks(shortestWaitSeconds)
	r, err := s.linkedRun(ctx, nil)
	if err == nil && r.needsRepair() {
		r, err = s.withRepairedClocks(ctx, r)
	}
	if err != nil {
		return nil, err
	}
	r.releaseMessages()
	result := &ingest.Result{Pinned: true, Unit: s.unit, Traffic: r.traffic}
	if result.Graph, err = r.emit(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	result.Farms = r.jobsOf(r.farms.dealt)
	r.diagnose(result)
	// What follows can then use the memory of the timelines, and need not touch fresh pages.
	if result.Graph.Len() > 1_000_000 {
		runtime.GC()
	}
	return result, nil
}

func (s *source) linkedRun(ctx context.Context, corrections []correction) (*run, error) {
	r, err := s.decodeSoundPart(ctx, corrections)
	if err != nil {
		return nil, err
	}
	r.traffic, r.farms = r.countTraffic(), r.findFarms()
	r.linkCollectives()
	r.linkUnrecordedCollectives()
	for _, rank := range r.ranks[:r.processes] {
		if rank.threads != nil {
			r.linkThreads(rank.withThreads())
		}
	}
	r.spareRooms = make(chan *linkRoom, runtime.GOMAXPROCS(0))
	for range cap(r.spareRooms) {
		r.spareRooms <- &linkRoom{}
	}
	return r, inParallel(ctx, r.processes, r.settleRank)
}

// withRepairedClocks reads the trace twice more, since linking uses up its times. It keeps the repair only if that helps.
func (s *source) withRepairedClocks(ctx context.Context, faulty *run) (*run, error) {
	unlinked := &run{source: s, loss: loss{cut: noCut}}
	if err := unlinked.decode(ctx); err != nil {
		return nil, err
	}
	repaired, err := s.linkedRun(ctx, unlinked.estimateClocks())
	if err == nil && repaired.disorder() > faulty.disorder()/2 {
		return faulty, nil
	}
	return repaired, err
}

func (s *source) seconds(ticks int64) float64 { return float64(ticks) / s.ticksPerSecond }
func (s *source) ticks(seconds float64) int64 { return int64(seconds * s.ticksPerSecond) }
func (s *source) show(ticks int64) string     { return units.Time(s.seconds(ticks), s.unit) }
