package mpi_test

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

func checkComplete(t *testing.T, name string, run *trace.Run) {
	t.Helper()
	makespan := mpitest.Without(t, run)
	if run.Messages.Matched == 0 || run.Messages.Unmatched > 0 || math.Abs(makespan/run.Measured-1) > 0.01 {
		t.Errorf("%s: messages %+v, makespan %v, measured %v", name, run.Messages, makespan, run.Measured)
	}
}

func TestReferenceArchives(t *testing.T) {
	for _, row := range testenv.Rows(t, testenv.Shared(t, "traces/otf2/INDEX.tsv")) {
		name := row[0]
		events := row[5]
		if strings.HasSuffix(name, ".tar.xz") { // the benchmark script checks that one
			continue
		}
		run := mpitest.Read(t, testenv.Shared(t, "traces/otf2/"+name), trace.Options{})
		if strconv.FormatInt(run.Events, 10) != events || strings.Contains(mpitest.Codes(run), "dynamic_work") {
			t.Errorf("%s: got %d events, want %s; warnings %s", name, run.Events, events, mpitest.Codes(run))
		}
		if strings.Contains(name, "scorep-tachyon") || strings.Contains(name, "scorep-lammps") {
			checkComplete(t, name, run)
		}
	}
}

func TestTachyon(t *testing.T) {
	var done, size atomic.Int64
	run := mpitest.Read(t, testenv.Data("tachyon"), trace.Options{Progress: func(bytes int, total int64) {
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

// The generator simulates its program step by step, with no graph, so running it again is an independent answer.
func TestReplayPredictsASimulatedRerun(t *testing.T) {
	program := synth.MPI{Ranks: 9, Roles: 3, Steps: 5000, Functions: 12, Barrier: 7, Jitter: 0.3, Seed: 4}
	dir := t.TempDir()
	before, err := program.WriteArchive(dir)
	mpitest.Must(t, err)
	program.Faster = mpitest.Times{synth.FunctionName(1): 1, synth.FunctionName(7): 1}
	after, err := program.WriteArchive(t.TempDir())
	mpitest.Must(t, err)

	run := mpitest.Read(t, dir, trace.Options{})
	now := mpitest.Without(t, run)
	predicted := mpitest.Without(t, run, synth.FunctionName(1), synth.FunctionName(7))
	if math.Abs(now-before) > 1e-9 || math.Abs(predicted-after) > 1e-9 || after >= before || mpitest.Codes(run) != "" {
		t.Errorf("got %v and %v, want %v and %v; warnings %v", now, predicted, before, after, run.Warnings)
	}
}
