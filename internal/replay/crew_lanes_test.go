package replay_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testenv"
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
