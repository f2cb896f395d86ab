package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
)

// expectParsed compares what a parser makes of each text with the value as it prints, or with "refused".
func expectParsed[T any](t *testing.T, parse func(string) (T, error), cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		value, err := parse(text)
		got := fmt.Sprint(value)
		if err != nil {
			got = "refused"
		}
		expect(t, text, got, want)
	}
}

func TestValuesWithUnits(t *testing.T) {
	expectParsed(t, parseEagerLimit, map[string]string{
		"4096": "4096", "64KiB": "65536", "1 m": "1048576", "0": "-1", "1.5": "refused", "9000000000g": "refused",
	})
	expectParsed(t, parseBandwidth, map[string]string{
		"2.5": "2.5", "1kB": "1000", "1KiB/s": "1024", "8kbit": "1000", "8Mb": "1e+06", "0": "refused", "fast": "refused",
	})
	expectParsed(t, parseTimeLimit, map[string]string{"2": "2s", "500ms": "500ms", "0": "refused"})
	expectParsed(t, parseRunTime, map[string]string{"2.5": "2.5", "800ms": "0.8", "0": "0", "-1": "refused"})
	expectParsed(t, parseProcessorCounts, map[string]string{"8, 2,8": "[2 8]", "2,": "refused", "0": "refused"})
}

func TestAListOfImprovementsKeepsCPlusPlusNames(t *testing.T) {
	names := rapid.SampledFrom([]string{"solve", "operator=", "operator==(a, b)", "map<int, 3>::at", "f(x=1)"})
	testenv.Check(t, 100, func(t *rapid.T) {
		var want []advisor.Improvement
		var items []string
		for _, name := range rapid.SliceOfN(names, 1, 4).Draw(t, "names") {
			quarters := rapid.IntRange(0, 4).Draw(t, "quarters")
			want = append(want, advisor.Improvement{Type: name, Share: float64(quarters) / 4})
			items = append(items, fmt.Sprintf("%s=%d%%", name, 25*quarters))
		}
		got, err := parseImprovements(strings.Join(items, rapid.SampledFrom([]string{",", ", "}).Draw(t, "separator")))
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v and %v, want %v", got, err, want)
		}
	})
}
