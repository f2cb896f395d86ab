package ingest

import (
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
)

// Result is one input, as read. Only Graph is required. trace.Run documents the fields that it has too.
type Result struct {
	Graph *taskgraph.Graph
	// Workload and Placement are what Graph was compiled from. Workload is nil if the reader built Graph directly.
	Workload  *taskgraph.Workload
	Placement taskgraph.Placement

	// Noun is what the input calls a type, such as "process", or empty.
	Noun string

	Unit     string
	Measured float64
	Limits   map[string]float64
	Warnings []Warning

	// These come from the trace of an MPI program.
	Pinned       bool
	Events       int64
	Matched      int // messages
	Unmatched    int
	SamplePeriod float64
	Traffic      []Traffic
	Farms        [][]int
	CPUTimes     []CPUTime

	// Workflow is nil unless an engine handed out the tasks.
	Workflow *Workflow
	// Queues is what tasks wait for besides each other, or nil. Where it has no hosts, the graph has the order in which
	// the queues served as edges of the kind graph.QueueEdge. If it has none of those, that order is simulated.
	Queues *queueing.Rules
	// Usage is by job, or nil if the record has none.
	Usage []rundata.Usage
	// MemoryUnit is the zero value unless the engine has several.
	MemoryUnit rundata.MemoryUnit
	// LacksCallPaths is explained at rundata.Data.
	LacksCallPaths bool
	// Crossing is explained there too.
	Crossing int
	// GPU is explained at rundata.Data.
	GPU *rundata.GPURun
	// Unrecognised has groups that share no processor.
	Unrecognised []rundata.Unrecognised
}

// CPUTime has the fields of trace.CPUTime.
type CPUTime struct {
	Processor string  `json:"processor"`
	Wall      float64 `json:"wall_time"`
	CPU       float64 `json:"cpu_time"`
	Code      float64 `json:"code_time"`
	Queued    float64 `json:"queued_time"`
	Blocked   float64 `json:"blocked_time"`
}

// Traffic has the fields of trace.Traffic.
type Traffic struct {
	From     int     `json:"from"`
	To       int     `json:"to"`
	Messages int64   `json:"messages"`
	Bytes    float64 `json:"bytes"`
}

// Workflow is what an engine's run has beyond its graph. Its fields are those of trace.Workflow.
type Workflow struct {
	Edges, Order string
	Basis        string
	Joins        int
}

// How a Workflow's edges and order are known.
const (
	Recorded  = "recorded"
	Inferred  = "inferred"
	Simulated = "simulated"
	Unknown   = "unknown"
)

// Warning is a doubt about the input.
type Warning = warning.Warning

// Warn adds a warning, unless count is zero.
func (r *Result) Warn(code warning.Code, count int, format string, args ...any) {
	if count > 0 {
		r.Warnings = append(r.Warnings, code.New(count, format, args...))
	}
}

// Distrust gives the reason why no prediction should be trusted, unless there is one already.
func (r *Result) Distrust(format string, args ...any) {
	if !warning.Has(r.Warnings, warning.Unreliable) {
		r.Warn(warning.Unreliable, 1, format, args...)
	}
}
