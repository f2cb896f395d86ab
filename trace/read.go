package trace

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/peers"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// Read reads a file in one of the Formats, or the folder that holds an OTF2 archive, PyTorch's traces, a Nextflow trace or
// Snakemake's records. Text may be gzipped.
func Read(ctx context.Context, path string, options Options) (*Run, error) {
	if group := *hidden.Of(&options); group != nil {
		if err := checkForSharing(group, path, options); err != nil {
			return nil, err
		}
	}
	in, format, err := openInput(path, options.Format)
	if err != nil {
		return nil, err
	}
	defer in.file.Close()
	options.Format = format

	reader, err := chooseReader(in.path, in.content, options)
	if err != nil {
		return nil, err
	}
	result, err := reader.read(ctx, in, options)
	if err != nil {
		return nil, err
	}

	run, err := finishRun(reader, result, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.path, err)
	}
	return run, nil
}

// checkForSharing makes sure that every process finds an OTF2 archive, before any waits for the others.
func checkForSharing(group peers.Group, path string, options Options) error {
	format, err := formatAt(path, options)
	if err == nil && format != OTF2 {
		err = fmt.Errorf("%s: only an OTF2 trace can be shared among processes, and this input is %s", path, format)
	}
	if err != nil && group.Number() != peers.First {
		err = fmt.Errorf("in process %d: %w", group.Number(), err)
	}
	return peers.FirstFailure(group, err)
}

func formatAt(path string, options Options) (Format, error) {
	in, format, err := openInput(path, options.Format)
	if err != nil {
		return "", err
	}
	defer in.file.Close()
	options.Format = format
	reader, err := chooseReader(in.path, in.content, options)
	return reader.format, err
}

// openInput looks into a folder, which may settle the format.
func openInput(path string, format Format) (input, Format, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		path, format, err = findInFolder(path, format)
	}
	if err != nil {
		return input{}, "", err
	}

	// The file is opened only once, since it may be a pipe.
	file, err := os.Open(path)
	if err != nil {
		return input{}, "", err
	}
	content, err := textfile.Unzipped(path, file)
	if err != nil {
		return input{}, "", errors.Join(err, file.Close())
	}
	return input{path: path, file: file, content: content, size: info.Size()}, format, nil
}

func chooseReader(path string, content *bufio.Reader, options Options) (reader formatReader, err error) {
	format := options.Format
	if format == "" {
		format, err = detect(path, content)
		if err != nil {
			return reader, err
		}
	}

	reader, isKnown := readerOf(format)
	switch {
	case options.DAG != "" && !reader.takesDAG:
		return reader, fmt.Errorf("%s: a DAG goes only with a Nextflow trace, and this input is %s", path, format)
	case !isKnown:
		return reader, fmt.Errorf("unknown input format %q", format)
	}
	return reader, nil
}

// finishRun takes the steps that are the same for every format.
func finishRun(reader formatReader, result *ingest.Result, options Options) (*Run, error) {
	if options.Used != nil {
		*options.Used = options.usedBy(reader, result)
	}
	if options.forbidsFarms() {
		result.Farms = nil
	}

	for _, w := range result.Warnings {
		if options.Strict && warning.SeverityOf(w) == warning.Damage {
			return nil, errors.New(w.Message)
		}
	}
	result.Noun = cmp.Or(result.Noun, reader.noun)
	return newRun(reader.format, result).inOrderOfQueues()
}
