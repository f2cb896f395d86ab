package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/pathtune/pathtune/internal/testenv"
)

type profileRow struct {
	Type, Kind string
	Total      float64 `json:"total_time"`
}

// shareIn returns the share that some rows have in the time of all code and MPI.
func (m mpi) shareIn(r recording, isWanted func(profileRow) bool) float64 {
	m.Helper()
	var got struct{ Profile []profileRow }
	decode(m.T, output(m.T, "path", r.folder, "--format", "json"), &got)
	var wanted, all float64
	for _, row := range got.Profile {
		if row.Kind != "overhead" {
			all += row.Total
		}
		if isWanted(row) {
			wanted += row.Total
		}
	}
	return wanted / all
}

func (m mpi) expectLeader(r recording, function string, least float64) {
	m.Helper()
	if share := m.shareIn(r, func(row profileRow) bool { return row.Type == function }); !(share >= least) {
		times, _ := m.profile(r.folder)
		m.Errorf("%s has %.2f of %v, want %v; %s", function, share, times, least, r.stderr)
	}
}

func (m mpi) changingHandles() {
	m.check(m.record(m.launcher, "-np", "2", m.build("bsend-init.c")), 10, "")
}

func (m mpi) maskedSignals() {
	program := m.build("masked-signals.c", "-pthread")
	for _, sampler := range samplers {
		m.expectLeader(m.record(sampler, m.launcher, "-np", "1", program), "kernel", 0.95)
	}
}

// By their loops, late has 97% of the work.
func (m mpi) manyThreads() {
	r := m.record(m.launcher, "-np", "1", m.build("many-threads.c", "-pthread"))
	m.expectLeader(r, "late", 0.7)
	m.check(r, 0, "")
	expect(m.T, "processors", ask(m.T, "inspect", r.folder).Processors, 2.0)
}

// Six million calls would take 300 MB if each had a record.
func (m mpi) quietCalls() {
	m.needOpenMPI() // MPICH takes minutes where ranks share a core.
	program := m.build("flush-local.c")
	for _, sampler := range samplers {
		r := m.record(sampler, m.launcher, "-np", "2", program)
		if share := m.shareIn(r, func(row profileRow) bool { return row.Kind == "mpi" }); share < 0.75 || strings.Contains(r.stderr, "MB") {
			m.Errorf("%s: MPI has %.2f; %s", sampler, share, r.stderr)
		}
	}
}

// By their loops, kernel has 91% of the work.
func (m mpi) tasks() {
	for _, compiler := range []string{"gcc", "clang"} {
		m.Setenv("OMPI_CC", testenv.Program(m, compiler))
		m.Setenv("MPICH_CC", compiler)
		program := m.build("openmp.c", "-fopenmp")
		for way, warning := range map[string]string{
			"task": "", "taskloop": "", "dynamic": "", "runtime": "",
		} {
			r := m.record(m.launcher, "-np", "1", program, way)
			m.expectLeader(r, "kernel", 0.8)
			m.check(r, 0, warning)
			if warning != "" && ask(m.T, "advise", r.folder).count(warning) == 0 {
				m.Errorf("%s, %s: there is no warning", compiler, way)
			}
		}
	}
}

// keepOnlyInPath makes a machine on which these are the only programs.
func (m mpi) keepOnlyInPath(programs ...string) {
	folder := m.TempDir()
	for _, name := range programs {
		if err := os.Symlink(testenv.Program(m, name), filepath.Join(folder, name)); err != nil {
			m.Fatal(err)
		}
	}
	m.Setenv("PATH", folder)
}

// A script hides that it starts MPI, so that shows only afterwards.
func (m mpi) noCompiler() {
	m.needOpenMPI()
	program, path := m.build("flush-local.c"), os.Getenv("PATH")
	m.keepOnlyInPath("cc", "as", "ld", "sh")
	m.compiler = ""
	if r := m.record(program); r.status != 1 || !strings.Contains(r.stderr, "mpicc is not installed") {
		m.Errorf("got %+v", r)
	}
	r := m.record("sh", "-c", `PATH=$0; "$1" -np 2 "$2"`, path, m.launcher, program)
	expectWords(m.T, r.stderr, "MPI calls of 2 processes are not recorded")
	if r.status != 0 || ask(m.T, "advise", r.folder).count("unreliable") != 1 {
		m.Errorf("got %+v", r)
	}
}
