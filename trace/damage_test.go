package trace_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

func copyOf(t *testing.T, archive string) string {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(testenv.Data(archive))))
	return dir
}

func TestACutFileGivesAdviceWithTheLossOrOneLine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for archive, cuts := range map[string]int{"climate": 600, "threads": 380, "tachyon": 20} {
		dir := copyOf(t, archive)
		whole := read(t, dir, trace.Options{})
		paths, _ := filepath.Glob(filepath.Join(dir, "traces", "*.evt"))
		for range cuts {
			path := paths[random.IntN(len(paths))]
			data, err := os.ReadFile(path)
			check(t, err)
			at := random.IntN(len(data) - 1)
			check(t, os.WriteFile(path, data[:at], 0o600))
			run, err := trace.Read(t.Context(), dir, trace.Options{})
			if err == nil {
				_, err = advisor.Advise(t.Context(), run, advisor.Options{Top: 1, MaxImprovement: 0.3})
				check(t, err)
				if !strings.Contains(codes(run), "damaged_files") || run.Messages.Matched > whole.Messages.Matched || without(t, run) > 1.001*without(t, whole) {
					t.Errorf("%s cut at %d: %s takes %v", path, at, codes(run), without(t, run))
				}
			} else if strings.Contains(err.Error(), "\n") {
				t.Errorf("%s cut at %d: %v", path, at, err)
			}
			check(t, os.WriteFile(path, data, 0o600))
		}
	}
}

// The run repeats itself, so its first half gives the gains of the whole.
func TestTheSoundPartIsKept(t *testing.T) {
	dir := copyOf(t, "climate")
	whole, path := read(t, dir, trace.Options{}), filepath.Join(dir, "traces", "0.evt")
	data, err := os.ReadFile(path)
	check(t, err)
	check(t, os.WriteFile(path, data[:len(data)/2], 0o600))
	half := read(t, dir, trace.Options{})
	gain := func(run *trace.Run) float64 { return 1 - without(t, run, "ocean_solve", "radiation")/without(t, run) }
	if codes(half) != "damaged_files" || math.Abs(half.Measured/whole.Measured-0.5) > 0.05 || math.Abs(gain(half)-gain(whole)) > 0.02 {
		t.Errorf("got %v, a length of %v and a gain of %v against %v", half.Warnings, half.Measured, gain(half), gain(whole))
	}
	if _, err := trace.Read(t.Context(), dir, trace.Options{Strict: true}); err == nil || !strings.Contains(err.Error(), "0.evt") {
		t.Errorf("got %v", err)
	}
	check(t, os.Remove(path))
	if got := codes(read(t, dir, trace.Options{})); !strings.HasPrefix(got, "unreliable damaged_files") {
		t.Errorf("without the file: got %s", got)
	}
}

func TestGapsAndMissingExits(t *testing.T) {
	checkRules(t, map[string]rule{
		// Of three messages, the receiver's record lacks the second. Its last receive is for the third.
		"no match is invented across a gap": {
			ranks: []string{"MPI_Send 0 send,p1; a 1; MPI_Send 0 send,p1; b 9; MPI_Send 0 send,p1", "MPI_Recv 0 recv,p0; . 2 off; . 0 on; MPI_Recv 8 recv,p0; c 1"},
			want:  times{"b": 3}, warnings: "unreliable unmatched_messages measurement_off",
		},
		"nor of collectives": {
			ranks: []string{"a 1; MPI_Barrier 0 coll; b 9; MPI_Barrier 0 coll", ". 2 off; . 0 on; MPI_Barrier 8 coll; c 1"},
			want:  times{"b": 3}, warnings: "incomplete_collectives measurement_off",
		},
		"nor behind a receive that never completes": {
			ranks: []string{"MPI_Send 0 send,p1; a 5; MPI_Send 0 send,p1", "MPI_Irecv 0 post,r1; MPI_Recv 5 recv,p0"}, warnings: "unreliable unmatched_messages",
		},
		"a call that is never left ends at the next": {
			ranks: []string{"+MPI_Send; . 0 send,p1; MPI_Send 0 send,p1; a 5; MPI_Send 0 send,p1", "MPI_Recv 0 recv,p0; MPI_Recv 0 recv,p0; MPI_Recv 5 recv,p0"},
			want:  times{"main a": 0}, warnings: "bad_nesting",
		},
	})
}

// Rank 0 works for 3 and rank 1 for 1 in each of 30 rounds. The clock of the second is off, and may run at another rate.
func TestClocksAreRepaired(t *testing.T) {
	for name, calls := range map[string][2]string{
		"collectives": {"MPI_Barrier 0 coll", "MPI_Barrier %v coll"}, "messages": {"MPI_Send 0 send,p1; MPI_Recv 0 recv,p1", "MPI_Recv %v recv,p0; MPI_Send 0 send,p0"},
	} {
		for _, clock := range [][2]float64{{93, 1}, {102.5, 1}, {1000, 1.01}, {100, 0.99}} {
			dir := script(t, "@100;"+strings.Repeat("a 3;"+calls[0]+";", 30), fmt.Sprint("@", clock[0], ";")+strings.Repeat(fmt.Sprintf("b %v;"+calls[1]+";", clock[1], 2*clock[1]), 30))
			run := read(t, dir, trace.Options{})
			if got := without(t, run, "a"); !strings.Contains(codes(run), "clocks_repaired") || math.Abs(got-30) > 0.2 || math.Abs(run.Measured-90) > 0.2 {
				t.Errorf("%s, %v: got %v of %v, and %v", name, clock, got, run.Measured, run.Warnings)
			}
			if _, err := trace.Read(t.Context(), dir, trace.Options{Strict: true}); err == nil {
				t.Errorf("%s, %v: it passes as sound", name, clock)
			}
		}
	}
}
