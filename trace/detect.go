package trace

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/academic"
	"github.com/pathtune/pathtune/trace/internal/graphfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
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
)

func beginsWith(pattern string) func([]byte) bool { return regexp.MustCompile(pattern).Match }

// textFormats are told apart by how their text begins, in this order.
var textFormats = []struct {
	format Format
	limit  int64 // in bytes
	begins func(head []byte) bool
	read   func(path string, text []byte) (*ingest.Result, error)
}{
	{WfFormat, 4 << 30, beginsWith(`(?s)^\{.*("schemaVersion"\s*:\s*"?\d|"workflow"\s*:\s*\{)`), workflow.ReadWfFormat},
	{JSON, 4 << 30, beginsWith(`^\{`), graphfile.Read},
	{GoBuild, 1 << 30, beginsWith(`(?s)^\[\s*\{.*"Mode"\s*:`), workflow.ReadGoBuild},
	{DOT, 256 << 20, beginsWith(`(?i)^(\s|(//|#).*|(?s:/\*.*?\*/))*(strict\s+)?(di)?graph\b[^,;{]*\{`), academic.ReadDOT},
	{GXL, 1 << 30, beginsWith(`(?s)^(<[?!].*)?<gxl\b`), academic.ReadGXL},
	{DAX, 1 << 30, beginsWith(`(?s)^(<[?!].*)?<(\w+:)?adag\b`), workflow.ReadDAX},
	{STG, 256 << 20, beginsWith(`^(\s|#.*)*\d+\s(\s|#.*)*0\s+\d+\s+0\s`), academic.ReadSTG},
	{DAGGEN, 256 << 20, beginsWith(`(?i)^(\s|//.*)*NODE_COUNT\b`), academic.ReadDAGGEN},
	{Nextflow, 1 << 30, workflow.IsNextflow, nil}, // which needs its DAG too
	{Table, 1 << 30, workflow.IsTable, workflow.ReadTable},
}

// Formats returns all that Read knows.
func Formats() []Format {
	formats := []Format{OTF2, Snakemake}
	for _, f := range textFormats {
		formats = append(formats, f.format)
	}
	return formats
}

func detect(path string, content *bufio.Reader) (Format, error) {
	head, err := content.Peek(content.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	text, err := io.ReadAll(textfile.Decode(bytes.NewReader(head)))
	text = bytes.TrimSpace(text)
	switch {
	case otf2.IsAnchor(head):
		return OTF2, nil
	case workflow.IsTar(head):
		return Snakemake, nil
	case err != nil:
		return "", err
	case len(text) == 0:
		return "", fmt.Errorf("%s: the file is empty", path)
	}
	isDAG := workflow.IsDAG(text)
	for _, f := range textFormats {
		if f.begins(text) && (f.format != DOT || !isDAG) {
			return f.format, nil
		}
	}
	if isDAG {
		return "", fmt.Errorf("%s: this is a drawing of a Nextflow DAG, which has no times: give the run's trace as the input, and this with --dag", path)
	}
	return "", fmt.Errorf("%s: byte 0: this is neither an OTF2 anchor file (such as traces.otf2), a workflow engine's record, "+
		"a table with the columns id and duration, nor a graph as JSON, DOT, GXL, STG or DAGGEN", path)
}

// resolve returns what to read in a folder, and its format if that shows.
func resolve(folder string, format Format) (string, Format, error) {
	entries, err := os.ReadDir(folder)
	if err != nil || format == Snakemake {
		return folder, format, err
	}
	namesOf := func(isWanted func(name string) bool) (names []string) {
		for _, entry := range entries {
			if name := entry.Name(); !entry.IsDir() && !strings.HasPrefix(name, ".") && isWanted(name) {
				names = append(names, name)
			}
		}
		return names
	}
	traces := namesOf(isAnchorName)
	if len(traces) == 0 && format == "" && workflow.SnakemakeMetadata(folder) != "" {
		return folder, Snakemake, nil
	}
	if len(traces) == 0 {
		traces = namesOf(func(name string) bool { return isNextflowTrace(filepath.Join(folder, name)) })
	}
	switch {
	case len(traces) == 1:
		return filepath.Join(folder, traces[0]), format, nil
	case len(traces) > 1:
		for i, name := range traces {
			traces[i] = printable.Shell(name)
		}
		return "", "", fmt.Errorf("%s: the folder holds several traces; name one of %s", folder, strings.Join(traces, ", "))
	case slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.IsDir() && entry.Name() == "spool" }):
		return "", "", fmt.Errorf("%s: the recording is still running, or was killed; if it was killed, write its trace with: "+
			"pathtune record --finish %s", folder, printable.Shell(folder))
	case len(namesOf(func(name string) bool { return filepath.Ext(name) == ".cubex" })) > 0:
		return "", "", fmt.Errorf("%s: the folder holds a Score-P profile but no trace; run again with SCOREP_ENABLE_TRACING=true", folder)
	case len(numberedRuns(folder)) > 0:
		return resolveRuns(folder, format)
	}
	return "", "", fmt.Errorf("%s: the folder holds no OTF2 anchor file, such as traces.otf2, no Nextflow trace and no .snakemake/metadata", folder)
}

func isAnchorName(name string) bool { return filepath.Ext(name) == ".otf2" }

func isNextflowTrace(path string) bool {
	_, extensions, _ := strings.Cut(strings.ToLower(filepath.Base(path)), ".")
	if !slices.ContainsFunc([]string{"txt", "tsv", "csv"}, func(extension string) bool { return strings.Contains(extensions, extension) }) {
		return false
	}
	return formatOfFile(path) == Nextflow
}

// formatOfFile returns nothing if the format does not show. It leaves a pipe alone, which can be read only once.
func formatOfFile(path string) Format {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, err := textfile.Unzipped(path, file)
	if err != nil {
		return ""
	}
	format, _ := detect(path, content)
	return format
}
