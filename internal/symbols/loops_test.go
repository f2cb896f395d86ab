package symbols

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

var loopComment = regexp.MustCompile(`(?://|!) in (\d+)$`)

// markedLoops returns the loop of each line whose comment gives one.
func markedLoops(t *testing.T, file string) map[int]int {
	text, err := os.ReadFile(filepath.Join("testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	loops := map[int]int{}
	for i, line := range strings.Split(string(text), "\n") {
		if match := loopComment.FindStringSubmatch(line); match != nil {
			loops[i+1], _ = strconv.Atoi(match[1])
		}
	}
	return loops
}

// checkLoops compares every address of the marked lines. A vague loop is unknown, or has the line of its OpenMP directive.
func checkLoops(t *testing.T, path, file string, mayBeVague bool) {
	t.Helper()
	want := markedLoops(t, file)
	seen := map[int]bool{}
	for frames := range framesIn(t, path) {
		for _, f := range frames {
			line := f.At.Line.Number
			loop, isMarked := want[line]
			if !isMarked || filepath.Base(f.At.Line.File) != file {
				continue
			}
			seen[line] = true
			got := f.At.Loop.Number
			isVague := got == 0 || isOutlinedByClang(f.Name) && got == f.Line
			if got != loop && (!isVague || !mayBeVague) {
				t.Fatalf("line %d is in the loop at %d, want %d", line, got, loop)
			}
		}
	}
	if len(seen) != len(want) {
		t.Errorf("only the lines %v have code", seen)
	}
}

// outdate makes a program older than its source, which is then not read.
func outdate(t *testing.T, path string) {
	if err := os.Chtimes(path, time.Time{}, time.Unix(1, 0)); err != nil {
		t.Fatal(err)
	}
}

// optimisationLevels names its processors where it can, so that the result does not depend on the one that runs the test.
func optimisationLevels() []string {
	const vectorised = "-O3 -ffast-math -funroll-loops -march="
	if runtime.GOARCH == "amd64" {
		return []string{"-O0", "-O2", vectorised + "znver3", vectorised + "skylake-avx512"}
	}
	return []string{"-O0", "-O2", vectorised + "native"}
}

func TestLoopsWithAndWithoutTheSource(t *testing.T) {
	compilers := map[string][]string{
		"loops.c":        {"gcc", "clang"},
		"loops.cpp":      {"g++", "clang++"},
		"loops.f90":      {"gfortran"},
		"hidden_loops.c": {"gcc -fopenmp", "clang -fopenmp"},
	}
	for file, names := range compilers {
		for _, compiler := range names {
			for _, level := range optimisationLevels() {
				command := strings.Join([]string{compiler, level, "-g -shared -fPIC", file}, " ")
				t.Run(command, func(t *testing.T) {
					t.Parallel()
					path := compile(t, command)
					checkLoops(t, path, file, false)
					outdate(t, path)
					checkLoops(t, path, file, file == "hidden_loops.c")
				})
			}
		}
	}
}

func TestLoopsInText(t *testing.T) {
	for _, test := range []struct {
		loopsIn func(string) []textLoop
		text    string
		want    []textLoop
	}{
		{loopsInC, "for (;;)\n if (a)\n  b();\n else\n  c();\nd();", []textLoop{{1, 5}}},
		{loopsInC, "do\n while (a)\n  b;\nwhile (c);\nd;", []textLoop{{1, 4}, {2, 3}}},
		{loopsInC, "/* for\n{ */ s = \"while {\"; c = '}'; n = 1'0; // do\n#define F \\\n for (;;) {\nwhile (a);\nb;", []textLoop{{5, 5}}},
		{loopsInC, "for (auto x : {1, 2})\n EACH(x) {\n }\nb();", []textLoop{{1, 3}}},
		{loopsInC, "#if A\nfor (;;) {\n#else\nwhile (a) {\n#endif\n}", nil},
		{loopsInFortran, "      DO 10 J=1,N\n      DO 10, I=1,N\nC     DO IT\n   10 A(I)=0\n      DONE=1", []textLoop{{2, 4}, {1, 4}}},
		{loopsInFortran, "rows: do ! end do\n print *, 'a; do i=1'\n do i=1,2; a=1; enddo\nend do rows", []textLoop{{3, 3}, {1, 4}}},
		{loopsInFortran, "do 5 while (a)\ndouble = 2\n5 end do\ndo concurrent (i=1:n)\nend do\r", []textLoop{{1, 3}, {4, 5}}},
		{loopsInFortran, "#if A\ndo i=1,2\n#else\ndo i=1,3\n#endif\nend do", nil},
	} {
		if got := test.loopsIn(test.text); !slices.Equal(got, test.want) {
			t.Errorf("%q: got %v, want %v", test.text, got, test.want)
		}
	}
}

func FuzzLoopsInText(f *testing.F) {
	f.Add("for (;;) do if (a) b; else { c; } while (d);")
	f.Add("do 10 i=1,2\n10 continue\ndo\nend do")
	f.Fuzz(func(t *testing.T, text string) {
		for _, loop := range slices.Concat(loopsInC(text), loopsInFortran(text)) {
			if loop.first < 1 || loop.last < loop.first || loop.last > strings.Count(text, "\n")+1 {
				t.Errorf("%v is not in the text", loop)
			}
		}
	})
}
