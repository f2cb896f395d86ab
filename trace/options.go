package trace

import (
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/peers"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
	"github.com/pathtune/pathtune/trace/internal/workflow"
)

// DefaultEagerLimit is the size in bytes above which a send is taken to wait for its receive.
//
// No trace says where the library's limit lay. This one is a judgement, and errs on the high side, since a smaller send
// still waits if the times show that it did. Open MPI's limits are 4 KiB within a node and 64 KiB over TCP.
const DefaultEagerLimit = 64 << 10

// Options adjust Read. The zero value gives the defaults.
type Options struct {
	// Format is told from the content if it is empty.
	Format Format
	// WholeRun includes MPI_Init, MPI_Finalize and the code outside them.
	WholeRun bool
	// EagerLimit replaces DefaultEagerLimit if it is positive. If it is negative, every message with data waits.
	EagerLimit int64
	// MessageSizes keeps the size of each message of an MPI program, as the Bytes of the dependency from its send to its
	// receive. That costs about 8 bytes for each edge of the graph.
	MessageSizes bool
	// Strict refuses an input with any damage, in place of keeping its sound part with a warning.
	Strict bool
	// Farm, if not nil, says whether the ranks of an MPI program form a task farm. Otherwise their messages tell.
	Farm *bool
	// DAG is the path of a Nextflow run's DAG. If it is empty, one is looked for beside the trace.
	DAG string
	// WithCached reads a resumed workflow as a run of its whole pipeline. Cached tasks then count with the times that they
	// took in earlier runs, and the order is simulated.
	WithCached bool
	// Progress, if not nil, is told of each batch of bytes that was read, possibly from several goroutines at once.
	Progress func(bytes int, total int64)
	// Used, if not nil, is set to which of these options the reader of the input makes use of.
	Used *UsedOptions

	sharing //nolint:unused // package hidden reaches it through an interface
}

// sharing is nil, or the processes that read a trace together. Each then gets a stretch of it.
type sharing = hidden.Part[peers.Group] //nolint:unused // see Options

// UsedOptions says which of the Options can change how an input is read. It has those that only some formats need.
type UsedOptions struct {
	WholeRun   bool
	EagerLimit bool
	Farm       bool
	WithCached bool
}

func (o Options) forbidsFarms() bool { return o.Farm != nil && !*o.Farm }

func (o Options) forWorkflows() workflow.Options {
	return workflow.Options{DAG: o.DAG, WithCached: o.WithCached}
}

// usedBy needs the result as the reader gave it, with its farms.
func (o Options) usedBy(reader formatReader, result *ingest.Result) UsedOptions {
	// A graph file stores the farms that were found in its trace. They can be dropped, but none can be found anew.
	dropsFarms := o.forbidsFarms() && len(result.Farms) > 0
	return UsedOptions{
		WholeRun:   reader.hasEvents,
		EagerLimit: reader.hasEvents,
		Farm:       reader.hasEvents || dropsFarms,
		WithCached: reader.format != JSON && warning.Has(result.Warnings, warning.WholePipeline), // a graph file only repeats old warnings
	}
}
