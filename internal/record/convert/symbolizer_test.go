package convert

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/record/spool"
	"github.com/pathtune/pathtune/internal/testenv"
)

// loaded stands for a process into which some libraries were loaded.
type loaded struct {
	*symbolizer
	code map[string][]uint64 // the addresses of each function, by its symbol
}

// load runs a script in a folder of sources, and lays out the libraries that it builds. Each has its symbols in NAME.full.
func load(t *testing.T, script string, libraries []string, sources ...string) loaded {
	testenv.Linux(t)
	t.Setenv("DEBUGINFOD_URLS", "")
	t.Chdir(filepath.Dir(testenv.Save(t, sources...)))
	if out, err := exec.CommandContext(t.Context(), "sh", "-c", script).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}

	const room = 1 << 20
	process := loaded{code: map[string][]uint64{}}
	var maps []byte
	for i, library := range libraries {
		base := uint64(i+1) * room
		path, err := filepath.Abs(library)
		check(t, err)
		info, err := os.Stat(path)
		check(t, err)
		maps = spool.AppendSegment(maps, spool.Segment{Path: path, Modified: info.ModTime().Unix(), Start: base, End: base + room})
		process.addCode(t, path+".full", base)
	}
	check(t, os.WriteFile("a"+spool.NamesSuffix, maps, 0o600))
	names, err := (&spool.Process{Stem: "a"}).ReadNames()
	check(t, err)
	process.symbolizer = newSymbolizer(&rank{converter: &Converter{symbols: newSymbolCache()}, defined: newDefinitions()}, names)
	return process
}

func (l loaded) addCode(t *testing.T, path string, base uint64) {
	file, err := elf.Open(path)
	check(t, err)
	defer file.Close()
	all, err := file.Symbols()
	check(t, err)
	for _, symbol := range all {
		for offset := range symbol.Size {
			l.code[symbol.Name] = append(l.code[symbol.Name], base+symbol.Value+offset)
		}
	}
}

// pathsOf returns the names in the paths that end in one function, for each place that it could be called from in another.
func (l loaded) pathsOf(caller, callee string) (paths [][]string) {
	for _, returnAddress := range l.code[caller][1:] {
		var names []string
		for _, next := range l.appendSteps(nil, callPath{addresses: []uint64{l.code[callee][0], returnAddress}, isSample: true}) {
			names = append(names, l.rank.defined.regions[next.region].Name)
		}
		paths = append(paths, names)
	}
	return paths
}

func TestCodeWithoutASymbolHasTheNameThatItWasCalledBy(t *testing.T) {
	const build = "for n in user fast; do gcc -shared -fPIC $n.c -o $n.full && strip $n.full -o $n; done"
	process := load(t, build, []string{"user", "fast"},
		"user.c", "void copy(void), elsewhere(void); void user(void) { copy(); elsewhere(); }",
		"fast.c", `static void wide(void) {} static void *pick(void) { return wide; } void copy(void) __attribute__((ifunc("pick")));`)

	var named []string
	for _, path := range process.pathsOf("user", "wide") {
		if isByAddress, _ := filepath.Match("fast+0x*", path[1]); !isByAddress {
			named = append(named, path[1])
		}
	}
	if !slices.Equal(named, []string{"copy"}) {
		t.Errorf("got the names %v, want copy, after its call alone", named)
	}
}

func TestAWrapperAndItsBodyAreOneFrame(t *testing.T) {
	const build = "clang -g -fopenmp -shared -fPIC region.c -o region && cp region region.full"
	process := load(t, build, []string{"region"}, "region.c", "int n; void f(void) {\n#pragma omp parallel\nn++;\n}")
	var wrapper, body string
	for name := range process.code {
		if isBody, _ := filepath.Match("*omp_outlined*debug__", name); isBody {
			body = name
		} else if isWrapper, _ := filepath.Match("*omp_outlined*", name); isWrapper {
			wrapper = name
		}
	}
	if got := process.pathsOf(wrapper, body)[0]; !slices.Equal(got, []string{wrapper}) {
		t.Errorf("got %v, want only %s", got, wrapper)
	}
}
