package symbols

import (
	"debug/elf"
	"fmt"
	"iter"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ianlancetaylor/demangle"

	"github.com/pathtune/pathtune/internal/testenv"
)

// compile runs a compiler in testdata, and returns the path of what it has made.
func compile(t testing.TB, command string) string {
	t.Helper()
	testenv.Linux(t)
	made := filepath.Join(t.TempDir(), "made")
	words := append(strings.Fields(command), "-o", made)
	compiler := exec.CommandContext(t.Context(), testenv.Program(t, words[0]), words[1:]...)
	compiler.Dir = "testdata"
	if out, err := compiler.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", command, err, out)
	}
	return made
}

func open(t *testing.T, path string) *Table {
	t.Helper()
	table, err := Open(path, &Debuginfod{})
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func openELF(t *testing.T, path string) *elf.File {
	t.Helper()
	file, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

// framesIn yields what the table gives for each address of a file's code that has a name.
func framesIn(t *testing.T, path string) iter.Seq[[]Function] {
	t.Helper()
	table := open(t, path)
	text := openELF(t, path).Section(".text")
	return func(yield func([]Function) bool) {
		for offset := range text.Size {
			frames := table.At(table.AddressOf(text.Offset + offset))
			if !frames[0].Build.IsUnnamed && !yield(frames) {
				return
			}
		}
	}
}

// pathsIn lists the frames at each address of a file's code, without repeats. Only the user's frames have their line.
func pathsIn(t *testing.T, path string) []string {
	var paths []string
	for frames := range framesIn(t, path) {
		var words []string
		for _, f := range frames {
			word := demangle.Filter(f.Name, demangle.NoParams, demangle.NoTemplateParams)
			if f.Build.IsInlined {
				word += " (inlined)"
			} else if filepath.Base(filepath.Dir(f.At.Line.File)) == "testdata" && filepath.IsAbs(f.At.Line.File) {
				word += fmt.Sprintf(":%d", f.At.Line.Number)
			}
			words = append(words, word)
		}
		paths = append(paths, strings.Join(words, " > "))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func TestLambdasAreTheUsersAndHeadersAreOneCallee(t *testing.T) {
	for _, compiler := range []string{"g++ -gdwarf-4 -gz", "g++ -g -flto", "clang++ -gdwarf-5"} {
		t.Run(compiler, func(t *testing.T) {
			t.Parallel()
			paths := pathsIn(t, compile(t, compiler+" -O2 -shared -fPIC closures.cpp"))
			for _, want := range []string{
				`^visit:6 > std::for_each[^:]*(<.*>)? \(inlined\)$`,
				`^visit:7$`,
				`^std::_Function_handler::_M_invoke > later.*::operator\(\):12$`,
				`^largest:16 > std::max_element \(inlined\)$`,
			} {
				if !slices.ContainsFunc(paths, regexp.MustCompile(want).MatchString) {
					t.Errorf("nothing matches %s in:\n%s", want, strings.Join(paths, "\n"))
				}
			}
			for _, path := range paths {
				if strings.Count(path, "(inlined)") > 1 {
					t.Errorf("a header's own helper is a frame: %s", path)
				}
			}
		})
	}
}

func TestOnlyAnExecutableIsTheProgram(t *testing.T) {
	for flags, want := range map[string]bool{"-fPIE -pie": true, "-no-pie": true, "-shared -fPIC": false} {
		table := open(t, compile(t, "gcc empty.c "+flags))
		if got := table.At(table.symbols[0].start)[0].Build.IsProgram; got != want {
			t.Errorf("%s: got %v, want %v", flags, got, want)
		}
	}
}
