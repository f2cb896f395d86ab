package mpi_test

import (
	"path/filepath"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testenv/fuzzing"
	"github.com/pathtune/pathtune/trace"
)

// Each file of an archive of two ranks with threads and samples is fuzzed together with the others.
func FuzzArchive(f *testing.F) {
	folder := copyOf(f, "threads")
	names := []string{"traces.otf2", "traces.def", "traces/0.def", "traces/0.evt", "traces/4294967296.evt"}
	var seeds [][]byte
	for _, name := range names {
		seeds = append(seeds, []byte(testenv.Fixture(f, "threads/"+name)))
	}

	f.Add(seeds[0], seeds[1], seeds[2], seeds[3], seeds[4])
	f.Fuzz(func(t *testing.T, anchor, definitions, local, rank, thread []byte) {
		for i, data := range [][]byte{anchor, definitions, local, rank, thread} {
			testenv.Overwrite(t, filepath.Join(folder, names[i]), data)
		}
		fuzzing.CheckInput(t, filepath.Join(folder, names[0]), trace.Options{Format: trace.OTF2, MessageSizes: true})
	})
}
