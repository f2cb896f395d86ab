package testenv

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// Fixture returns the text of a file in the project's testdata folder.
func Fixture(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(Data(path))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Save writes files, given as pairs of a name and a text, into a new temporary folder. It returns the path of the first.
func Save(t testing.TB, namesAndTexts ...string) string {
	t.Helper()
	folder := t.TempDir()
	for pair := range slices.Chunk(namesAndTexts, 2) {
		path := filepath.Join(folder, pair[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		Overwrite(t, path, []byte(pair[1]))
	}
	return filepath.Join(folder, namesAndTexts[0])
}

// Overwrite writes a file in a folder that exists.
func Overwrite(t testing.TB, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}
