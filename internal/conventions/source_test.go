package conventions

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
)

// sourceFile is a Go file of the module. Its path starts at the module's root.
type sourceFile struct {
	*ast.File
	path      string
	positions *token.FileSet
}

func (f sourceFile) folder() string          { return path.Dir(f.path) }
func (f sourceFile) isTest() bool            { return strings.HasSuffix(f.path, "_test.go") }
func (f sourceFile) line(pos token.Pos) int  { return f.positions.Position(pos).Line }
func (f sourceFile) place(n ast.Node) string { return f.positions.Position(n.Pos()).String() }

func parse(t *testing.T, name string, text []byte) sourceFile {
	t.Helper()
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	return sourceFile{file, name, positions}
}

func moduleFiles(t *testing.T) []sourceFile {
	t.Helper()
	var files []sourceFile
	root := os.DirFS("../..")
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata" || entry.Name() == "node_modules":
			return fs.SkipDir
		case entry.IsDir() || path.Ext(name) != ".go":
			return nil
		}
		text, err := fs.ReadFile(root, name)
		if err == nil {
			files = append(files, parse(t, name, text))
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("read %d files: %v", len(files), err)
	}
	return files
}
