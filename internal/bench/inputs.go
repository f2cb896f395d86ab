package bench

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/paths"
	"github.com/pathtune/pathtune/trace"
)

// Input is a graph that is read or made only when its turn comes.
type Input struct {
	Name string
	Read func() (*trace.Run, error)
}

// InputsIn returns the graph files in a folder and those below it, named by their path within it.
func InputsIn(ctx context.Context, dir string) ([]Input, error) {
	if _, err := os.ReadDir(dir); err != nil { // The walk's own error would not name the folder.
		return nil, err
	}

	var inputs []Input
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !isGraphName(entry.Name()) {
			return err
		}
		read := func() (*trace.Run, error) { return trace.Read(ctx, filepath.Join(dir, name), trace.Options{}) }
		inputs = append(inputs, Input{Name: name, Read: read})
		return nil
	})
	if err == nil && inputs == nil {
		return nil, fmt.Errorf("%s: the folder holds no graph file", dir)
	}
	return inputs, err
}

func isGraphName(name string) bool {
	endings := []string{".json", ".dot", ".gv", ".gxl", ".stg", ".txt"}
	return slices.Contains(endings, strings.ToLower(filepath.Ext(name))) && !strings.HasPrefix(name, ".")
}

// WouldChangeInputs reports whether writing a file at output would replace one of InputsIn a folder, or add one.
func WouldChangeInputs(output, dir string) bool { return paths.AmongFiles(output, dir, isGraphName) }

// seedOfInput gives each generated input of a suite random numbers of its own.
func seedOfInput(suiteSeed uint64, index int) uint64 { return suiteSeed<<32 | uint64(index) }
