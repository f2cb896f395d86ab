package mpi_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

func copyOf(t testing.TB, archive string) string {
	folder := t.TempDir()
	mpitest.Must(t, os.CopyFS(folder, os.DirFS(testenv.Data(archive))))
	return folder
}

func contentOf(t *testing.T, path string) []byte {
	content, err := os.ReadFile(path)
	mpitest.Must(t, err)
	return content
}

// drawPosition draws evenly, since rapid's own ranges favour the start of a file.
func drawPosition(t *rapid.T, length int) int {
	const goldenRatio = 0x9e3779b97f4a7c15
	return int(rapid.Uint64().Draw(t, "position") * goldenRatio >> 32 % uint64(length))
}

func TestACutFileGivesAdviceWithTheLossOrOneLine(t *testing.T) {
	for archive, cuts := range map[string]int{"climate": 600, "threads": 380, "tachyon": 20} {
		folder := copyOf(t, archive)
		whole := mpitest.Read(t, folder, trace.Options{})
		paths := testenv.Glob(t, filepath.Join(folder, "traces", "*.evt"))

		testenv.Check(t, cuts, func(draw *rapid.T) {
			path := rapid.SampledFrom(paths).Draw(draw, "file")
			content := contentOf(t, path)
			testenv.Overwrite(t, path, content[:drawPosition(draw, len(content)-1)])
			defer testenv.Overwrite(t, path, content)

			run, err := trace.Read(t.Context(), folder, trace.Options{})
			if err != nil {
				if strings.Contains(err.Error(), "\n") {
					draw.Fatalf("the error is not one line: %v", err)
				}
				return
			}
			if _, err := advisor.Advise(t.Context(), run, advisor.Options{Top: 1, MaxImprovement: 0.3}); err != nil {
				draw.Fatal(err)
			}
			hasGrown := run.Messages.Matched > whole.Messages.Matched || run.Graph.Makespan() > 1.001*whole.Graph.Makespan()
			if hasGrown || !warning.Has(run.Warnings, warning.DamagedFiles) {
				draw.Fatalf("%s takes %v", mpitest.Codes(run), run.Graph.Makespan())
			}
		})
	}
}

func TestDamagedBytesGiveAGraphOrOneLine(t *testing.T) {
	folder := copyOf(t, "climate")
	for _, name := range []string{"traces.otf2", "traces.def", "traces/1.def", "traces/1.evt"} {
		path := filepath.Join(folder, name)
		content := contentOf(t, path)

		testenv.Check(t, 100, func(draw *rapid.T) {
			damaged := slices.Clone(content)
			for range 3 {
				damaged[drawPosition(draw, len(damaged))] = rapid.Byte().Draw(draw, "byte")
			}
			testenv.Overwrite(t, path, damaged)

			run, err := trace.Read(t.Context(), folder, trace.Options{})
			if err != nil && (strings.Contains(err.Error(), "\n") || !strings.Contains(err.Error(), folder)) {
				draw.Fatalf("%s: the error is not one line that names a file: %v", name, err)
			}
			if err == nil && !(mpitest.Without(t, run) >= 0) {
				draw.Fatalf("%s: the makespan is %v", name, mpitest.Without(t, run))
			}
		})
		testenv.Overwrite(t, path, content)
	}
}

// The run repeats itself, so its first half gives the gains of the whole.
func TestTheSoundPartIsKept(t *testing.T) {
	gainOf := func(run *trace.Run) float64 {
		return 1 - mpitest.Without(t, run, "ocean_solve", "radiation")/mpitest.Without(t, run)
	}
	folder := copyOf(t, "climate")
	whole := mpitest.Read(t, folder, trace.Options{})

	path := filepath.Join(folder, "traces", "0.evt")
	content := contentOf(t, path)
	testenv.Overwrite(t, path, content[:len(content)/2])
	half := mpitest.Read(t, folder, trace.Options{})
	if mpitest.Codes(half) != "damaged_files" || math.Abs(half.Measured/whole.Measured-0.5) > 0.05 {
		t.Errorf("got %v, and a length of %v of %v", half.Warnings, half.Measured, whole.Measured)
	}
	if math.Abs(gainOf(half)-gainOf(whole)) > 0.02 {
		t.Errorf("got a gain of %v, want %v", gainOf(half), gainOf(whole))
	}
	if _, err := trace.Read(t.Context(), folder, trace.Options{Strict: true}); err == nil || !strings.Contains(err.Error(), "0.evt") {
		t.Errorf("a strict reading gives %v", err)
	}

	mpitest.Must(t, os.Remove(path))
	if got := mpitest.Codes(mpitest.Read(t, folder, trace.Options{})); !strings.HasPrefix(got, "unreliable damaged_files") {
		t.Errorf("without the file: got %s", got)
	}
}
