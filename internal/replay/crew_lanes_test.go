package replay_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
)

func TestDealtJobsGetFreeLanesOfTheirCrew(t *testing.T) {
	testenv.Check(t, 40, func(r *rapid.T) {
		program, shares := drawLoops(r)
		kind := rapid.SampledFrom([]string{`"threads"`, `"ranks"`}).Draw(r, "kind")
		model := modelOf(readText(t, "loops.json", strings.Replace(program.file(), `"threads"`, kind, 1)))
		x := sharesOf(model, shares)
		checkTimetable(r, model, x)
		if lanes := model.Timetable(x).Lanes; len(lanes) != program.threads {
			r.Fatalf("the lanes are %v, for %d workers", lanes, program.threads)
		}

		recorded := model.Timetable(nil).Lane
		if replayed := model.Timetable(make(replay.Shares, len(x))).Lane; !slices.Equal(replayed, recorded) {
			r.Fatalf("with the recorded times, the lanes are %v in place of %v", replayed, recorded)
		}
	})
}

func TestLanesOfRealPatternsDoNotOverlap(t *testing.T) {
	inputs, _ := filepath.Glob(filepath.Join(testenv.Data("dealt"), "*")) // The pattern is valid.
	if len(inputs) == 0 {
		t.Fatal("there are no recordings")
	}
	for _, input := range inputs {
		model := modelOf(read(t, input))
		t.Run(filepath.Base(input), func(t *testing.T) {
			testenv.Check(t, 3, func(r *rapid.T) {
				x := make(replay.Shares, model.Types().Len())
				for k := range x {
					if model.Types().Function(k).Kind == taskgraph.Code {
						x[k] = rapid.SampledFrom([]float64{0.7, 0, 0.3}).Draw(r, "share")
					}
				}
				checkTimetable(r, model, x)
				further := model.Timetable(x).Lanes[len(model.Types().Graph().Processors()):]
				areOfMaster := slices.Equal(slices.Compact(further), []string{"rank0, meanwhile"})
				hasWorkingMaster := slices.Contains([]string{"foreman.json.gz", "alternator.json.gz"}, filepath.Base(input))
				if len(further) > 0 && (!areOfMaster || !hasWorkingMaster) {
					r.Fatalf("there are the further lanes %v", further)
				}
			})
		})
	}
}
