package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

// These run as on a machine that has compilers, but no MPI.
func TestRecordingWithoutMPI(t *testing.T) {
	testenv.Linux(t)
	t.Setenv("PATHTUNE_CACHE", t.TempDir())
	t.Setenv("MPICC", "")
	installed := []string{testenv.Program(t, "cc")}
	for _, name := range []string{"gcc", "clang", "as", "ld", "sh", "env", "cp", "timeout", "taskset", "setarch", "pigz", "otf2-print"} {
		if path, err := exec.LookPath(name); err == nil {
			installed = append(installed, path)
		}
	}
	for i, path := range installed {
		installed[i] = filepath.Base(path)
	}
	mpi{T: t}.keepOnlyInPath(installed...)
	for name, test := range map[string]func(mpi){
		"signals": mpi.signals, "children": mpi.children, "both compilers": mpi.bothCompilers, "another tool": mpi.anotherTool,
		"habits": mpi.habits, "long run": mpi.longRun, "loops": mpi.loops, "locks": mpi.turnsAtLocks, "polling": mpi.polling,
		"hard stacks": mpi.hardStacks, "lost paths": mpi.lostPaths, "continued paths": mpi.continuedPaths,
		"stripped main": mpi.strippedMain, "without paths": mpi.withoutPaths, "damaged tables": mpi.damagedTables,
		"own hooks": mpi.ownHooks, "futexes": mpi.futexes, "sanitizer": mpi.sanitizer, "constructs": mpi.constructs,
		"pigz": mpi.pigz, "unreachable programs": mpi.unreachablePrograms, "crowd": mpi.crowd, "load": mpi.load, "repeats": mpi.repeats,
	} {
		t.Run(name, func(t *testing.T) { test(mpi{T: t}) })
	}
}

// setarch makes the kernel seem too old to keep the timer's signal out of waits.
func (m mpi) signals() {
	program := m.buildWith("cc", "signals.c", "-pthread")
	for _, sampler := range samplers {
		m.expectLeader(m.unharmed(sampler, program), "kernel", 0.8)
	}
	m.unharmed(samplers[0], testenv.Program(m, "setarch"), "--uname-2.6", program)
}

func (m mpi) habits() {
	program := m.buildWith("cc", "habits.c", "-pthread")
	for _, sampler := range samplers {
		for _, habit := range []string{"jump", "clone", "brief", "local"} {
			m.expectLeader(m.unharmed(sampler, program, habit), "kernel", 0.7)
		}
		expect(m.T, "losses", ask(m.T, "inspect", m.unharmed(sampler, program, "filter").folder).count("lost_records"), 1)
		m.unharmed(sampler, program, "stack")
	}
	if length := ask(m.T, "inspect", m.record("--functions=none", program, "plain").folder).Makespan; length < 0.1 {
		m.Errorf("without samples, the run takes %v s", length)
	}
	expect(m.T, "what it finds", m.record(m.buildWith("cc", "habits.c", "-pthread", "-DPROBES"), "probe").stdout, "0 0\nprobe\n")
	script := save(m.T, "script", "echo without a first line\n")
	if err := os.Chmod(script, 0o755); err != nil {
		m.Fatal(err)
	}
	expect(m.T, "a script's output", m.record(script).stdout, "without a first line\n")
}

// The period changes halfway, which must not change the two halves' shares.
func (m mpi) longRun() {
	r := m.record(m.buildWith("cc", "habits.c", "-pthread"), "long")
	m.expectLeader(r, "early", 0.45)
	m.expectLeader(r, "kernel", 0.45)
	m.check(r, 0, "")
}

