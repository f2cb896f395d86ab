package testenv

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// moduleRoot is found before any test leaves its package's folder.
var moduleRoot = findModuleRoot()

func findModuleRoot() string {
	folder, _ := os.Getwd()
	for folder != filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
		folder = filepath.Dir(folder)
	}
	return folder
}

// Data returns a path in the project's testdata folder.
func Data(path string) string { return filepath.Join(moduleRoot, "testdata", path) }

// Shared returns a path in the folder of reference data beside the checkout.
func Shared(t testing.TB, path string) string {
	t.Helper()
	full := filepath.Join(moduleRoot, "..", "shared", path)
	if _, err := os.Stat(full); err != nil {
		Absent(t, "the reference data in ../shared/%s is absent", path)
	}
	return full
}

// Glob returns the files that match a pattern. It fails if there are none, since a loop over them would then test nothing.
func Glob(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil {
		t.Fatal(err)
	}
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	return paths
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
