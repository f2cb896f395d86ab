package testenv

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSavedFilesReadBackAsRows(t *testing.T) {
	folder := filepath.Dir(Save(t, "first", "", "deep/table.tsv", "a\tb\n1\t\n2\t3\n"))
	got := Rows(t, Glob(t, filepath.Join(folder, "*", "*.tsv"))[0])
	if want := [][]string{{"1", ""}, {"2", "3"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPropertyGetsTheSameCasesEachTime(t *testing.T) {
	var drawn [2][]int
	for i := range drawn {
		Check(t, 7, func(r *rapid.T) { drawn[i] = append(drawn[i], rapid.Int().Draw(r, "number")) })
	}
	if len(drawn[0]) != 7 || !slices.Equal(drawn[0], drawn[1]) {
		t.Errorf("got %v", drawn)
	}
}
