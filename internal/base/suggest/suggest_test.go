package suggest

import (
	"slices"
	"testing"
)

func TestNearest(t *testing.T) {
	for _, c := range []struct {
		typed string
		names []string
		want  string
	}{
		{"a", nil, ""},
		{"a", []string{"b", "b"}, `; the nearest is "b"`},
		{"HEFT", []string{"minmin", "left", "heft", "lift"}, `; the nearest are "heft", "left", "lift"`},
		{"solve", []string{"salvo", "Mesh::solve(int)"}, `; the nearest are "Mesh::solve(int)", "salvo"`},
	} {
		if got := Nearest(c.typed, slices.Values(c.names)); got != c.want {
			t.Errorf("%s among %q: got %s, want %s", c.typed, c.names, got, c.want)
		}
	}
}
