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
	var inputs []Input
	if _, err := os.ReadDir(dir); err != nil {
		return nil, err
	}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && isGraphName(entry.Name()) {
			inputs = append(inputs, Input{name, func() (*trace.Run, error) { return trace.Read(ctx, filepath.Join(dir, name), trace.Options{}) }})
		}
		return err
	})
	if err == nil && inputs == nil {
		err = fmt.Errorf("%s: the folder holds no graph file", dir)
	}
	return inputs, err
}

func isGraphName(name string) bool {
	endings := []string{".json", ".dot", ".gv", ".gxl", ".stg", ".txt"}
	return slices.Contains(endings, strings.ToLower(filepath.Ext(name))) && !strings.HasPrefix(name, ".")
}

// WouldChangeInputs reports whether writing a file at output would replace one of InputsIn a folder, or add one.
func WouldChangeInputs(output, dir string) bool { return paths.AmongFiles(output, dir, isGraphName) }