func (m mpi) ownHooks() {
	library := m.buildWith("cc", "own-hooks.c", "-shared", "-fPIC")
	withHooks := m.buildWith("cc", "habits.c", "-pthread", "-finstrument-functions", "-Wl,--no-as-needed", library)
	r := m.unharmed(samplers[0], withHooks, "plain")
	m.expectLeader(r, "after_main", 0.3)
	withoutHooks := m.buildWith("cc", "habits.c", "-pthread", "-Wl,--no-as-needed", library)
	expectWords(m.T, m.record(withoutHooks, "plain").stderr, "constructors")
}

func (m mpi) sanitizer() {
	m.unharmed(samplers[0], "env", "ASAN_OPTIONS=detect_leaks=0", m.buildWith("gcc", "habits.c", "-pthread", "-fsanitize=address"), "jump")
}

func (m mpi) constructs() {
	m.Setenv("OMP_WAIT_POLICY", "passive")
	m.Setenv("OMP_MAX_ACTIVE_LEVELS", "2")
	for _, compiler := range []string{"gcc", "clang"} {
		program := m.buildWith(compiler, "constructs.c", "-fopenmp")
		for _, construct := range []string{"teams", "copyprivate", "lock", "ordered", "nested", "tasks", "detach"} {
			r := m.record(program, construct)
			m.check(r, 0, "task_races")
			got := ask(m.T, "whatif", r.folder, "--improve", "kernel=50%")
			if saved := got.Makespan - got.Predicted; saved < 0.08 || saved > got.Makespan/2 {
				m.Errorf("%s, %s: halving the kernel saves %v s of %v", compiler, construct, saved, got.Makespan)
			}
			m.expectLeader(r, "kernel", 0.8)
		}
	}
}

// The six parts follow each other, so all of each is on the critical path.
func (m mpi) children() {
	program := m.buildWith("cc", "children.c", "-pthread")
	for _, sampler := range samplers {
		r := m.unharmed(sampler, program)
		m.check(r, 0, "")
		for _, function := range []string{"in_parent", "forked", "spawned", "by_system", "piped", "after_main"} {
			got := ask(m.T, "whatif", r.folder, "--improve", function+"=100%")
			if saved := got.Makespan - got.Predicted; saved < 0.07 {
				m.Errorf("%s: without %s the run saves %v s of %v", sampler, function, saved, got.Makespan)
			}
		}
	}
}

// The gains are worked out in teams.c. Sleeps last a little longer than they should, and on a busy machine much longer.
func (m mpi) bothCompilers() {
	m.Setenv("OMP_WAIT_POLICY", "passive")
	want := map[string]float64{"slow": 0.3, "quick": 0, "setup": 0.1, "guarded": 0.1}
	for _, compiler := range []string{"gcc", "clang"} {
		r := m.record(m.buildWith(compiler, "teams.c", "-fopenmp"))
		m.check(r, 0, "")
		for function, gain := range want {
			got := ask(m.T, "whatif", r.folder, "--improve", function+"=50%")
			// What a function saves is judged against the run as it should be, which a late wake-up does not change.
			const rightLength = 1.0
			if saved := (got.Makespan - got.Predicted) / rightLength; math.Abs(saved-gain) > 0.02+0.5*(got.Makespan-rightLength) {
				m.Errorf("%s: halving %s saves %v s of %v, want %v", compiler, function, saved, got.Makespan, gain)
			}
		}
	}
}

func (m mpi) anotherTool() {
	m.Setenv("OMP_TOOL", "disabled")
	r := m.record(m.buildWith("clang", "teams.c", "-fopenmp"))
	if !strings.Contains(r.stderr, "OpenMP teams of 1 process are not recorded") || ask(m.T, "advise", r.folder).count("unreliable") != 1 {
		m.Errorf("got %+v", r)
	}
}

func (m mpi) pigz() {
	var numbers strings.Builder
	for i := range 3_000_000 {
		fmt.Fprintln(&numbers, i)
	}
	r := m.record("--", testenv.Program(m, "pigz"), "-p", "2", "-k", save(m.T, "numbers", numbers.String()))
	got := ask(m.T, "advise", r.folder, "--top", "1")
	if len(got.Recommendations) != 1 || got.Predicted > 0.85*got.Makespan {
		m.Errorf("got %+v", got)
	}
	expectWords(m.T, output(m.T, "advise", r.folder), "zlib, called from pigz+0x")
}

