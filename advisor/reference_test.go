package advisor_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/trace"
)

func read(t testing.TB, path string, options trace.Options) *trace.Run {
	t.Helper()
	run, err := trace.Read(t.Context(), path, options)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func number(t testing.TB, text string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func codes(warnings []trace.Warning) string {
	var list []string
	for _, w := range warnings {
		list = append(list, w.Code)
	}
	return strings.Join(list, " ")
}
