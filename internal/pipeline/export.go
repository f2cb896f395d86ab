package pipeline

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report/export"
	"github.com/pathtune/pathtune/internal/requests"
	"github.com/pathtune/pathtune/trace"
)

// ExportFormat is a format in which another program, or pathtune itself, can read a run.
type ExportFormat string

// The formats of Export.
const (
	ExportJSON     ExportFormat = "json"
	ExportDOT      ExportFormat = "dot"
	ExportPerfetto ExportFormat = "perfetto"
	ExportPProf    ExportFormat = "pprof"
	ExportMPS      ExportFormat = "mps"
	ExportFilter   ExportFormat = "scorep-filter"
	// These two are not the run, but the best settings for its engine.
	ExportNextflow  ExportFormat = "nextflow-config"
	ExportSnakemake ExportFormat = "snakemake-profile"
)

// ExportFormats lists them all, the default first.
var ExportFormats = []ExportFormat{
	ExportJSON, ExportDOT, ExportPerfetto, ExportPProf, ExportMPS, ExportFilter, ExportNextflow, ExportSnakemake,
}

// Export asks for a run in another format.
type Export struct {
	Input
	// Rules shape the linear program of ExportMPS.
	Rules
	// Settings, Margin and TimeModels are for an engine's formats. The Settings are kept, and the rest is advised.
	Settings   requests.Settings
	Margin     float64
	TimeModels TimeModels
	// TimeLimit is for the search for those settings, or for a schedule on other processors.
	TimeLimit time.Duration
	// To counts only if its flag was typed. Otherwise the name of the File chooses.
	To ExportFormat
	// File is empty for standard output.
	File string
}

// Run implements Request.
func (e *Export) Run(ctx context.Context, c *Call) error {
	format, err := e.check(c)
	if err != nil {
		return err
	}
	if format.isForEngine() {
		return e.writeSettings(ctx, c, format)
	}
	options, err := e.options()
	if err != nil {
		return err
	}
	run, err := c.read(ctx, c.Inputs[0])
	if err != nil {
		return err
	}
	search, stop := c.startSearch(ctx, e.TimeLimit)
	run, err = c.placeAndRestrict(search, run, e.Input)
	stop()
	if err != nil {
		return err
	}
	if format == ExportJSON {
		c.noteGraphFile()
	}

	return c.writeFile(e.File, func(w io.Writer) error {
		warnings, err := format.write(w, run, options)
		c.warn(c.withIgnoredFlags(slices.Concat(run.Warnings, warnings))...)
		return err
	})
}

// check returns the format to write.
func (e *Export) check(c *Call) (ExportFormat, error) {
	if err := c.checkOutput(e.File); err != nil {
		return "", err
	}
	format, err := chooseFormat(c, "to", e.To, e.File, ExportFormats)
	switch {
	case err != nil:
		return "", err
	case format != ExportMPS && c.Flags.Has("by", "max-improvement", "limits", "effort", "budget", "goal"):
		return "", errors.New("--by and the flags for limits, effort, budget and goal are only for --to mps")
	case !format.isForEngine() && c.Flags.Has(slices.Concat(SettingsFlags, TimeModelFlags, []string{"margin"})...):
		return "", errors.New("--request, --host, --margin and time models are only for --to nextflow-config and snakemake-profile")
	case format == ExportPProf:
		return format, c.refuseTerminal(e.File, "export", "profile.pb.gz")
	}
	return format, nil
}

func (f ExportFormat) isForEngine() bool { return engineFormats[f].write != nil }

// write returns the format's own warnings, without those of the run.
func (f ExportFormat) write(w io.Writer, run *trace.Run, options advisor.Options) ([]trace.Warning, error) {
	switch f {
	case ExportDOT:
		return nil, export.DOT(w, run)
	case ExportPerfetto:
		return export.Perfetto(w, run)
	case ExportPProf:
		return export.PProf(w, run)
	case ExportMPS:
		return advisor.WriteMPS(w, run, options)
	case ExportFilter:
		return writeFilter(w, run)
	}
	return nil, run.WriteJSON(w)
}

func writeFilter(w io.Writer, run *trace.Run) ([]trace.Warning, error) {
	var warnings []trace.Warning
	short := advisor.ShortFunctions(run)
	if len(short) == 0 {
		warnings = append(warnings, trace.Warning{Message: "no function is short and frequent enough to filter"})
	}
	return warnings, export.ScorePFilter(w, short)
}
