// Package testenv finds what tests need from outside their package, and skips a test where that is absent.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/lp"
)

// root is found before any test leaves its package's folder.
var root = func() string {
	folder, _ := os.Getwd()
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	return folder
}()

// Data returns a path in the project's testdata folder.
func Data(path string) string { return filepath.Join(root, "testdata", path) }

// Shared returns a path in the folder of reference data beside the checkout.
func Shared(t testing.TB, path string) string {
	t.Helper()
	full := filepath.Join(root, "..", "shared", path)
	if _, err := os.Stat(full); err != nil {
		t.Skipf("the reference data in ../shared/%s is absent", path)
	}
	return full
}

// Program returns the path of an installed program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("%s is not installed", name)
	}
	return path
}

// Rows returns the cells of a tab-separated file, without its header.
func Rows(t testing.TB, path string) [][]string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var rows [][]string
	for line := range strings.Lines(string(text)) {
		rows = append(rows, strings.Split(strings.TrimRight(line, "\n"), "\t"))
	}
	if len(rows) < 2 {
		t.Fatalf("%s has no rows", path)
	}
	return rows[1:]
}

// OnEachSolver runs a test once with gonum, and once with CLP where that is installed.
func OnEachSolver(t *testing.T, test func(*testing.T, lp.Solver)) {
	t.Run("gonum", func(t *testing.T) { test(t, lp.Gonum()) })
	t.Run("clp", func(t *testing.T) { test(t, CLP(t)) })
}

// CLP returns that solver.
func CLP(t testing.TB) lp.Solver {
	t.Helper()
	solver, err := lp.CLP()
	if err != nil {
		t.Skip(err)
	}
	return solver
}
