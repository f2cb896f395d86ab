package advisor_test

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

func TestAnotherSolverFindsTheSameOptimumInTheExport(t *testing.T) {
	program, path := testenv.Program(t, "clp"), filepath.Join(t.TempDir(), "graph.mps")
	_, small, _ := randomRun(t, 4)
	for _, run := range []*trace.Run{small, {Graph: mpiGraph(t, synth.MPI{Ranks: 8, Roles: 3, Steps: 50, Functions: 12, Barrier: 6, Jitter: 0.2, Seed: 1})}} {
		for _, options := range []advisor.Options{{}, {Budget: new(40.0)}, {Goal: new(0.1)}} {
			options.MaxImprovement = 0.3
			var text bytes.Buffer
			if _, err := advisor.WriteMPS(&text, run, options); err != nil || os.WriteFile(path, text.Bytes(), 0o600) != nil {
				t.Fatal("the program was not written: ", err)
			}
			out, err := exec.CommandContext(t.Context(), program, path, "-solve").Output()
			found := regexp.MustCompile(`Optimal objective (\S+)`).FindSubmatch(out)
			if err != nil || found == nil {
				t.Fatalf("%v: %s", err, out)
			}
			plan := advise(t, run, options)
			got := plan.Predicted
			if options.Goal != nil {
				got = plan.Effort
			}
			if want := number(t, string(found[1])); math.Abs(got/want-1) > 1e-5 {
				t.Errorf("%+v: got %v, and clp %v", options, got, want)
			}
		}
	}
}
