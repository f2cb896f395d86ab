package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/testenv"
)

// debianPython is the one that sees Debian's NumPy and mpi4py.
const debianPython = "/usr/bin/python3"

// python is another version's under bench/python.sh.
func (m mpi) python() string {
	return testenv.Program(m, cmp.Or(os.Getenv("PATHTUNE_TEST_PYTHON"), debianPython))
}

func (m mpi) pythonChurn() {
	r := m.record(m.python(), "testdata/python/churn.py", cmp.Or(os.Getenv("PATHTUNE_TEST_CHURN_SECONDS"), "0.3"))
	if r.status != 0 || r.stdout != "done\n" || strings.Contains(r.stderr, "Python functions") {
		m.Errorf("got %+v", r)
	}
}

func (m mpi) unknownPython() {
	r := m.record(m.buildWith("cc", "../python/unknown.c", "-rdynamic"))
	expectWords(m.T, r.stderr, "the Python functions of 1 process are not named")
	m.expectLeader(r, "main", 0.5)
}

func (m mpi) pythonShapes() {
	script, _ := filepath.Abs("testdata/python/shapes.py")
	r := m.record(m.python(), "testdata/python/shapes.py", m.buildWith("cc", "../python/extension.c", "-shared", "-fPIC"))
	expect(m.T, "the output", r.stdout, "done\n")
	archive := m.archiveOf(r)
	paths := commentedPaths(m.T, archive, script)

	const top = `^shapes\.py \(top level\)`
	const spin = ` > spin \[spin's work in spin's loop\]`
	for _, want := range []string{
		top + ` \[solver\] > (Solver\.)?__init__ \[init\]` + spin,
		top + ` \[solver\] > (Solver\.)?step \[in both loops in inner loop\]` + spin,
		top + ` \[solver\] > (Solver\.)?step \[in one loop in outer loop\]` + spin,
		top + ` \[solver\] > (Solver\.)?step \[after the loops\]` + spin,
		top + ` \[list\] > générateur \[generator\]` + spin,
		top + ` \[anonymous\] > anonymous \[comprehension\]` + spin,
		top + ` \[anonymous\] > anonymous \[lambda\]` + spin,
		top + ` \[native\] > native \[without the GIL\] > .*spin_in_c$`,
		top + ` \[native\] > native \[through C\] > .*call_back > .*called_back \[called back\]` + spin,
		`native \[first naps\] > .*early > nap > usleep$`,
		`native \[first naps\] > .*late > nap > usleep$`,
		`native \[second naps\] > .*early > nap > usleep$`,
		` > made_a` + spin,
		` > made_b` + spin,
		`(Thread\.)?run > in_thread \[thread\]` + spin,
		` > in_child \[forked\]` + spin,
		`spawn_main > .* > in_child \[spawned\]` + spin,
		`^at_exit \[at exit\]` + spin,
		spin + ` > interpreter$`,
	} {
		if !slices.ContainsFunc(paths, regexp.MustCompile(want).MatchString) {
			m.Errorf("no path is like %s", want)
		}
	}
	for _, path := range paths {
		if strings.Contains(path, "spin's work") && strings.Contains(path, "interpreter > interpreter") {
			m.Errorf("the interpreter's own frames are in %s", path)
		}
	}
	if m.Failed() {
		m.Log(strings.Join(paths, "\n"), r.stderr)
	}
	m.expectPythonRegions(archive, script)
}

func (m mpi) expectPythonRegions(archive *otf2.Archive, script string) {
	var spins [][]uint32
	for _, region := range archive.Regions {
		isOwn := region.Build.Object == script || region.Build.Object == "<string>" && region.Build.IsProgram
		if region.Build.IsProgram != isOwn {
			m.Errorf("only the script, and the command of a spawned child, are programs: %+v", region)
		}
		if region.Name == "spin" && region.File == script {
			spins = append(spins, []uint32{region.FirstLine, region.LastLine})
		}
	}
	expect(m.T, "the lines of spin in all processes", spins, [][]uint32{{12, 15}})
}

func (m mpi) archiveOf(r recording) *otf2.Archive {
	m.Helper()
	archive, err := otf2.Open(filepath.Join(r.folder, "traces.otf2"))
	if err != nil {
		m.Fatal(err, r.stderr)
	}
	return archive
}

// commentedPaths returns all call paths, with the script's lines and loops given by their comments.
func commentedPaths(t *testing.T, archive *otf2.Archive, script string) []string {
	text, err := os.ReadFile(script)
	if err != nil {
		t.Fatal(err)
	}
	comments := []string{""}
	for line := range strings.Lines(string(text)) {
		_, comment, _ := strings.Cut(strings.TrimSpace(line), "  # ")
		comments = append(comments, comment)
	}

	paths := make([]string, len(archive.Contexts))
	for i, context := range archive.Contexts {
		region := archive.Regions[context.Region]
		paths[i] = region.Name
		if strings.HasPrefix(strings.TrimPrefix(filepath.Base(region.Build.Object), "lib"), "python") {
			paths[i] = "interpreter"
		}
		if at := context.At; at.Line.File == script && comments[at.Line.Number] != "" {
			paths[i] += fmt.Sprintf(" [%s]", strings.TrimSuffix(comments[at.Line.Number]+" in "+comments[at.Loop.Number], " in "))
		}
		if context.Parent != otf2.Undefined {
			paths[i] = paths[context.Parent] + " > " + paths[i]
		}
	}
	return paths
}

func (m mpi) mpi4py() {
	m.needOpenMPI()
	m.Setenv("OPENBLAS_NUM_THREADS", "1")
	script, _ := filepath.Abs("testdata/python/jacobi.py")
	r := m.record(m.launcher, "-np", "2", testenv.Program(m, debianPython), script)
	paths := commentedPaths(m.T, m.archiveOf(r), script)
	for _, want := range []string{`slow_python_bc > interpreter$`, `stencil > .`, `halo > (.* > )?MPI_Sendrecv$`} {
		if !slices.ContainsFunc(paths, regexp.MustCompile(`^jacobi\.py \(top level\) > `+want).MatchString) {
			m.Errorf("no path is like %s; %s", want, r.stderr)
		}
	}
}
