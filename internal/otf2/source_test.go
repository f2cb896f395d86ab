package otf2

import (
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/internal/testenv"
)

func definitionsWithSources() Definitions {
	defs := sampleDefinitions()
	defs.Regions[0].Build = source.Build{Object: "/home/user/solver", IsProgram: true, Compiler: "GNU C17 -g", IsUnoptimised: true}
	inLoop := source.Position{Line: source.Line{File: "solve.c", Number: 42}, Loop: source.Line{File: "solve.c", Number: 40}}
	defs.Contexts = []Context{{ID: 0, Parent: Undefined}, {ID: 1, Parent: 0, At: inLoop}}
	return defs
}

func TestLinesLoopsAndBuildsReadBack(t *testing.T) {
	want := definitionsWithSources()
	archive, err := Open(writeDefinitions(t, want, false))
	check(t, err)
	if !slices.Equal(archive.Contexts, want.Contexts) || archive.Regions[0].Build != want.Regions[0].Build {
		t.Errorf("got %+v and %+v", archive.Contexts, archive.Regions[0])
	}
}

func TestOTF2PrintReadsOurLinesAndLoops(t *testing.T) {
	program := testenv.Program(t, "otf2-print")
	anchor := writeDefinitions(t, definitionsWithSources(), false)
	printed, err := exec.CommandContext(t.Context(), program, "-G", "-Werror", anchor).CombinedOutput()
	check(t, err)
	for _, want := range []string{`CALLING_CONTEXT +1 .*"solve.c:42"`, `"pathtune::loop".*SOURCE_CODE_LOCATION.*"solve.c:40"`} {
		if !regexp.MustCompile(want).Match(printed) {
			t.Errorf("%s is not in:\n%s", want, printed)
		}
	}
}
