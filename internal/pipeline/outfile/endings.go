package outfile

import (
	"fmt"
	"slices"
	"strings"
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
	{suffix: ".trace.json", format: "perfetto", alsoFits: "json"},
	{suffix: ".json", format: "json", alsoFits: "perfetto"},
	{suffix: ".jsonl", format: "jsonl"},
	{suffix: ".csv", format: "csv"},
	{suffix: ".md", format: "markdown"},
	{suffix: ".markdown", format: "markdown"},
	{suffix: ".html", format: "html"},
	{suffix: ".htm", format: "html"},
	{suffix: ".dot", format: "dot"},
	{suffix: ".gv", format: "dot"},
	{suffix: ".pb.gz", format: "pprof"},
	{suffix: ".pprof", format: "pprof"},
	{suffix: ".gz", format: "gzip", alsoFits: "pprof"},
	{suffix: ".mps", format: "mps"},
	{suffix: ".filter", format: "scorep-filter"},
	{suffix: ".config", format: "nextflow-config"},
	{suffix: ".yaml", format: "snakemake-profile"},
}

// foreignSuffixes name formats that users may expect, and that no -o FILE writes.
var foreignSuffixes = []string{
	".otf2", ".gxl", ".stg", ".dax", ".mmd", ".graphml", ".lp", ".cubex",
	".tsv", ".xml", ".yml", ".toml", ".xls", ".xlsx", ".ods", ".parquet",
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

// IsPage reports whether a name promises HTML.
func IsPage(path string) bool { return endingOf(path).format == "html" }

// FormatByName returns the one of a command's formats that a name promises, or the first if it promises nothing.
// It refuses a name that promises any other format.
func FormatByName[Format ~string](path string, formats ...Format) (Format, error) {
	for _, known := range endings {
		if strings.HasSuffix(strings.ToLower(path), known.suffix) && slices.Contains(formats, Format(known.format)) {
			return Format(known.format), nil
		}
	}
	promise := endingOf(path)
	if promise.fits(string(formats[0])) {
		return formats[0], nil
	}

	var offered []string
	for _, format := range formats {
		offered = append(offered, string(format))
	}
	return "", fmt.Errorf("%s: the name promises %s, and -o writes only %s here", path, promise.format, strings.Join(offered, ", "))
}

// Mismatch returns a warning's text if a name promises another format than it is written in, and otherwise "".
func Mismatch(path, format string) string {
	promise := endingOf(path)
	if promise.fits(format) {
		return ""
	}
	return fmt.Sprintf("%s: the name promises %s, but it is written as %s", path, promise.format, format)
}
