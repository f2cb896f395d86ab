package mpi

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/base/memory"
	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/trace/internal/mpi/decode"
	"github.com/pathtune/pathtune/trace/internal/mpi/farm"
)

func TestTraceThatDoesNotFitIsRefused(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "run")
	if _, err := (synth.MPI{Ranks: 64, Roles: 2, Steps: 1000, Functions: 9, Barrier: 10}).WriteArchive(folder); err != nil {
		t.Fatal(err)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2)) // Each further core would begin one more file.

	// Its graph has 64,000 tasks with four pieces of work of 12 bytes each, so it needs over 3 MB.
	for bytes, wantsRefusal := range map[int64]bool{1 << 20: true, 100 << 20: false} {
		source, err := open(filepath.Join(folder, "traces.otf2"), decode.Options{})
		if err != nil {
			t.Fatal(err)
		}
		files := make(chan int, 1000)
		source.Progress = func(bytes int, _ int64) { files <- bytes }
		runtime.GC()
		_, _, err = buildGraph(t.Context(), "run", source, farm.ModeOf(nil), memory.NewRoom(bytes))

		isRefused := err != nil && strings.Contains(err.Error(), "srun pathtune advise TRACE --distributed")
		if isRefused != wantsRefusal || isRefused != (err != nil) || isRefused != (len(files) < 64) {
			t.Errorf("with %d bytes, %d files are read: %v", bytes, len(files), err)
		}
	}
}
