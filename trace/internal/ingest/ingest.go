// Package ingest holds what every format's reader hands to package trace.
package ingest

import (
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
)

// Result is one input, as read. Its fields are those of trace.Run, which documents them.
type Result struct {
	Graph        *taskgraph.Graph
	Workload     *taskgraph.Workload // nil if the reader built Graph directly
	Placement    taskgraph.Placement
	Pinned       bool
	Unit         string
	Events       int64
	Measured     float64
	Matched      int
	Unmatched    int
	SamplePeriod float64
	Limits       map[string]float64
	Warnings     []Warning
	Workflow     *Workflow
	Traffic      []Traffic
	Farms        [][]int
	CPUTimes     []CPUTime

	// Queues is what tasks wait for besides each other, or nil. Where it has no hosts, the graph has the order in which
	// the queues served as edges of the kind graph.QueueEdge. If it has none of those, that order is simulated.
	Queues *queueing.Rules
}

// CPUTime has the fields of trace.CPUTime.
type CPUTime struct {
	Processor             string
	Wall, CPU             float64
	Code, Queued, Blocked float64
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

// How edges and order are known.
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
