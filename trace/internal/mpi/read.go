package mpi

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/pathtune/pathtune/internal/base/memory"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/ownership"
	"github.com/pathtune/pathtune/internal/peers"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
	"github.com/pathtune/pathtune/trace/internal/mpi/build"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/clocks"
	"github.com/pathtune/pathtune/trace/internal/mpi/cuts"
	"github.com/pathtune/pathtune/trace/internal/mpi/decode"
	"github.com/pathtune/pathtune/trace/internal/mpi/farm"
	"github.com/pathtune/pathtune/trace/internal/mpi/match"
	"github.com/pathtune/pathtune/trace/internal/mpi/streams"
	"github.com/pathtune/pathtune/trace/internal/mpi/summary"
	"github.com/pathtune/pathtune/trace/internal/mpi/unrecognised"
)

// Read reads the archive whose anchor is at path. With a group, which may be nil, it reads only this process's stretch.
func Read(ctx context.Context, path string, options decode.Options, farms farm.Mode, group peers.Group) (*ingest.Result, error) {
	source, err := open(path, options)
	if group != nil {
		source.Stretch, err = cuts.Agree(ctx, group, source.Archive, source.Catalog, err)
	}
	if err != nil {
		return nil, err
	}

	matched, built, err := buildGraph(ctx, path, source, farms, memory.NewRoom(memory.Usable()))
	if source.Stretch != nil {
		err = joinStretch(group, matched, built, err)
	}
	if err != nil {
		return nil, err
	}

	result := summary.Of(source.Archive, matched, built)
	result.Graph = withLibrariesCharged(result.Graph)
	result.Unrecognised = rundata.Joined(append(result.Unrecognised, unrecognised.Find(result, matched.Plan.Stages)...))
	if source.Stretch != nil {
		result.Crossing = source.Stretch.Crossing
	}
	return result, nil
}

func open(path string, options decode.Options) (decode.Source, error) {
	archive, err := otf2.Open(path)
	if err != nil {
		return decode.Source{}, err
	}
	definitions, err := catalog.New(archive.Definitions)
	if err != nil {
		return decode.Source{}, fmt.Errorf("%s: %w", path, err)
	}
	return decode.Source{Archive: archive, Catalog: definitions, Options: options}, nil
}

func buildGraph(
	ctx context.Context, path string, source decode.Source, farms farm.Mode, room *memory.Room,
) (*match.Run, *build.Result, error) {
	ctx, refuse := context.WithCancelCause(ctx)
	defer refuse(nil)
	matched, err := decodeAndMatch(ctx, watched(source, room, refuse), farms)
	if err == nil && clocks.NeedRepair(matched.Decoded, matched.Violations) {
		source.Progress = nil
		matched, err = repairClocks(ctx, watched(source, room, refuse), farms, matched)
	}
	if refusal := context.Cause(ctx); errors.Is(refusal, errTooLarge) {
		return nil, nil, fmt.Errorf("%s: %w", path, refusal)
	}
	if err != nil {
		return nil, nil, err
	}

	if err := checkRoomForGraph(source, matched, room); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	built, err := build.Graph(matched)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return matched, built, nil
}

// joinStretch must be called even after a failure, of which it tells the others.
func joinStretch(group peers.Group, matched *match.Run, built *build.Result, failure error) error {
	var own cuts.Built
	if failure == nil {
		own = cuts.Built{Graph: built.Graph, Length: matched.Decoded.Length()}
	}
	shared, share, err := cuts.ShareCalls(group, own, failure)
	if err == nil {
		built.Graph = shared
		matched.Decoded.ShareOfWhole = max(share, math.SmallestNonzeroFloat64)
	}
	return err
}

func withLibrariesCharged(g *taskgraph.Graph) *taskgraph.Graph {
	calls, isChanged := ownership.ChargeByDefault(g.Calls())
	if !isChanged {
		return g
	}
	return graph.Variant(g, calls, graph.Of(g).Edges, graph.Of(g).Work)
}

func decodeAndMatch(ctx context.Context, source decode.Source, farms farm.Mode) (*match.Run, error) {
	decoded, err := decode.SoundPart(ctx, source)
	if err != nil {
		return nil, err
	}
	streams.Add(decoded)
	return match.Calls(ctx, decoded, farms)
}

// repairClocks decodes the trace twice more, since matching has used up its times. It keeps the repair only if that helps.
func repairClocks(ctx context.Context, source decode.Source, farms farm.Mode, faulty *match.Run) (*match.Run, error) {
	decoded, err := decode.Uncut(ctx, source)
	if err != nil {
		return nil, err
	}
	source.Corrections = clocks.Estimate(decoded)

	repaired, err := decodeAndMatch(ctx, source, farms)
	if err == nil && !clocks.RepairHelps(faulty.Violations, repaired.Violations) {
		return faulty, nil
	}
	return repaired, err
}
