package trace

import (
	"bufio"
	"cmp"
	"context"
	"os"

	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/academic"
	"github.com/pathtune/pathtune/trace/internal/graphfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
	"github.com/pathtune/pathtune/trace/internal/mpi"
	"github.com/pathtune/pathtune/trace/internal/mpi/decode"
	"github.com/pathtune/pathtune/trace/internal/mpi/farm"
	"github.com/pathtune/pathtune/trace/internal/pytorch"
	"github.com/pathtune/pathtune/trace/internal/workflow"
)

// Format is a kind of input.
type Format string

// The formats that Read knows.
const (
	OTF2      Format = "otf2"
	JSON      Format = "json"
	DOT       Format = "dot"
	GXL       Format = "gxl"
	STG       Format = "stg"
	DAGGEN    Format = "daggen"
	WfFormat  Format = "wfformat"
	DAX       Format = "dax"
	Nextflow  Format = "nextflow"
	Snakemake Format = "snakemake"
	GoBuild   Format = "go-actiongraph"
	Table     Format = "table"
	Cromwell  Format = "cromwell"
	Sacct     Format = "sacct"
	PyTorch   Format = "pytorch"
)

// formatReader is all that this package knows of one format.
type formatReader struct {
	format Format
	// noun is the format's own word for a type, if it has one. A reader may know a better one.
	noun string

	// begins reports whether a file begins like this format. It gets decoded text without the space around it,
	// or the plain bytes if the format is binary.
	begins   func(head []byte) bool
	isBinary bool

	read readFunc

	// hasEvents is set if the input has calls and messages, which Options.WholeRun, EagerLimit and Farm interpret.
	hasEvents bool
	// takesDAG is set if Options.DAG may name a second file.
	takesDAG bool
	// alsoReads is for an input of several files. It reports whether a file at that path would belong to the main one.
	alsoReads func(path, mainFile string) bool
}

const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
)

// formatReaders has a row for each format. The first whose begins accepts a file reads it, so the narrower test comes first.
//
// To add a format, write one file under internal with a function that recognises it and one that reads it, as
// internal/academic/stg.go does for a graph and internal/workflow/dax.go for a workflow. Then give it a row here.
var formatReaders = []formatReader{
	{format: OTF2, begins: otf2.IsAnchor, isBinary: true, read: readOTF2, hasEvents: true, alsoReads: belongsToArchive},
	{format: Snakemake, noun: "rule", begins: workflow.IsSnakemake, isBinary: true, read: readSnakemake,
		alsoReads: belongsToSnakemake},
	{format: PyTorch, begins: pytorch.IsTrace, read: readPyTorch},
	{format: Cromwell, noun: "call", begins: workflow.IsCromwell, read: textUpTo(gibibyte, workflow.ReadCromwell)},
	{format: WfFormat, noun: "program", begins: workflow.IsWfFormat, read: textUpTo(4*gibibyte, workflow.ReadWfFormat)},
	{format: JSON, begins: graphfile.IsGraphFile, read: textUpTo(4*gibibyte, graphfile.Read)},
	{format: GoBuild, noun: "package", begins: workflow.IsGoBuild, read: textUpTo(gibibyte, workflow.ReadGoBuild)},
	{format: DOT, begins: isDOTWithTimes, read: textUpTo(256*mebibyte, academic.ReadDOT)},
	{format: GXL, begins: academic.IsGXL, read: textUpTo(gibibyte, academic.ReadGXL)},
	{format: DAX, noun: "program", begins: workflow.IsDAX, read: textUpTo(gibibyte, workflow.ReadDAX)},
	{format: STG, begins: academic.IsSTG, read: textUpTo(256*mebibyte, academic.ReadSTG)},
	{format: DAGGEN, begins: academic.IsDAGGEN, read: textUpTo(256*mebibyte, academic.ReadDAGGEN)},
	{format: Sacct, noun: "job", begins: workflow.IsSacct, read: textUpTo(gibibyte, workflow.ReadSacct)},
	{format: Nextflow, noun: "process", begins: workflow.IsNextflow, read: workflowUpTo(gibibyte, workflow.ReadNextflow),
		takesDAG: true, alsoReads: belongsToNextflow},
	{format: Table, begins: workflow.IsTable, read: workflowUpTo(gibibyte, workflow.ReadTable)},
}

// Formats returns all that Read knows.
func Formats() []Format {
	var formats []Format
	for _, reader := range formatReaders {
		formats = append(formats, reader.format)
	}
	return formats
}

func readerOf(format Format) (reader formatReader, isKnown bool) {
	for _, reader := range formatReaders {
		if reader.format == format {
			return reader, true
		}
	}
	return formatReader{}, false
}

// input is an opened file, or a folder of Snakemake's or PyTorch's.
type input struct {
	file    *os.File
	path    string
	content *bufio.Reader // unpacked, if it was gzipped
	size    int64         // on disk
}

type readFunc func(ctx context.Context, in input, options Options) (*ingest.Result, error)

// textUpTo adapts the reader of a format that is one file of text.
// The limit refuses a wrong file before it fills the memory. Each is a judgement, and docs/formats.md lists them.
func textUpTo(limit int64, read func(path string, text []byte) (*ingest.Result, error)) readFunc {
	return func(_ context.Context, in input, _ Options) (*ingest.Result, error) {
		text, err := textfile.ReadAll(in.path, in.content, in.size, limit)
		if err != nil {
			return nil, err
		}
		return read(in.path, text)
	}
}

func readOTF2(ctx context.Context, in input, options Options) (*ingest.Result, error) {
	eagerLimit := cmp.Or(options.EagerLimit, DefaultEagerLimit)
	decoding := decode.Options{
		WholeRun:     options.WholeRun,
		EagerLimit:   uint64(max(eagerLimit, 0)),
		MessageSizes: options.MessageSizes,
		Strict:       options.Strict,
		Progress:     options.Progress,
	}
	return mpi.Read(ctx, in.path, decoding, farm.ModeOf(options.Farm), *hidden.Of(&options))
}

func readSnakemake(_ context.Context, in input, options Options) (*ingest.Result, error) {
	return workflow.ReadSnakemake(in.path, in.content, options.forWorkflows())
}

// workflowUpTo is textUpTo for the record of a workflow whose reader takes options.
func workflowUpTo(limit int64, read func(path string, text []byte, options workflow.Options) (*ingest.Result, error)) readFunc {
	return func(ctx context.Context, in input, options Options) (*ingest.Result, error) {
		withOptions := func(path string, text []byte) (*ingest.Result, error) {
			return read(path, text, options.forWorkflows())
		}
		return textUpTo(limit, withOptions)(ctx, in, options)
	}
}

// isDOTWithTimes leaves out Nextflow's drawing of its processes, which is DOT too.
func isDOTWithTimes(head []byte) bool {
	return academic.IsDOT(head) && !workflow.IsDAG(head)
}
