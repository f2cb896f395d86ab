package trace

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/textfile"
	"github.com/pathtune/pathtune/trace/internal/academic"
	"github.com/pathtune/pathtune/trace/internal/graphfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
	"github.com/pathtune/pathtune/trace/internal/mpi"
)

// Format is a kind of input.
type Format string

// The formats that Read knows.
const (
	OTF2   Format = "otf2"
	JSON   Format = "json"
	DOT    Format = "dot"
	GXL    Format = "gxl"
	STG    Format = "stg"
	DAGGEN Format = "daggen"
)

// textFormats are told apart by how their text begins.
var textFormats = []struct {
	format Format
	begins *regexp.Regexp
	read   func(path string, text []byte) (*ingest.Result, error)
}{
	{JSON, regexp.MustCompile(`^\s*\{`), graphfile.Read},
	{DOT, regexp.MustCompile(`(?i)^(\s|(//|#).*|(?s:/\*.*?\*/))*(strict\s+)?(di)?graph\b`), academic.ReadDOT},
	{GXL, regexp.MustCompile(`(?s)^\s*(<[?!].*)?<gxl\b`), academic.ReadGXL},
	{STG, regexp.MustCompile(`^(\s|#.*)*\d+\s(\s|#.*)*0\s+\d+\s+0\s`), academic.ReadSTG},
	{DAGGEN, regexp.MustCompile(`(?i)^(\s|//.*)*NODE_COUNT\b`), academic.ReadDAGGEN},
}

// Formats returns all that Read knows.
func Formats() []Format {
	formats := []Format{OTF2}
	for _, f := range textFormats {
		formats = append(formats, f.format)
	}
	return formats
}

// DefaultEagerLimit is the size in bytes above which a send is taken to wait for its receive.
const DefaultEagerLimit = 64 << 10

// Options adjust Read. The zero value gives the defaults.
type Options struct {
	// Format is told from the content if it is empty.
	Format Format
	// WholeRun includes MPI_Init, MPI_Finalize and the code outside them.
	WholeRun bool
	// EagerLimit replaces DefaultEagerLimit if it is positive. If it is negative, every message with data waits.
	EagerLimit int64
	// Progress, if not nil, is told of each batch of bytes that was read, possibly from several goroutines at once.
	Progress func(bytes int, total int64)
}

// Read reads a graph file, an OTF2 anchor file, or the folder that holds one.
func Read(ctx context.Context, path string, options Options) (*Run, error) {
	path, err := resolve(path)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := bufio.NewReader(file)
	if options.Format == "" {
		if options.Format, err = detect(path, content); err != nil {
			return nil, err
		}
	}
	var result *ingest.Result
	switch options.Format {
	case OTF2:
		if options.EagerLimit == 0 {
			options.EagerLimit = DefaultEagerLimit
		}
		result, err = mpi.Read(ctx, path, mpi.Options{WholeRun: options.WholeRun, EagerLimit: uint64(max(options.EagerLimit, 0)), Progress: options.Progress})
	default:
		result, err = readText(path, content, options.Format)
	}
	if err != nil {
		return nil, err
	}
	return newRun(options.Format, result), nil
}

func readText(path string, content io.Reader, format Format) (*ingest.Result, error) {
	for _, f := range textFormats {
		if f.format == format {
			text, err := io.ReadAll(textfile.Decode(content))
			if err != nil {
				return nil, err
			}
			return f.read(path, text)
		}
	}
	return nil, fmt.Errorf("unknown input format %q", format)
}

// resolve finds the anchor file if path is a folder.
func resolve(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return path, err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return "", err
	}
	var anchors []string
	hasProfile := false
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == ".otf2" && !entry.IsDir() && !strings.HasPrefix(name, ".") {
			anchors = append(anchors, name)
		}
		hasProfile = hasProfile || filepath.Ext(entry.Name()) == ".cubex"
	}
	switch {
	case len(anchors) == 1:
		return filepath.Join(path, anchors[0]), nil
	case len(anchors) > 1:
		return "", fmt.Errorf("%s: the folder holds several traces; name one of %s", path, strings.Join(anchors, ", "))
	case hasProfile:
		return "", fmt.Errorf("%s: the folder holds a Score-P profile but no trace; run again with SCOREP_ENABLE_TRACING=true", path)
	}
	return "", fmt.Errorf("%s: the folder holds no OTF2 anchor file, such as traces.otf2", path)
}

func detect(path string, content *bufio.Reader) (Format, error) {
	head, err := content.Peek(content.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	text, err := io.ReadAll(textfile.Decode(bytes.NewReader(head)))
	text = bytes.TrimSpace(text)
	switch {
	case otf2.IsAnchor(head):
		return OTF2, nil
	case err != nil:
		return "", err
	case len(text) == 0:
		return "", fmt.Errorf("%s: the file is empty", path)
	}
	for _, f := range textFormats {
		if f.begins.Match(text) {
			return f.format, nil
		}
	}
	return "", fmt.Errorf("%s: byte 0: this is neither an OTF2 anchor file (such as traces.otf2) nor a graph as JSON, DOT, GXL, STG or DAGGEN", path)
}
