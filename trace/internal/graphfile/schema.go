// Package graphfile reads and writes pathtune's own JSON graph file, which docs/formats.md specifies.
package graphfile

import (
	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/timemodel"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

const (
	version       = 2
	fixedFunction = "(fixed)"
)

// header is all of the file but its lists.
type header struct {
	Version    *float64                  `json:"pathtune"`
	Unit       string                    `json:"unit,omitempty"`
	Pinned     bool                      `json:"pinned,omitempty"`
	Origin     *origin                   `json:"origin,omitempty"`
	Processors []name                    `json:"processors,omitempty"`
	Locations  []location                `json:"locations,omitempty"`
	Platform   *platform                 `json:"platform,omitempty"`
	Limits     map[string]float64        `json:"limits,omitempty"`
	Models     map[string]timemodel.Spec `json:"models,omitempty"`
	Engine     *engine                   `json:"engine,omitempty"`
	Files      map[string]float64        `json:"files,omitempty"`
	Resources  map[string]int            `json:"resources,omitempty"`
}

// location says what one of the processors is.
type location struct {
	Kind   graph.LocationKind `json:"kind"`
	Parent name               `json:"parent,omitempty"`
}

// engine is what deals a workflow's tasks, and how well the run is known.
type engine struct {
	Edges  string  `json:"edges"`
	Order  string  `json:"order"`
	Basis  string  `json:"basis,omitempty"`
	Pools  []pool  `json:"pools,omitempty"`
	Quotas []quota `json:"quotas,omitempty"`
}

type pool struct {
	Name  string `json:"name,omitempty"`
	Cores int    `json:"cores"`
}

type quota struct {
	Name string `json:"name"`
	Jobs int    `json:"tasks"`
}

// claim has indices into an engine's lists.
type claim struct {
	Pool     int32   `json:"pool,omitempty"`
	Quota    *int32  `json:"quota,omitempty"`
	Rank     int32   `json:"rank,omitempty"`
	Patience float64 `json:"patience,omitempty"`
	Unheld   float64 `json:"unheld,omitempty"`
}

// platform is what the file's times are for, in the order of its processors.
type platform struct {
	Latency    float64   `json:"latency,omitempty"`
	Speeds     []float64 `json:"speeds"`
	Bandwidths []float64 `json:"bandwidths"`
}

// origin is what was known of the trace that the graph was made from.
type origin struct {
	Events       int64            `json:"events,omitempty"`
	Measured     float64          `json:"measured,omitempty"`
	Matched      int              `json:"matched,omitempty"`
	Unmatched    int              `json:"unmatched,omitempty"`
	SamplePeriod float64          `json:"sample_period,omitempty"`
	Warnings     []ingest.Warning `json:"warnings,omitempty"`
}

type function struct {
	Name     string         `json:"name"`
	Kind     taskgraph.Kind `json:"kind,omitempty"`
	File     string         `json:"file,omitempty"`
	Line     int            `json:"line,omitempty"`
	LastLine int            `json:"last_line,omitempty"`
	Role     taskgraph.Role `json:"role,omitempty"`
}

type call struct {
	Function string `json:"function"`
	Caller   *int   `json:"caller,omitempty"`
	Visits   int64  `json:"visits,omitempty"`
}

type task struct {
	ID        name               `json:"id"`
	Type      name               `json:"type,omitempty"`
	Duration  *float64           `json:"duration,omitempty"`
	Durations []float64          `json:"durations,omitempty"`
	Processor name               `json:"processor,omitempty"`
	Start     *float64           `json:"start,omitempty"`
	Work      map[string]float64 `json:"work,omitzero"`
	Fixed     *float64           `json:"fixed,omitempty"`
	Split     []part             `json:"split,omitempty"`
	Cores     int                `json:"cores,omitempty"`
	Files     []string           `json:"files,omitempty"`
	Outputs   []string           `json:"outputs,omitempty"`
	timemodel.Spec
	resourceUse
	Claim claim `json:"claim,omitzero"`
}

// part is a task's time in one call path.
type part struct {
	Call    int     `json:"call"`
	Time    float64 `json:"time"`
	Resumed bool    `json:"resumed,omitempty"`
}

type edge struct {
	From  name               `json:"from"`
	To    name               `json:"to"`
	Delay float64            `json:"delay,omitempty"`
	Bytes float64            `json:"bytes,omitempty"`
	Kind  taskgraph.EdgeKind `json:"kind,omitempty"`
}

type name = textfile.Name
