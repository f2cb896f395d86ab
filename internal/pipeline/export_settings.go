package pipeline

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/pathtune/pathtune/internal/report/export"
	"github.com/pathtune/pathtune/internal/requests"
	"github.com/pathtune/pathtune/trace"
)

// SettingsFlags are the flags that fill in an engine's requests.Settings.
var SettingsFlags = []string{"request", "host"}

// engineFormat is a file of settings that an engine reads.
type engineFormat struct {
	engine requests.Engine
	write  func(io.Writer, *trace.Run, *requests.Advice) error
}

var engineFormats = map[ExportFormat]engineFormat{
	ExportNextflow:  {engine: export.Nextflow, write: export.NextflowConfig},
	ExportSnakemake: {engine: export.Snakemake, write: export.SnakemakeProfile},
}

// writeSettings finds the best settings for an engine, and writes them.
func (e *Export) writeSettings(ctx context.Context, c *Call, format ExportFormat) error {
	if c.Flags.Has("processors", "platform", "bandwidth", "stage", "region", "inclusive") {
		return fmt.Errorf("--to %s is for the whole run on its engine; --host cores=N gives it other cores", format)
	}
	run, err := c.readMolded(ctx, e.TimeModels)
	if err != nil {
		return err
	}

	ctx, stop := c.startSearch(ctx, e.TimeLimit)
	defer stop()
	run, err = c.placeAndRestrict(ctx, run, Input{})
	if err != nil {
		return err
	}
	c.noteMargin(run)

	target := engineFormats[format]
	advice, err := requests.Advise(ctx, run, requests.Options{Given: e.Settings, Margin: e.Margin, MayGrow: true, Engine: target.engine})
	stop()
	if err != nil {
		return c.aboutSettings(err)
	}
	return c.writeFile(e.File, func(w io.Writer) error {
		c.warn(c.withIgnoredFlags(slices.Concat(run.Warnings, advice.Warnings))...)
		return target.write(w, run, advice)
	})
}
