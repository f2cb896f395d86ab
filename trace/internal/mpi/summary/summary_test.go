package summary_test

import (
	"strings"
	"testing"

	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

func TestFewSamples(t *testing.T) {
	for samples, want := range map[int]string{9: "few_samples unreliable", 100: "few_samples", 500: ""} {
		if got := mpitest.Codes(mpitest.Sampled(t, "8 "+strings.Repeat("f", samples))); got != want {
			t.Errorf("%d samples: got %q", samples, got)
		}
	}
}

func TestWarningsAndTheirNumbers(t *testing.T) {
	const waitForTurn = "+pthread_cond_wait; . 0 unlock,s1; . 0 lock,s2; -pthread_cond_wait;"
	for _, c := range []struct {
		ranks []string
		codes string
		// says has a part of each warning's message.
		says []string
	}{
		{
			ranks: []string{"a 5; cuSync 3; MPI_Put 1; MPI_Win_flush 1", "b 10"},
			codes: "gpu_ignored one_sided_ignored",
			says:  []string{"the 15% of the ranks' time", "spend 10% of"},
		},
		{
			ranks: []string{"a 6; . 4 off; . 0 on", "b 10"},
			codes: "measurement_off",
			says:  []string{"1 time, for 20% of"},
		},
		{
			ranks: []string{"MPI_Init 0; a 5", "MPI_Init 0; b 5; MPI_Finalize 0"},
			codes: "unfinished_ranks",
			says:  []string{"1 of 2 ranks"},
		},
		{
			ranks: []string{strings.Repeat("MPI_Send 0 send,p1;", 100), strings.Repeat("MPI_Recv 0 recv,p0;", 99)},
			codes: "unmatched_messages",
			says:  []string{"1 of 100 messages"},
		},
		{
			ranks: []string{strings.Repeat("MPI_Send 0 send,p1;", 100), strings.Repeat("MPI_Recv 0 recv,p0;", 98)},
			codes: "unreliable unmatched_messages",
			says:  []string{"% of the messages", "2 of 100 messages"},
		},
		{ranks: []string{"a 1; GOMP_task 0"}, codes: "openmp_tasks"},
		{ranks: []string{"a 1; GOMP_loop_dynamic_next 0"}, codes: "dynamic_loops"},
		{ranks: []string{"a 1;" + strings.Repeat(waitForTurn, 4)}},
		{ranks: []string{"a 1;" + strings.Repeat(waitForTurn, 5)}, codes: "thread_queues"},
	} {
		run := mpitest.Read(t, mpitest.Script(t, c.ranks...), trace.Options{})
		if mpitest.Codes(run) != c.codes {
			t.Errorf("got %v, want %q", run.Warnings, c.codes)
			continue
		}
		for i, part := range c.says {
			if !strings.Contains(run.Warnings[i].Message, part) {
				t.Errorf("%q lacks %q", run.Warnings[i].Message, part)
			}
		}
	}
}
