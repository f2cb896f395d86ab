package lp

import (
	"slices"
	"strings"
	"testing"
)

func TestCLPIsLookedForInACondaEnvironment(t *testing.T) {
	t.Setenv("CONDA_PREFIX", "/opt/env")
	t.Setenv("PATHTUNE_CLP", "")
	for _, want := range []string{"libClp.so.1", "/opt/env/lib/libClp.so.1", "/opt/env/lib/libClp.dylib"} {
		if got := clpCandidates(); !slices.Contains(got, want) {
			t.Errorf("got %v, want %s among them", got, want)
		}
	}
}

func TestANamedLibraryIsTheOnlyOneTried(t *testing.T) {
	t.Setenv("PATHTUNE_CLP", t.TempDir()+"/missing.so")
	_, err := findCLP()
	if err == nil || !strings.Contains(err.Error(), "missing.so") || !strings.Contains(err.Error(), "PATHTUNE_CLP") {
		t.Errorf("got %v, want an error that names the file and the variable", err)
	}
}
