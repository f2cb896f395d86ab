package mpi

import (
	"context"
	"fmt"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/ownership"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
	"github.com/pathtune/pathtune/trace/internal/mpi/build"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/clocks"
	"github.com/pathtune/pathtune/trace/internal/mpi/decode"
	"github.com/pathtune/pathtune/trace/internal/mpi/farm"
	"github.com/pathtune/pathtune/trace/internal/mpi/match"
	"github.com/pathtune/pathtune/trace/internal/mpi/streams"
	"github.com/pathtune/pathtune/trace/internal/mpi/summary"
	"github.com/pathtune/pathtune/trace/internal/mpi/unrecognised"
)

// Read reads the archive whose anchor is at path.
func Read(ctx context.Context, path string, options decode.Options, farms farm.Mode) (*ingest.Result, error) {
	archive, err := otf2.Open(path)
	if err != nil {
		return nil, err
	}
	definitions, err := catalog.New(archive.Definitions)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	source := decode.Source{Archive: archive, Catalog: definitions, Options: options}

	matched, err := decodeAndMatch(ctx, source, farms)
	if err == nil && clocks.NeedRepair(matched.Decoded, matched.Violations) {
		matched, err = repairClocks(ctx, source, farms, matched)
	}
	if err != nil {
		return nil, err
	}

	built, err := build.Graph(matched)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	result := summary.Of(archive, matched, built)
	result.Graph = withLibrariesCharged(result.Graph)
	result.Unrecognised = rundata.Joined(append(result.Unrecognised, unrecognised.Find(result, matched.Plan.Stages)...))
	return result, nil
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
	source.Progress = nil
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
