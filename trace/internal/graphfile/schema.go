package graphfile

import (
	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/timemodel"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// version is what Write writes. Read takes every version from 1 up to it.
const version = 2

// name is an id or a name, which a user may type as a number.
type name = textfile.Name

// header has the keys of the file but for the long lists, which are read and written item by item.
type header struct {
	Version    *float64                  `json:"pathtune"`
	Unit       string                    `json:"unit,omitempty"`
	Noun       string                    `json:"noun,omitempty"`
	Pinned     bool                      `json:"pinned,omitempty"`
	Origin     *origin                   `json:"origin,omitempty"`
	Processors []name                    `json:"processors,omitempty"`
	Locations  []location                `json:"locations,omitempty"`
	Platform   *platform                 `json:"platform,omitempty"`
	Limits     map[string]number         `json:"limits,omitempty"` // by type
	Models     map[string]timemodel.Spec `json:"models,omitempty"` // by type
	Engine     *engine                   `json:"engine,omitempty"`
	Files      map[string]float64        `json:"files,omitempty"`     // the bytes of each
	Resources  map[string]int            `json:"resources,omitempty"` // the units of each
	Queues     []queue                   `json:"queues,omitempty"`
	// Unrecognised has the threads that deal their work in an unknown way.
	Unrecognised []unrecognised `json:"unrecognised,omitempty"`
	// Scheduled is set if the order is a scheduler's, and not that of the queues for the Resources.
	Scheduled bool `json:"scheduled,omitempty"`
}

// origin is what was known of the trace that the graph was made from.
type origin struct {
	Events         int64            `json:"events,omitempty"`
	Measured       float64          `json:"measured,omitempty"`
	Matched        int              `json:"matched,omitempty"`
	Unmatched      int              `json:"unmatched,omitempty"`
	SamplePeriod   float64          `json:"sample_period,omitempty"`
	LacksCallPaths bool             `json:"lacks_call_paths,omitempty"`
	GPU            *rundata.GPURun  `json:"gpu,omitempty"`
	CPUTimes       []ingest.CPUTime `json:"cpu_times,omitempty"`
	Warnings       []ingest.Warning `json:"warnings,omitempty"`
}

// location says what one of the processors is.
type location struct {
	Kind   graph.LocationKind `json:"kind"`
	Parent name               `json:"parent,omitempty"`
}

// platform is what the file's times are for, in the order of its processors.
type platform struct {
	Latency    float64   `json:"latency,omitempty"`
	Speeds     []float64 `json:"speeds"`
	Bandwidths []float64 `json:"bandwidths"`
}

// engine is what hands out a workflow's tasks, and how well the run is known.
type engine struct {
	Edges  string  `json:"edges"`
	Order  string  `json:"order"`
	Basis  string  `json:"basis,omitempty"`
	Hosts  []host  `json:"pools,omitempty"`
	Quotas []quota `json:"quotas,omitempty"`
	// Inferred names the resources whose units are not declared, and Unlimited those that tasks hold without any limit.
	Inferred  []string `json:"inferred,omitempty"`
	Unlimited []string `json:"unlimited,omitempty"`
	// Unexplained is that of queueing.Rules.
	Unexplained float64 `json:"unexplained,omitempty"`
}

// host is a queueing.Host with its local pools.
type host struct {
	Name      string         `json:"name,omitempty"`
	Cores     int            `json:"cores"`
	Resources map[string]int `json:"resources,omitempty"`
}

// quota limits how many tasks of the named type run at once.
type quota struct {
	Name  string `json:"name"`
	Tasks int    `json:"tasks"`
}

// function has the fields of taskgraph.Function.
type function struct {
	Name     string          `json:"name"`
	Kind     taskgraph.Kind  `json:"kind,omitempty"`
	File     string          `json:"file,omitempty"`
	Line     int             `json:"line,omitempty"`
	LastLine int             `json:"last_line,omitempty"`
	Role     taskgraph.Role  `json:"role,omitempty"`
	Build    taskgraph.Build `json:"build,omitzero"`
}

// call is a node of the call tree.
type call struct {
	Function string              `json:"function"`
	Caller   *int                `json:"caller,omitempty"`
	Visits   int64               `json:"visits,omitempty"`
	At       taskgraph.Position  `json:"at,omitzero"`
	Callee   *function           `json:"callee,omitempty"`
	Messages *taskgraph.Messages `json:"messages,omitempty"`
}

type task struct {
	ID        name              `json:"id"`
	Type      name              `json:"type,omitempty"`
	Duration  *float64          `json:"duration,omitempty"`
	Durations []number          `json:"durations,omitempty"`
	Processor name              `json:"processor,omitempty"`
	Start     *float64          `json:"start,omitempty"`
	Work      map[string]number `json:"work,omitzero"` // by function
	Fixed     *float64          `json:"fixed,omitempty"`
	Split     []callTime        `json:"split,omitempty"`
	Cores     int               `json:"cores,omitempty"`
	Inputs    []string          `json:"files,omitempty"`
	Outputs   []string          `json:"outputs,omitempty"`
	timemodel.Spec
	resourceUse
	Host  coreRange `json:"host,omitzero"`
	Claim claim     `json:"claim,omitzero"`
	Used  usage     `json:"used,omitzero"`
}

// usage has the fields of rundata.Usage.
type usage struct {
	PeakMemory float64 `json:"memory,omitempty"`
	Cores      float64 `json:"cores,omitempty"`
}

// callTime is a task's time in one call path.
type callTime struct {
	Call    int     `json:"call"`
	Time    float64 `json:"time"`
	Resumed bool    `json:"resumed,omitempty"`
}

// resourceUse is what a task does with the file's named resources. The three ways are those of queueing.Use.
type resourceUse struct {
	Holds map[string]int `json:"holds,omitempty"`
	Takes []string       `json:"takes,omitempty"`
	Gives []string       `json:"gives,omitempty"`
	// Units has the resources of which it takes or gives more than one.
	Units map[string]int `json:"units,omitempty"`
}

// claim is a queueing.Claim, which explains the fields. Host and Quota are indices into the engine's lists.
type claim struct {
	Host        int32            `json:"pool,omitempty"`
	Quota       *int32           `json:"quota,omitempty"`
	Rank        int32            `json:"rank,omitempty"`
	Tie         int32            `json:"tie,omitempty"`
	Prefers     int32            `json:"prefers,omitempty"`
	IsDealt     bool             `json:"dealt,omitempty"`
	Nesting     queueing.Nesting `json:"nesting,omitzero"`
	LaunchDelay float64          `json:"patience,omitempty"`
	Unheld      float64          `json:"unheld,omitempty"`
}

// edge is an item of "edges" or of "waits".
type edge struct {
	From  name               `json:"from"`
	To    name               `json:"to"`
	Delay float64            `json:"delay,omitempty"`
	Bytes float64            `json:"bytes,omitempty"`
	Kind  taskgraph.EdgeKind `json:"kind,omitempty"`
}
