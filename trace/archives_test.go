package trace_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

func checkComplete(t *testing.T, name string, run *trace.Run) {
	t.Helper()
	if makespan := without(t, run); run.Messages.Matched == 0 || run.Messages.Unmatched > 0 || math.Abs(makespan/run.Measured-1) > 0.01 {
		t.Errorf("%s: messages %+v, makespan %v, measured %v", name, run.Messages, makespan, run.Measured)
	}
}

func TestReferenceArchives(t *testing.T) {
	for _, row := range testenv.Rows(t, testenv.Shared(t, "traces/otf2/INDEX.tsv")) {
		name, events := row[0], row[5]
		if strings.HasSuffix(name, ".tar.xz") { // the benchmark script checks that one
			continue
		}
		run := read(t, testenv.Shared(t, "traces/otf2/"+name), trace.Options{})
		if strconv.FormatInt(run.Events, 10) != events || strings.Contains(codes(run), "dynamic_work") {
			t.Errorf("%s: got %d events, want %s; warnings %s", name, run.Events, events, codes(run))
		}
		if strings.Contains(name, "scorep-tachyon") || strings.Contains(name, "scorep-lammps") {
			checkComplete(t, name, run)
		}
	}
}

func TestTachyon(t *testing.T) {
	var done, size atomic.Int64
	run := read(t, testenv.Data("tachyon"), trace.Options{Progress: func(bytes int, total int64) {
		done.Add(int64(bytes))
		size.Store(total)
	}})
	checkComplete(t, "tachyon", run)
	if run.Events != 223222 || run.Messages.Matched != 192 { // as otf2-print counts them
		t.Errorf("got %d events and %+v", run.Events, run.Messages)
	}
	if done.Load() == 0 || done.Load() != size.Load() {
		t.Errorf("progress ended at %d of %d", done.Load(), size.Load())
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := trace.Read(ended, testenv.Data("tachyon"), trace.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
}

func TestDamagedBytesGiveAGraphOrOneLine(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(testenv.Data("climate"))))
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range []string{"traces.otf2", "traces.def", "traces/1.def", "traces/1.evt"} {
		path := filepath.Join(dir, name)
		whole, err := os.ReadFile(path)
		check(t, err)
		for range 100 {
			damaged := append([]byte{}, whole...)
			for range 3 {
				damaged[random.IntN(len(damaged))] = byte(random.IntN(256) >> random.IntN(8))
			}
			check(t, os.WriteFile(path, damaged, 0o600))
			run, err := trace.Read(t.Context(), dir, trace.Options{})
			if err != nil && (strings.Contains(err.Error(), "\n") || !strings.Contains(err.Error(), dir)) {
				t.Fatalf("%s: the error is not one line that names a file: %v", name, err)
			}
			if err == nil && !(without(t, run) >= 0) {
				t.Fatalf("%s: the makespan is %v", name, without(t, run))
			}
		}
		check(t, os.WriteFile(path, whole, 0o600))
	}
}
