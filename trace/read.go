package trace

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
	"github.com/pathtune/pathtune/trace/internal/mpi"
	"github.com/pathtune/pathtune/trace/internal/mpi/decode"
	"github.com/pathtune/pathtune/trace/internal/mpi/farm"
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
	// Progress, if not nil, is told of each batch of bytes that was read, possibly from several goroutines at once.
	Progress func(bytes int, total int64)
	// Used, if not nil, is set to which of these options the reader of the input makes use of.
	Used *UsedOptions
}

// Read reads a file in one of the Formats, or the folder that holds an OTF2 archive, a Nextflow trace or Snakemake's metadata.
// Text may be gzipped.
func Read(ctx context.Context, path string, options Options) (*Run, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		path, options.Format, err = resolve(path, options.Format)
	}
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := textfile.Unzipped(path, file)
	if err == nil && options.Format == "" {
		options.Format, err = detect(path, content)
	}
	if err != nil {
		return nil, err
	}
	if options.DAG != "" && options.Format != Nextflow {
		return nil, fmt.Errorf("%s: a DAG goes only with a Nextflow trace, and this input is %s", path, options.Format)
	}
	var result *ingest.Result
	switch options.Format {
	case OTF2:
		result, err = readOTF2(ctx, path, options)
	case Snakemake:
		result, err = workflow.ReadSnakemake(path)
	default:
		result, err = readText(path, content, info.Size(), options)
	}
	if err != nil {
		return nil, err
	}
	options.reportUse(result)
	if options.Farm != nil && !*options.Farm {
		result.Farms = nil
	}
	for _, w := range result.Warnings {
		if options.Strict && warning.SeverityOf(w) == warning.Damage {
			return nil, fmt.Errorf("%s: %s", path, w.Message)
		}
	}
	run, err := newRun(options.Format, result).inOrderOfQueues()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return run, nil
}

func readOTF2(ctx context.Context, path string, options Options) (*ingest.Result, error) {
	eagerLimit := cmp.Or(options.EagerLimit, DefaultEagerLimit)
	decoding := decode.Options{
		WholeRun:     options.WholeRun,
		EagerLimit:   uint64(max(eagerLimit, 0)),
		MessageSizes: options.MessageSizes,
		Strict:       options.Strict,
		Progress:     options.Progress,
	}
	return mpi.Read(ctx, path, decoding, farm.ModeOf(options.Farm))
}

func readText(path string, content io.Reader, size int64, options Options) (*ingest.Result, error) {
	for _, f := range textFormats {
		if f.format != options.Format {
			continue
		}
		text, err := textfile.ReadAll(path, content, size, f.limit)
		if err != nil {
			return nil, err
		} else if f.format == Nextflow {
			return workflow.ReadNextflow(path, text, options.DAG)
		}
		return f.read(path, text)
	}
	return nil, fmt.Errorf("unknown input format %q", options.Format)
}
