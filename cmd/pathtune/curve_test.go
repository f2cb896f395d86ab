package main

import (
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

// The paths are a + b + c = 30, 19 + c and a + 19, and a unit of time costs 10 on each task. A unit off a and one off c give 28.
// From there each unit must come off both, until they are at their limits.
func TestTheCurveOfEffortInEveryFormat(t *testing.T) {
	curve := func(more ...string) string {
		return output(t, append([]string{"curve", testenv.Data("detour.json"), "--against", "effort", "--by", "task"}, more...)...)
	}
	expectWords(t, curve(), "20 6.7% 28 3", "60 13.3% 26 6", "Effort pays all the way to 60", "The gain is straight between rows.")
	expectWords(t, curve("--format", "csv"), "effort,predicted,gain 0,30,0 20,28,0.0666", "60,26,0.1333")

	var got struct {
		Complete bool
		Corners  []struct{ Effort, Predicted float64 }
	}
	decode(t, curve("--format", "json"), &got)
	expect(t, "the curve", got, "{true [{0 30} {20 28} {60 26}]}")
	expectWords(t, curve("--max-improvement", "0"), "No task shortens the run")
}

func TestTheCurveOfEffortRefuses(t *testing.T) {
	t.Chdir(testenv.Data(""))
	for line, want := range map[string]string{
		"curve detour.json --against effort --top 2":  "takes no --top",
		"curve detour.json --against effort --type a": "takes no --against",
		"curve detour.json --effort lines":            "needs --against effort",
		"curve nextflow --against effort":             "no exact curve of effort",
	} {
		status, message := statusAndNotes(t, strings.Fields(line)...)
		expect(t, line+" fails", status != 0, true)
		expectWords(t, message, want)
	}
}
