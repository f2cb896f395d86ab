package naming_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// faultOfNames says why some short name of code is too long, or does not find its own type alone. So each is unique.
func faultOfNames(run *trace.Run) error {
	names := naming.Of(run)
	for _, by := range []taskgraph.By{taskgraph.ByFunction, taskgraph.BySegment} {
		types := run.Graph.Types(by)
		finder := naming.NewFinder(run, types, by)
		const mostTried = 400 // each search reads all names, and a run may have many thousand segments
		for k := 0; k < types.Len(); k += 1 + types.Len()/mostTried {
			if types.Function(k).Kind != taskgraph.Code {
				continue
			}
			short := names.Short(types.Name(k))
			matches, err := finder.Find(short)
			if utf8.RuneCountInString(short) > naming.MaxLength || !slices.Equal(matches, []int{k}) {
				return fmt.Errorf("%q is short for type %d, %q, and finds %v: %w", short, k, types.Name(k), matches, err)
			}
		}
	}
	return nil
}

func TestEveryShortNameOfATraceFindsItsType(t *testing.T) {
	for name, folder := range map[string]func(*testing.T) string{
		"testdata": func(*testing.T) string { return testenv.Data("") },
		"shared":   func(t *testing.T) string { return testenv.Shared(t, "") },
	} {
		t.Run(name, func(t *testing.T) {
			checked := 0
			err := filepath.WalkDir(folder(t)+"/", func(path string, _ fs.DirEntry, err error) error {
				if filepath.Ext(path) != ".otf2" {
					return err
				}
				run, err := trace.Read(t.Context(), path, trace.Options{})
				if err != nil {
					t.Log(err) // some are damaged on purpose
					return nil
				}
				checked++
				return faultOfNames(run)
			})
			if err != nil || checked == 0 {
				t.Errorf("after %d traces: %v", checked, err)
			}
		})
	}
}

func TestNamesThatAreNearlyTheSameStayApart(t *testing.T) {
	long := strings.Repeat("Long", 14)
	parts := [][]string{
		{"", "void ", "V<int> "},
		{"", "a::", "b::", "a::" + long + "::", "b::" + long + "::", "(anonymous namespace)::", "__a_MOD_", "f()::"},
		{"f", "f_", "operator*", long + "1" + long, long + "2" + long, ".omp_outlined.", "f [int]", "{lambda()#1}"},
		{"", "<int>", "<a::V, " + long + ">", "<b::V, " + long + ">"},
		{"", "()", "(int)", "(int) const", "(" + long + ", int*)"},
		{"", ".0", "._omp_fn.0", " [clone .cold]", " [clone ._omp_fn.1]", " (a.c:1)"},
	}
	function := rapid.Custom(func(t *rapid.T) taskgraph.Function {
		name := ""
		for _, choices := range parts {
			name += rapid.SampledFrom(choices).Draw(t, "part")
		}
		return at(name, rapid.SampledFrom([]string{"a.c", "b.f90", long + ".c"}).Draw(t, "file"), rapid.IntRange(0, 2).Draw(t, "line"))
	})
	testenv.Check(t, 200, func(drawn *rapid.T) {
		functions := rapid.SliceOfNDistinct(function, 1, 30, func(f taskgraph.Function) string { return f.Name }).Draw(drawn, "functions")
		if err := faultOfNames(programOf(t, functions...)); err != nil {
			drawn.Fatal(err)
		}
	})
}

func TestAHugeNameIsShortenedLikeAnyOther(t *testing.T) {
	const repeats = 10_000
	for _, name := range []string{
		strings.Repeat("a::", repeats) + "f()", "operator " + strings.Repeat("<", repeats), "f" + strings.Repeat(".0", repeats) + "x",
		"f(" + strings.Repeat("a<", repeats) + ")", strings.Repeat("a (", repeats),
	} {
		if err := faultOfNames(programOf(t, named(name, name+" const")...)); err != nil {
			t.Errorf("%.200v", err)
		}
	}
}

func FuzzShort(f *testing.F) {
	for name := range shortForms {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		function := taskgraph.Function{Name: name}
		short := naming.Short(function)
		if utf8.RuneCountInString(short) > naming.MaxLength || name != "" && !naming.NewPattern(short).Fits(function) {
			t.Errorf("%q is too long for %q, or does not fit it", short, name)
		}
	})
}
