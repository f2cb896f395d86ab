package trace

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// Read reads a file in one of the Formats, or the folder that holds an OTF2 archive, PyTorch's traces, a Nextflow trace or
// Snakemake's records. Text may be gzipped.
func Read(ctx context.Context, path string, options Options) (*Run, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		path, options.Format, err = findInFolder(path, options.Format)
		if err != nil {
			return nil, err
		}
	}

	// The file is opened only once, since it may be a pipe.
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := textfile.Unzipped(path, file)
	if err != nil {
		return nil, err
	}

	reader, err := chooseReader(path, content, options)
	if err != nil {
		return nil, err
	}
	result, err := reader.read(ctx, input{path: path, content: content, size: info.Size()}, options)
	if err != nil {
		return nil, err
	}

	run, err := finishRun(reader, result, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return run, nil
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
