package trace

import (
	"io"

	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/trace/internal/graphfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// The readers cannot import this package, so they hand over an ingest.Result. This file converts that to a Run and back.

func newRun(format Format, result *ingest.Result) *Run {
	run := &Run{
		Format:       format,
		Graph:        result.Graph,
		Pinned:       result.Pinned,
		Unit:         result.Unit,
		Events:       result.Events,
		Measured:     result.Measured,
		Messages:     Messages{Matched: result.Matched, Unmatched: result.Unmatched},
		SamplePeriod: result.SamplePeriod,
		Farms:        result.Farms,
		Limits:       result.Limits,
	}
	*rundata.Of(run) = rundata.Data{Workload: result.Workload, Placement: result.Placement, Queues: result.Queues, Usage: result.Usage}
	rundata.Of(run).Unrecognised = result.Unrecognised
	rundata.Of(run).GPU = result.GPU
	rundata.Of(run).Noun = result.Noun
	rundata.Of(run).MemoryUnit = result.MemoryUnit
	rundata.Of(run).LacksCallPaths = result.LacksCallPaths
	rundata.Of(run).Crossing = result.Crossing

	if w := result.Workflow; w != nil {
		run.Workflow = &Workflow{Edges: Evidence(w.Edges), Order: Evidence(w.Order), Basis: w.Basis, Joins: w.Joins}
	}
	for _, traffic := range result.Traffic {
		run.Traffic = append(run.Traffic, Traffic(traffic))
	}
	for _, times := range result.CPUTimes {
		run.CPUTimes = append(run.CPUTimes, CPUTime(times))
	}
	for _, w := range result.Warnings {
		run.Warnings = append(run.Warnings, Warning(w))
	}
	return run
}

// WriteJSON writes the run as a graph file, which reads back to the same graph.
func (r *Run) WriteJSON(w io.Writer) error {
	return graphfile.Write(w, r.storedPart())
}

// storedPart returns what a graph file keeps of the run.
func (r *Run) storedPart() *ingest.Result {
	workload, placement := r.Workload()
	result := &ingest.Result{
		Workload:     workload,
		Placement:    placement,
		Queues:       r.queues(),
		Usage:        rundata.Of(r).Usage,
		Noun:         rundata.Of(r).Noun,
		Pinned:       r.Pinned,
		Unit:         r.Unit,
		Events:       r.Events,
		Measured:     r.Measured,
		Matched:      r.Messages.Matched,
		Unmatched:    r.Messages.Unmatched,
		SamplePeriod: r.SamplePeriod,
		Farms:        r.Farms,
		Limits:       r.Limits,
	}
	result.Unrecognised = rundata.Of(r).Unrecognised
	result.GPU = rundata.Of(r).GPU
	result.LacksCallPaths = rundata.Of(r).LacksCallPaths

	if w := r.Workflow; w != nil {
		result.Workflow = &ingest.Workflow{Edges: string(w.Edges), Order: string(w.Order), Basis: w.Basis, Joins: w.Joins}
	}
	for _, times := range r.CPUTimes {
		result.CPUTimes = append(result.CPUTimes, ingest.CPUTime(times))
	}
	for _, traffic := range r.Traffic {
		result.Traffic = append(result.Traffic, ingest.Traffic(traffic))
	}
	for _, w := range r.Warnings {
		result.Warnings = append(result.Warnings, ingest.Warning(w))
	}
	return result
}
