package pipeline

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/bench/benchreport"
)

// Bench runs a benchmark suite, which is one of the requests in bench_suites.go, and keeps its result.
type Bench struct {
	Suite Request
	// File is empty for standard output. Its name gives the format, unless --format does.
	File string
}

// folderReader is a suite whose input is no run, but a folder of files that it chooses by a rule of its own.
type folderReader interface {
	wouldChange(output, folder string) bool
}

// Run implements Request.
func (b *Bench) Run(ctx context.Context, c *Call) error {
	if suite, readsFolder := b.Suite.(folderReader); readsFolder {
		if err := c.protectFolder(suite, b.File); err != nil {
			return err
		}
	}
	if err := c.checkOutput(b.File); err != nil {
		return err
	}
	format, err := chooseFormat(c, "format", c.Format, b.File, ResultFormats)
	if err != nil {
		return err
	}

	// A suite may run for hours, so its file is opened only once the result is there.
	var result bytes.Buffer
	suiteCall := *c
	suiteCall.Format = format
	suiteCall.Stdout = &result
	if err := b.Suite.Run(ctx, &suiteCall); err != nil {
		return err
	}
	return c.writeFile(b.File, func(w io.Writer) error {
		_, err := result.WriteTo(w)
		return err
	})
}

// folder returns a suite's optional input, or "".
func (c *Call) folder() string {
	if len(c.Inputs) == 0 {
		return ""
	}
	return c.Inputs[0]
}

// protectFolder refuses an output that the suite would take for one of its inputs.
func (c *Call) protectFolder(suite folderReader, output string) error {
	if len(c.Inputs) > 0 && !isStandardOutput(output) && suite.wouldChange(output, c.folder()) {
		return changesInputError(output, c.folder())
	}
	return nil
}

// drawCharts writes each table as an SVG file into a folder, unless that is "".
func (c *Call) drawCharts(folder string, tables []bench.Table) error {
	if folder == "" {
		return nil
	}
	c.warnOfEnding(folder, "a folder")
	for _, table := range tables {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return badInput(err)
		}
		draw := func(w io.Writer) error { return benchreport.Chart(w, table) }
		if err := c.writeFile(filepath.Join(folder, table.Name+".svg"), draw); err != nil {
			return err
		}
	}
	return nil
}
