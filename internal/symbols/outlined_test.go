package symbols

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEachOpenMPRegionIsOneFunctionAtItsDirective(t *testing.T) {
	inC := map[int]int{5: 3, 8: 6, 11: 9} // from a line of each body to its directive
	for command, directives := range map[string]map[int]int{
		"gcc -O0 regions.c":        inC,
		"gcc -O2 -flto regions.c":  inC,
		"clang -O0 regions.c":      inC,
		"clang -O2 regions.c":      inC,
		"gfortran -O2 regions.f90": {7: 5, 12: 11, 14: 13}, // It gives the last line of a directive that is continued.
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			found := map[int]int{}
			names := map[string]bool{}
			for frames := range framesIn(t, compile(t, command+" -g -fopenmp -shared -fPIC")) {
				f := frames[0]
				if len(frames) > 1 || !strings.HasPrefix(filepath.Base(f.File), "regions.") {
					t.Fatalf("got %v, want one function with its file", frames)
				}
				names[f.Name] = true
				if directives[f.At.Line.Number] != 0 {
					found[f.At.Line.Number] = f.Line
				}
			}
			if !maps.Equal(found, directives) || len(names) != len(directives)+1 {
				t.Errorf("got the lines %v, want %v; the functions are %v", found, directives, slices.Sorted(maps.Keys(names)))
			}
		})
	}
}

func TestRegionsWithOneNameAndNoLinesStayApart(t *testing.T) {
	table := Table{symbols: []symbol{{".omp_outlined.", 0x10, 0x20}, {".omp_outlined.", 0x20, 0x30}, {".omp_outlined..1", 0x30, 0x40}}}
	for address, want := range map[uint64]string{0x11: ".omp_outlined.+0x10", 0x21: ".omp_outlined.+0x20", 0x31: ".omp_outlined..1"} {
		if got := table.At(address)[0].Name; got != want {
			t.Errorf("%#x: got %s, want %s", address, got, want)
		}
	}
}
