package report

import (
	"strconv"
	"testing"

	"github.com/pathtune/pathtune/internal/placement"
	"github.com/pathtune/pathtune/taskgraph"
)

func TestPhrases(t *testing.T) {
	number := taskNames(func(task taskgraph.Task) string { return strconv.Itoa(int(task)) })
	for want, got := range map[string]string{
		"a":                     joinWith("or", []string{"a"}),
		"a, b or c":             joinWith("or", []string{"a", "b", "c"}),
		"A. B.":                 joinSentences("", "A.", "", "B."),
		"a, b, c":               firstFewNames([]string{"a", "b", "c"}),
		"a, b, c and 2 more":    firstFewNames([]string{"a", "b", "c", "d", "e"}),
		"+b +c −a":              changeOfChoice([]string{"a"}, []string{"b", "c"}),
		"0-2, 4, 6-7":           ranksOn(placement.Placement{1, 1, 1, 0, 1, 2, 1, 1}, 1),
		"|abc==":                string(taskBar("abc", 6)),
		"|==":                   string(taskBar("abc", 3)),
		"…/solver/pressure.c:7": briefSource(taskgraph.Function{File: "/home/someone/ocean/solver/pressure.c", Line: 7}),

		"1 → 2 → 3 → 4 → 5 → … → 8 → 9 → 10 → 11 → 12": number.route([]taskgraph.Task{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
