package accuracy

import (
	"strconv"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/trace"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string, options trace.Options) *trace.Run {
	t.Helper()
	run, err := trace.Read(t.Context(), path, options)
	check(t, err)
	return run
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(text, 64)
	check(t, err)
	return value
}

// expectFigure rounds a measured value to as many decimals as the published figure has, and wants the two equal.
func expectFigure(t *testing.T, what string, measured float64, published string) {
	t.Helper()
	_, decimals, _ := strings.Cut(published, ".")
	if strconv.FormatFloat(measured, 'f', len(decimals), 64) != published {
		t.Errorf("%s is %v, and should be %s", what, measured, published)
	}
}

func expectCount(t *testing.T, what string, counted, published int) {
	t.Helper()
	if counted != published {
		t.Errorf("there are %d %s, and the docs say %d", counted, what, published)
	}
}
