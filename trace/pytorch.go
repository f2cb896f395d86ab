package trace

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/pathtune/pathtune/internal/base/textfile"
	"github.com/pathtune/pathtune/trace/internal/ingest"
	"github.com/pathtune/pathtune/trace/internal/pytorch"
)

// isPyTorchTrace opens only files that are named like JSON.
func isPyTorchTrace(path string) bool {
	if !strings.Contains(strings.ToLower(filepath.Base(path)), ".json") {
		return false
	}
	_, text := headOfFile(path)
	return pytorch.IsTrace(text)
}

// pyTorchTracesIn returns the paths of those in a folder.
func pyTorchTracesIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // findInFolder has reported a folder that cannot be listed
	for _, name := range visibleFiles(entries) {
		if path := filepath.Join(folder, name); isPyTorchTrace(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// readPyTorch takes one rank's file, or a folder with those of several.
func readPyTorch(ctx context.Context, in input, options Options) (*ingest.Result, error) {
	paths := pyTorchTracesIn(in.path)
	if len(paths) == 0 && !isRegularFile(in.path) { // A pipe cannot be opened again.
		open := func() (io.ReadCloser, error) { return io.NopCloser(in.content), nil }
		return pytorch.Read(ctx, in.path, []pytorch.File{{Path: in.path, Open: open}})
	}
	if len(paths) == 0 {
		paths = []string{in.path}
	}

	var total int64
	onRead := func(bytes int) {
		if options.Progress != nil {
			options.Progress(bytes, total)
		}
	}
	var files []pytorch.File
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		total += info.Size()
		files = append(files, pytorch.File{Path: path, Open: func() (io.ReadCloser, error) { return textfile.OpenUnzipped(path, onRead) }})
	}
	return pytorch.Read(ctx, in.path, files)
}
