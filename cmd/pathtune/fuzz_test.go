package main

import (
	"io"
	"testing"

	"github.com/pathtune/pathtune/internal/pipeline"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testenv/fuzzing"
)

// A results file is refused as bad input, or else its tables can be written.
func FuzzResults(f *testing.F) {
	path := testenv.Save(f, "r.jsonl", "")
	fuzzing.File(f, path, []string{testenv.Fixture(f, "results-v1.jsonl")}, func(t *testing.T) {
		status := run(t.Context(), []string{"bench", "merge", path}, io.Discard, io.Discard)
		if status > pipeline.StatusBadInput {
			t.Errorf("the status is %d", status)
		}
	})
}
