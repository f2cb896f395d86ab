package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/trace"
)

// ending is the end of a file's name, with the format that it promises. Formats have the names that --format and --to take.
type ending struct {
	suffix string
	format string
	// alsoFits is another format that keeps the promise, as Perfetto's does for .json.
	alsoFits string
}

// endings has a longer suffix before one that it ends in. Any other name, such as x.txt or x.out, promises nothing.
var endings = []ending{
	{".trace.json", "perfetto", "json"},
	{".json", "json", "perfetto"},
	{".jsonl", "jsonl", ""},
	{".csv", "csv", ""},
	{".md", "markdown", ""},
	{".markdown", "markdown", ""},
	{".html", "html", ""},
	{".htm", "html", ""},
	{".dot", "dot", ""},
	{".gv", "dot", ""},
	{".pb.gz", "pprof", ""},
	{".pprof", "pprof", ""},
	{".gz", "gzip", "pprof"},
	{".mps", "mps", ""},
	{".filter", "scorep-filter", ""},
}

// foreignSuffixes name formats that users may expect, and that no -o FILE writes.
var foreignSuffixes = []string{
	".otf2", ".gxl", ".stg", ".dax", ".mmd", ".graphml", ".lp", ".cubex",
	".tsv", ".xml", ".yaml", ".yml", ".toml", ".xls", ".xlsx", ".ods", ".parquet",
	".svg", ".png", ".jpg", ".jpeg", ".gif", ".pdf", ".ps", ".eps", ".tex", ".docx",
	".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst",
}

// endingOf returns the zero value for a name that promises nothing.
func endingOf(path string) ending {
	path = strings.ToLower(path)
	for _, known := range endings {
		if strings.HasSuffix(path, known.suffix) {
			return known
		}
	}
	for _, suffix := range foreignSuffixes {
		if strings.HasSuffix(path, suffix) {
			return ending{suffix: suffix, format: suffix[1:]}
		}
	}
	return ending{}
}

func (e ending) fits(format string) bool {
	return e.suffix == "" || format == e.format || format == e.alsoFits
}

func isPage(path string) bool { return endingOf(path).format == "html" }

// formatByName returns the one of a command's formats that a name promises, or else the first. It refuses any other promise.
func formatByName(path string, formats ...string) (string, error) {
	for _, known := range endings {
		if strings.HasSuffix(strings.ToLower(path), known.suffix) && slices.Contains(formats, known.format) {
			return known.format, nil
		}
	}
	promise := endingOf(path)
	if promise.fits(formats[0]) {
		return formats[0], nil
	}
	offered := strings.Join(formats, ", ")
	return "", fmt.Errorf("%s: the name promises %s, and -o writes only %s here", path, promise.format, offered)
}

// setFormatByName sets a flag such as --format from the name of the output. If the user has set it, that holds.
func setFormatByName(cmd *cobra.Command, flag, path string, formats []string) error {
	if cmd.Flags().Changed(flag) {
		warnOfEnding(cmd, path, strings.ToLower(cmd.Flag(flag).Value.String()))
		return nil
	}
	format, err := formatByName(path, formats...)
	if err != nil {
		return err
	}
	return cmd.Flags().Set(flag, format)
}

// warnOfEnding is for an output whose format the user has chosen by a flag, such as --to or --rankfile.
func warnOfEnding(cmd *cobra.Command, path, format string) {
	promise := endingOf(path)
	if promise.fits(format) {
		return
	}
	message := fmt.Sprintf("%s: the name promises %s, but it is written as %s", path, promise.format, format)
	report.Output{Notes: cmd.ErrOrStderr()}.Warn([]trace.Warning{{Message: message}})
}
