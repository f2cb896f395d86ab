package naming_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/taskgraph"
)

func typesOf(t *testing.T, names ...string) *taskgraph.Types {
	return testrun.Serial(t, names...).Graph.Types(taskgraph.ByFunction)
}

func TestShortNamesAreFound(t *testing.T) {
	types := typesOf(t, "void ns::f(int)", "g(int)", "g(double)", "RNASEQ:ALIGN", "h(int)", "h")
	for name, want := range map[string]string{"ns::f": "void ns::f(int)", "g(int)": "g(int)", "ALIGN": "RNASEQ:ALIGN", "h": "h"} {
		if k, err := naming.FindType(types, name); err != nil || types.Name(k) != want {
			t.Errorf("%s: got %s, %v, want %s", name, types.Name(k), err, want)
		}
	}
}

func TestAWrongNameSaysWhy(t *testing.T) {
	types := typesOf(t, "void ns::f(int)", "g(int)", "g(double)", "MPI_Send")
	for name, want := range map[string]string{"g": "could mean 2", "MPI_Send": "not code", "f": `nearest are "void ns::f(int)"`} {
		_, err := naming.FindType(types, name)
		wrong, isAboutName := errors.AsType[*naming.Error](err)
		if !isAboutName || wrong.Name != name || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestWithoutLine(t *testing.T) {
	for name, want := range map[string]string{"init (mesh.c:12)": "init (mesh.c)", "init (mesh.c:12)#2": "init (mesh.c)#2", "a:1": "a:1"} {
		if got := naming.WithoutLine(name); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTheMostSpecificRuleWins(t *testing.T) {
	var rules naming.Rules[string]
	for _, pattern := range []string{"solve_a#2", "solve_a", "solve_*", "*_?", "i*", "*o"} {
		rules.Add(pattern, "rules", pattern)
	}
	for part, want := range map[string]string{
		"solve_a#2": "solve_a#2",
		"solve_a#1": "solve_a",
		"solve_b#1": "solve_*",
		"mesh_b#1":  "*_?",
		"io#1":      "*o",
		"other#1":   "",
	} {
		function, _, _ := strings.Cut(part, "#")
		if got, isMatched := rules.Match(part, function); got != want || isMatched != (want != "") {
			t.Errorf("%s: got %q, want %q", part, got, want)
		}
	}
}

func TestAnUnusedGlobIsOnlyAWarning(t *testing.T) {
	types := typesOf(t, "solve", "MPI_Send")
	var rules naming.Rules[int]
	rules.Add("MPI_*", "rules:1", 0)
	rules.Add("nothing*", "rules:2", 0)
	if warnings, err := rules.Unused(types, true); err != nil || testrun.Codes(warnings) != "unused_limit" {
		t.Errorf("got %v, %v", warnings, err)
	}

	rules.Add("slove", "rules:3", 0)
	if _, err := rules.Unused(types, true); err == nil || !strings.HasPrefix(err.Error(), "rules:3: ") {
		t.Errorf("got %v, want an error about the third rule", err)
	}
	if warnings, err := rules.Unused(types, false); err != nil || len(warnings) != 2 {
		t.Errorf("got %v, %v, want two warnings", warnings, err)
	}
}
