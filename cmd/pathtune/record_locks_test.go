package main

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/otf2"
)

// turnsIn returns how often each lock of a recording was taken, and how many of those turns have a record.
func turnsIn(t *testing.T, folder string) (turns, noted map[uint32]int) {
	turns = map[uint32]int{}
	noted = map[uint32]int{}
	merged := 0
	forEachEvent(t, folder, func(event *otf2.Event) {
		switch {
		case event.Kind == otf2.ParameterValue && event.Parameter == otf2.MergedLockCalls:
			merged = int(event.Serial)
		case event.Kind == otf2.AcquireLock:
			turns[event.Lock] += 1 + merged
			noted[event.Lock]++
			merged = 0
		}
	})
	return turns, noted
}

// The program's comments count its turns. Those at the first lock are long enough to be noted one by one.
func (m mpi) turnsAtLocks() {
	m.Setenv("OMP_WAIT_POLICY", "passive")
	for _, compiler := range []string{"gcc", "clang"} {
		program := m.buildWith(compiler, "turns.c", "-fopenmp")
		for _, threads := range []int{1, 2} {
			m.Setenv("OMP_NUM_THREADS", fmt.Sprint(threads))
			r := m.record(program)
			turns, noted := turnsIn(m.T, r.folder)
			want := []int{threads, threads * 1500, threads * 20_000, threads * 20_001, threads * 20_002}
			if compiler == "gcc" {
				want = append(want, threads*20_003)
			}
			if got := slices.Sorted(maps.Values(turns)); r.status != 0 || !slices.Equal(got, want) {
				m.Errorf("%s on %d: status %d, and turns %v, want %v", compiler, threads, r.status, got, want)
			}
			for lock, all := range turns {
				isQuick := all >= 20_000
				if isQuick && noted[lock] > all/2 || !isQuick && noted[lock] != all {
					m.Errorf("%s on %d: %d of %d turns are noted", compiler, threads, noted[lock], all)
				}
			}
		}
	}
}

// The gains are worked out in the program. On a busy machine they vary, but they are 0 if the sleeps count as work.
func (m mpi) polling() {
	program := m.buildWith("cc", "polling-main.c", "-pthread")
	for way, isWait := range map[string]bool{"atomic": true, "locked": true, "timeouts": true, "watched": true, "timed": false} {
		got := ask(m.T, "whatif", m.record(program, way).folder, "--improve", "job=50%")
		if saved := got.Makespan - got.Predicted; (saved > 0.02) != isWait || (got.count("sleeping_loop") > 0) == isWait {
			m.Errorf("%s: got %+v", way, got)
		}
	}
}
