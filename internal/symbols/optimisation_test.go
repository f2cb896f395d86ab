package symbols

import (
	"strings"
	"testing"
)

func TestUnoptimisedOnlyOnEvidence(t *testing.T) {
	for command, want := range map[string]bool{
		"gcc -g calls.c":                             true,
		"gcc -g -O2 -O0 calls.c":                     true,
		"gcc -g -flto calls.c":                       true,
		"gfortran -g -shared -fPIC regions.f90":      true,
		"clang -g calls.c":                           true,
		"clang -gdwarf-4 calls.c":                    true,
		"clang -g -O0 -grecord-command-line calls.c": true,
		"gcc -g -O0 -O calls.c":                      false,
		"gcc -g -Og calls.c":                         false,
		"gcc -g -O2 -flto calls.c":                   false,
		"gcc -g -gno-record-gcc-switches calls.c":    false,
		"gcc calls.c":                                false,
		"clang -g -O1 calls.c":                       false,
		"clang -gdwarf-3 -O2 calls.c":                false,
		"clang -gline-tables-only -O2 calls.c":       false,
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			checked := 0
			for frames := range framesIn(t, compile(t, command)) {
				f := frames[0]
				if f.Name != "main" && f.Name != "regions" {
					continue
				}
				checked++
				if f.Build.IsUnoptimised != want || strings.Contains(f.Build.Compiler, ".") != want {
					t.Fatalf("got %+v, want %v", f.Build, want)
				}
			}
			if checked == 0 {
				t.Error("the function is missing")
			}
		})
	}
}

func TestOtherProducersAreNoEvidence(t *testing.T) {
	for _, producer := range []string{"GNU AS 2.40", "GNU GIMPLE 12.2.0 -g -fltrans", "clang version 7.0.1", "nvfortran 24.1", ""} {
		if isUnoptimised(producer, optimisationSigns{variablesInFrame: 9}) {
			t.Errorf("%q is taken for unoptimised", producer)
		}
	}
}
