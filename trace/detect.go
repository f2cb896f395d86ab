package trace

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/trace/internal/workflow"
)

// detect tells a file's format from its first bytes, which it leaves to be read.
func detect(path string, content *bufio.Reader) (Format, error) {
	head, err := content.Peek(content.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	text, err := io.ReadAll(textfile.Decode(bytes.NewReader(head)))
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	text = bytes.TrimSpace(text)

	for _, reader := range formatReaders {
		if reader.isBinary && reader.begins(head) || !reader.isBinary && reader.begins(text) {
			return reader.format, nil
		}
	}
	return "", fmt.Errorf("%s: %s", path, whyUnreadable(text))
}

var commentBeforeJSON = regexp.MustCompile("^((//|/\\*|#|```).*\\s+)+[{[]")

// whyUnreadable words the refusal of a text that no format begins with.
func whyUnreadable(text []byte) string {
	switch {
	case len(text) == 0:
		return "the file is empty"
	case commentBeforeJSON.Match(text):
		return "JSON allows no comment or Markdown fence: remove the lines before the first bracket"
	case workflow.IsDAG(text):
		return "this is a drawing of a Nextflow DAG, which has no times: give the run's trace as the input, and this with --dag"
	}
	return "byte 0: this is neither an OTF2 anchor file (such as traces.otf2), a workflow engine's record, " +
		"a table with the columns id and duration, nor a graph as JSON, DOT, GXL, STG or DAGGEN"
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
