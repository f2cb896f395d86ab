package naming_test

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// found returns the full names of what a text stands for, or the error.
func found(run *trace.Run, by taskgraph.By, text string) string {
	types := run.Graph.Types(by)
	matches, err := naming.NewFinder(run, types, by).Find(text)
	if wrong, isAboutName := errors.AsType[*naming.Error](err); isAboutName && wrong.Name == text {
		return err.Error()
	}
	var names []string
	for _, k := range matches {
		names = append(names, types.Name(k))
	}
	return strings.Join(names, "; ")
}

func TestShortNamesAreFound(t *testing.T) {
	run := testrun.Serial(t, "void ns::f(int)", "g(int)", "g(double)", "RNASEQ:ALIGN", "h(int)", "h")
	for name, want := range map[string]string{
		"ns::f": "void ns::f(int)", "g(int)": "g(int)", "ALIGN": "RNASEQ:ALIGN", "h": "h", "RNA…IGN": "RNASEQ:ALIGN",
	} {
		if got := found(run, taskgraph.ByFunction, name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestAWrongNameSaysWhy(t *testing.T) {
	run := testrun.Serial(t, "void ns::f(int)", "g(int)", "g(double)", "MPI_Send")
	for name, want := range map[string]string{
		"g": "could mean 2", "MPI_Send": "not code", "f": `nearest are "void ns::f(int)"`, "MPI_*": "nothing named",
	} {
		if got := found(run, taskgraph.ByFunction, name); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %q", name, got, want)
		}
	}
}

func TestEverySpellingOfCodeIsFound(t *testing.T) {
	const dot = "double fe::dot<V>(V const&)"
	const loop = "__pdv_MOD_step._omp_fn.0"
	run := programOf(t, append(named(dot, "fe::V::operator*(int)", "fe::V::operator+(int)", "void k<1>(std::string)", "void k<2>(int)",
		"g(int)", "void g<char>(char)", "solve_"), at(loop, "pdv.f90", 67), at("flush_", "io.c", 1), at("flush", "io.c", 9))...)
	for text, want := range map[string]string{
		"fe::dot": dot, "dot": dot, "fe::dot<V>": dot, "fe::dot(V const&)": dot, "fe::d?t": dot, "double *": dot,

		"fe::*":            dot + "; fe::V::operator*(int); fe::V::operator+(int)",
		"fe::V::operator*": "fe::V::operator*(int)",
		"k":                `"k" could mean 2 functions: "k(string)", "k(int)"`,
		"k<2>":             "void k<2>(int)",
		"g":                "g(int)",
		"solve":            "solve_",
		"flush_":           "flush_",
		"flush":            "flush",

		"step (parallel loop, pdv.f90:67)": loop, "step (parallel loop)": loop, "pdv::step (parallel loop)": loop, "step*": loop,
	} {
		if got := found(run, taskgraph.ByFunction, text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{"fe::dot#1", "dot#1", "fe::d*", "*dot#?"} {
		if got := found(run, taskgraph.BySegment, text); got != dot+"#1" {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestAPointerTypeIsNoName(t *testing.T) {
	run := programOf(t, named("Pair* (anonymous namespace)::create(int)", "map<int, Pair* (*)()>::find()", "PairLJ::compute()")...)
	if got := found(run, taskgraph.ByFunction, "Pair*"); got != "Pair* (anonymous namespace)::create(int); PairLJ::compute()" {
		t.Errorf("got %s, want all that the glob matches", got)
	}
}

func TestANameBeatsAGlobAndALongerGlobAShorterOne(t *testing.T) {
	finder := naming.FunctionFinder(programOf(t, named("fe::dot(int)", "fe::axpy(int)", "main", "io")...))
	got, err := finder.Assign([]string{"fe::dot", "fe::*", "*a*"}, "improved")
	if want := map[int]int{0: 0, 1: 1, 2: 2}; err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
	for _, names := range [][]string{{"dot", "*", "fe::dot(int)"}, {"fe::*", "fe::*"}} {
		if _, err := finder.Assign(names, "improved"); err == nil || !strings.HasSuffix(err.Error(), "is improved twice") {
			t.Errorf("%q: got %v", names, err)
		}
	}
}

func TestAFunctionComesWithItsParallelRegions(t *testing.T) {
	run := programOf(t, named("f(int)", "f(char)", "f(int) [clone ._omp_fn.0]", "f(char) [clone ._omp_fn.0]",
		"__m_MOD_inlined._omp_fn.0", "__m_MOD_inlined._omp_fn.1", "g", ".omp_outlined.")...)
	for name, want := range map[string]string{
		"f(int)":  "[0 -1 0 -1 -1 -1 -1 -1]",
		"f*":      "[0 1 0 1 -1 -1 -1 -1]",
		"inlined": "[-1 -1 -1 -1 4 5 -1 -1]",
		"g":       "[-1 -1 -1 -1 -1 -1 6 6]",

		"g (parallel loop)": "[-1 -1 -1 -1 -1 -1 -1 7]",
	} {
		if got, err := naming.FindWithRegions(run, []string{name}); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, %v, want %s", name, got, err, want)
		}
	}
}

func TestARuleTakesWhatIsPrinted(t *testing.T) {
	functions := named("void fe::dot<V>(V)", "V::operator*(int)", "V::operator+(int)", "__a_MOD_init", "init", "__b_MOD_step")
	rules := naming.NewRules[string](naming.FunctionFinder(programOf(t, functions...)))
	for _, text := range []string{"fe::dot", "fe::dot#2", "V::operator*", "init", "st*"} {
		rules.Add(text, "rules", text)
	}
	for i, want := range []string{"fe::dot", "V::operator*", "", "", "init", "st*"} {
		if got, _ := rules.Match(functions[i].Name+"#1", functions[i].Name); got != want {
			t.Errorf("%s: got %q, want %q", functions[i].Name, got, want)
		}
	}
	if got, _ := rules.Match(functions[0].Name+"#2", functions[0].Name); got != "fe::dot#2" {
		t.Errorf("got %q for the second segment", got)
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
	rules := naming.NewRules[string](naming.FunctionFinder(testrun.Serial(t, "solve_a")))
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
	rules := naming.NewRules[int](naming.FunctionFinder(testrun.Serial(t, "solve", "MPI_Send")))
	rules.Add("MPI_*", "rules:1", 0)
	rules.Add("nothing*", "rules:2", 0)
	if warnings, err := rules.Unused(true); err != nil || testrun.Codes(warnings) != "unused_limit" {
		t.Errorf("got %v, %v", warnings, err)
	}

	rules.Add("slove", "rules:3", 0)
	if _, err := rules.Unused(true); err == nil || !strings.HasPrefix(err.Error(), "rules:3: ") {
		t.Errorf("got %v, want an error about the third rule", err)
	}
	if warnings, err := rules.Unused(false); err != nil || len(warnings) != 2 {
		t.Errorf("got %v, %v, want two warnings", warnings, err)
	}
}