// The program would print a line if it ran.
func (m mpi) unreachablePrograms() {
	static, privileged := m.buildWith("cc", "crowd.c", "-static", "-pthread"), m.buildWith("cc", "crowd.c", "-pthread")
	if err := os.Chmod(privileged, os.ModeSetuid|0o755); err != nil {
		m.Fatal(err)
	}
	script := save(m.T, "script", "#!"+static+" 1\n")
	if err := os.Chmod(script, 0o755); err != nil {
		m.Fatal(err)
	}
	for reason, commands := range map[string][][]string{
		"linked statically": {{static, "1"}, {"env", "A=1", static, "1"}, {"timeout", "-s", "KILL", "9", static, "1"}, {script}},
		"set-uid":           {{privileged, "1"}},
	} {
		for _, command := range commands {
			r := m.record(command...)
			if _, err := os.Stat(r.folder); err == nil || r.status != 1 || r.stdout != "" || !strings.Contains(r.stderr, reason) {
				m.Errorf("%v: got %+v, want %q", command, r, reason)
			}
		}
	}
	// As data it is no obstacle, and as a child it is counted.
	expect(m.T, "status", m.record("cp", static, static+".copy").status, 0)
	if r := m.record("sh", "-c", `"$0" 1; :`, static); ask(m.T, "inspect", r.folder).count("lost_records") != 1 {
		m.Errorf("got %+v", r)
	}
}

// The first thread takes one of the 4,096 places.
func (m mpi) crowd() {
	r := m.record("--functions=none", m.buildWith("cc", "crowd.c", "-pthread"), "4100")
	expect(m.T, "output and loss", []any{r.stdout, ask(m.T, "inspect", r.folder).count("lost_records")}, []any{"all met\n", 5})
}

// On one core beside a rival, the program's 160 ms of CPU time take twice as long.
func (m mpi) load() {
	program, oneCore := m.buildWith("cc", "signals.c", "-pthread"), []string{testenv.Program(m, "taskset"), "-c", "0"}
	rival := exec.CommandContext(m.Context(), oneCore[0], append(oneCore[1:], "sh", "-c", "while :; do :; done")...)
	if err := rival.Start(); err != nil {
		m.Fatal(err)
	}
	busy := m.record(append(oneCore, program)...)
	_ = rival.Process.Kill()
	_ = rival.Wait()
	var got struct {
		answer
		Times []struct {
			CPU    float64 `json:"cpu_time"`
			Queued float64 `json:"queued_time"`
		} `json:"cpu_times"`
	}
	decode(m.T, output(m.T, "inspect", busy.folder, "--format", "json"), &got)
	if len(got.Times) != 2 || math.Abs(got.Times[0].CPU-0.12) > 0.02 || got.Times[0].Queued < 0.06 || got.count("off_cpu") == 0 {
		m.Errorf("got %+v", got)
	}
}

func (m mpi) repeats() {
	mark := filepath.Join(m.TempDir(), "mark")
	r := m.record("--repeat=3", "sh", "-c", "echo ran")
	runs, _ := filepath.Glob(filepath.Join(r.folder, "run?", "traces.otf2"))
	if len(runs) != 3 || r.stdout != "ran\nran\nran\n" || strings.Count(r.stderr, "next: pathtune advise") != 1 {
		m.Errorf("got %v and %+v", runs, r)
	}
	r = m.record("--repeat=3", "sh", "-c", `echo ran; [ -e "$0" ] && exit 4; : >"$0"`, mark)
	expect(m.T, "a run that fails is the last", []any{r.status, r.stdout}, []any{4, "ran\nran\n"})
}
