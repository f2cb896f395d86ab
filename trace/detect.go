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

// headOf returns a file's first bytes, which it leaves to be read, and those as text without the space around it.
func headOf(path string, content *bufio.Reader) (head, text []byte, err error) {
	head, err = content.Peek(content.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	text, err = io.ReadAll(textfile.Decode(bytes.NewReader(head)))
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return head, bytes.TrimSpace(text), nil
}

// detect tells a file's format from its head.
func detect(path string, content *bufio.Reader) (Format, error) {
	head, text, err := headOf(path, content)
	if err != nil {
		return "", err
	}
	if format := formatOf(head, text); format != "" {
		return format, nil
	}
	return "", fmt.Errorf("%s: %s", path, whyUnreadable(text))
}

// formatOf returns nothing if the format does not show.
func formatOf(head, text []byte) Format {
	for _, reader := range formatReaders {
		if reader.isBinary && reader.begins(head) || !reader.isBinary && reader.begins(text) {
			return reader.format
		}
	}
	return ""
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
	return "byte 0: this is neither an OTF2 anchor file (such as traces.otf2), a trace of PyTorch, a workflow engine's record, " +
		"a table with the columns id and duration, nor a graph as JSON, DOT, GXL, STG or DAGGEN"
}

func formatOfFile(path string) Format { return formatOf(headOfFile(path)) }

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// headOfFile returns nothing for a file that cannot be read. It leaves a pipe alone, which can be read only once.
func headOfFile(path string) (head, text []byte) {
	if !isRegularFile(path) {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil
	}
	defer file.Close()

	content, err := textfile.Unzipped(path, file)
	if err != nil {
		return nil, nil
	}
	head, text, _ = headOf(path, content)
	return head, text
}
