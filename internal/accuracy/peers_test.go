package accuracy

import (
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

// criticalTimes returns each function's time on the critical path. Scalasca counts MPI_Init in, so the whole run is read.
func criticalTimes(t *testing.T, archive string) map[string]float64 {
	t.Helper()
	run := read(t, testenv.Shared(t, "traces/otf2/"+archive), trace.Options{WholeRun: true})
	times := map[string]float64{}
	for _, entry := range advisor.FindCriticalPath(run, advisor.PathOptions{}).Profile {
		times[entry.Type] = entry.Critical
	}
	return times
}

// Each archive's rows open with its "total", the length of Scalasca's critical path. Only user functions are compared.
func TestCriticalTimesMatchScalasca(t *testing.T) {
	var ours map[string]float64
	var length, worst float64
	var traces, functions int
	for _, row := range testenv.Rows(t, testenv.Shared(t, "traces/otf2/SCALASCA.tsv")) {
		archive, function, theirs := row[0], row[1], number(t, row[2])
		if function == "total" {
			ours = criticalTimes(t, archive)
			length = theirs
			traces++
			continue
		}
		if strings.HasPrefix(function, "MPI_") {
			continue
		}

		time, isKnown := ours[function]
		if !isKnown {
			t.Errorf("%s: the profile lacks %s", archive, function)
		}
		percent := 100 * (time - theirs) / length
		t.Logf("%s %s: off by %+.2f%% of the run", archive, function, percent)
		worst = max(worst, math.Abs(percent))
		functions++
	}

	expectCount(t, "traces", traces, scalascaTraces)
	expectCount(t, "functions", functions, scalascaFunctions)
	expectFigure(t, "the worst difference", worst, scalascaError)
}

// The reader's own tests count the events of all the smaller archives.
func TestEventsOfTheLargeTraceMatchOTF2Print(t *testing.T) {
	packed := testenv.Shared(t, "traces/otf2/scorep-lammps-large-8.tar.xz")
	testenv.Program(t, "xz")
	folder := t.TempDir()
	if out, err := exec.CommandContext(t.Context(), testenv.Program(t, "tar"), "-xf", packed, "-C", folder).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}

	run := read(t, testenv.Glob(t, filepath.Join(folder, "*", "*.otf2"))[0], trace.Options{})
	expectCount(t, "events", int(run.Events), lammpsEvents)
	if run.Messages.Unmatched > 0 {
		t.Errorf("%d messages are unmatched", run.Messages.Unmatched)
	}
}

// The run is that of bench/solve.sh: "generate mpi --tasks 100000 --types 50", with that command's defaults.
func TestBudgetsReachTheOptimaOfHiGHS(t *testing.T) {
	program := synth.MPI{Ranks: 32, Roles: 4, Steps: 3124, Functions: 50, Barrier: 10, Jitter: 0.1, Seed: 1}
	folder := t.TempDir()
	_, err := program.WriteArchive(folder)
	check(t, err)
	run := read(t, folder, trace.Options{})

	for budget, published := range map[float64]string{50: highsOptimumFor50, 300: highsOptimumFor300} {
		plan, err := advisor.Advise(t.Context(), run, advisor.Options{Budget: &budget, MaxImprovement: 0.3, Solver: testenv.CLP(t)})
		check(t, err)
		expectFigure(t, "the optimum", plan.Predicted, published)
	}
}
