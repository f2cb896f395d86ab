package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/testenv"
)

// samplers has the default, which is the timer, and then perf_event_open.
var samplers = []string{"--call-paths", "--call-paths=false"}

// unharmed records a command, and holds its output and exit status to those of a run without the recorder.
// Ranks may print in any order. A command that hangs is stopped.
func (m mpi) unharmed(flag string, command ...string) recording {
	m.Helper()
	plain := exec.CommandContext(m.Context(), command[0], command[1:]...)
	want, _ := plain.Output()
	r := m.record(slices.Concat([]string{flag, "--", "timeout", "60"}, command)...)
	sorted := func(text string) []string { return slices.Sorted(strings.Lines(text)) }
	if len(want) == 0 || r.status != plain.ProcessState.ExitCode() || !slices.Equal(sorted(r.stdout), sorted(string(want))) {
		m.Errorf("%s %v gives %+v, and unrecorded status %d and %q", flag, command, r, plain.ProcessState.ExitCode(), want)
	}
	return r
}

func (m mpi) ownHandler() {
	program := m.build("own-handler.c")
	for _, sampler := range samplers {
		r := m.unharmed(sampler, m.launcher, "-np", "1", program)
		m.expectLeader(r, "main", 0.9)
	}
}

func (m mpi) goRuntime() {
	program := filepath.Join(m.TempDir(), "preempted")
	m.must("env", "CGO_ENABLED=1", "go", "build", "-o", program, filepath.Join("testdata", "mpi", "preempted.go"))
	m.Setenv("GOMAXPROCS", "6") // so that new threads start further ones at once
	expect(m.T, "output", m.unharmed(samplers[0], program).stdout, "collected\n")
}

func (m mpi) petsc() {
	m.needOpenMPI()
	libraries, _ := filepath.Glob("/usr/lib/*/libpetsc_real.so.3.*")
	if libraries == nil {
		testenv.Absent(m, "PETSc is not installed")
	}
	program := m.build("petsc.c", libraries[0])
	for _, sampler := range samplers {
		m.check(m.unharmed(sampler, m.launcher, "-np", "2", program), 0, "threads_ignored")
	}
}

func (m mpi) absentRank() {
	program := m.build("first-collective.c")
	with, without := []string{"-np", "1", program}, []string{"-np", "1", "env", "-u", "LD_PRELOAD", program}
	for _, ranks := range [][2][]string{{with, without}, {without, with}} {
		r := m.unharmed(samplers[0], slices.Concat([]string{m.launcher}, ranks[0], []string{":"}, ranks[1])...)
		got := ask(m.T, "advise", r.folder)
		if !strings.Contains(r.stdout, "1 1 2 2") || !strings.Contains(r.stderr, "lacks 1 rank") {
			m.Errorf("got %+v", r)
		}
		expect(m.T, "warnings", []int{got.count("lost_records"), got.count("unreliable"), got.count("unfinished_ranks")}, []int{1, 1, 0})
	}
	m.expectStayingOut(m.unharmed(samplers[0], m.launcher, "-np", "2", "env", "-u", "LD_PRELOAD", program), "LD_PRELOAD")
}

func (m mpi) expectStayingOut(r recording, reason string) {
	m.Helper()
	_, err := os.Stat(r.folder)
	if err == nil || !strings.Contains(r.stderr, "nothing was recorded") || !strings.Contains(r.stderr, reason) {
		m.Errorf("got %+v, want no folder and %q", r, reason)
	}
}

// The remote shell stays on this machine, but like a real one starts with an empty environment.
func (m mpi) anotherNode() {
	m.needOpenMPI()
	shell := save(m.T, "shell", `#!/bin/sh
while [ "${1#-}" != "$1" ]; do shift; done
shift
exec env -i PATH="$PATH" HOME="$HOME" sh -c "$*"
`)
	m.must("chmod", "+x", shell)
	for name, value := range map[string]string{
		"OMPI_MCA_plm_rsh_agent": shell, "PRTE_MCA_plm_ssh_agent": shell, "OMPI_MCA_btl": "self,tcp",
		"OMPI_MCA_if_base_do_not_resolve": "1",
	} {
		m.Setenv(name, value)
	}
	program := m.build("first-collective.c")
	// Each is a way of Open MPI's to hand on a variable, and most conflict with each other.
	for _, script := range []string{
		`"$0" -x OWN=1`, `"$0" --tune "$2"`, `"$0" --mca mca_base_env_list OWN=1`, `OMPI_MCA_mca_base_env_list=OWN=1 "$0"`,
	} {
		script += ` --host localhost:1,127.0.0.2:1 -np 2 "$1"`
		r := m.unharmed(samplers[0], "sh", "-c", script, m.launcher, program, save(m.T, "tune", "-x OWN=1\n"))
		m.check(r, 0, "")
	}
}

func (m mpi) loader() {
	r := m.unharmed(samplers[0], m.launcher, "-np", "1", m.build("loader.c", "-ldl"), m.build("plugin.c", "-shared", "-fPIC", "-pthread"))
	expect(m.T, "output", r.stdout, "loaded 1\n")
}

func (m mpi) ownWrapper() {
	r := m.unharmed(samplers[0], m.launcher, "-np", "1", m.build("own-wrapper.c", m.build("own-wrapper-library.c", "-shared", "-fPIC")))
	if r.stdout != "library initialised: 1\n" || !strings.Contains(r.stderr, "recorded 1 rank") {
		m.Errorf("got %+v", r)
	}
}

func (m mpi) stubs() {
	r := m.unharmed(samplers[0], m.buildWith("cc", "stubs.c", "-DPROGRAM", m.buildWith("cc", "stubs.c", "-shared", "-fPIC")))
	expect(m.T, "output", r.stdout, "42\n")
}

func (m mpi) cancellation() {
	program := m.build("cancel.c", "-pthread")
	for _, sampler := range samplers {
		expect(m.T, "output", m.unharmed(sampler, m.launcher, "-np", "1", program).stdout, "50 of 50 ran\n")
	}
}

// MPICH's handles are half as wide as Open MPI's, so the way to the library must not narrow them.
func (m mpi) anotherABI() {
	other := "mpich"
	if !strings.Contains(m.must(m.launcher, "--version"), "open-mpi") {
		other = "openmpi"
	}
	program := m.buildWith("mpicc."+other, "first-collective.c")
	m.expectStayingOut(m.unharmed(samplers[0], testenv.Program(m, "mpirun."+other), "-np", "2", program), "--mpicc")
}

func (m mpi) onceForEachRank() {
	binary, folder := filepath.Join(m.TempDir(), "pathtune"), filepath.Join(m.TempDir(), "trace")
	m.must("go", "build", "-o", binary, ".")
	command := []string{"-np", "2", binary, "record", "--mpicc", m.compiler, "-o", folder, "--", m.build("first-collective.c")}
	for _, want := range []string{"recorded 2 ranks", "exists already"} {
		said, _ := exec.CommandContext(m.Context(), m.launcher, command...).CombinedOutput()
		if bytes.Count(said, []byte("pathtune: ")) != 1 || !bytes.Contains(said, []byte(want)) {
			m.Errorf("got %s, want %q once", said, want)
		}
		m.check(recording{folder: folder}, 0, "")
	}
}
