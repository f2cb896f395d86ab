package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/record"
	"github.com/pathtune/pathtune/internal/testenv"
)

// mpi is the installation that $PATHTUNE_TEST_MPIRUN names, or Debian's Open MPI.
type mpi struct {
	*testing.T
	launcher, compiler string
}

func findMPI(t *testing.T) mpi {
	launcher := testenv.Program(t, cmp.Or(os.Getenv("PATHTUNE_TEST_MPIRUN"), "mpirun.openmpi"))
	compiler, err := record.FindCompiler("", launcher)
	if err != nil {
		testenv.Absent(t, "%v", err)
	}
	for name, value := range map[string]string{
		"PATHTUNE_CACHE":                        t.TempDir(),
		"OMPI_ALLOW_RUN_AS_ROOT":                "1",
		"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM":        "1",
		"OMPI_MCA_rmaps_base_oversubscribe":     "1",
		"PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
		"OMPI_MCA_pml":                          "ob1",
		"OMPI_MCA_btl":                          "^openib,ofi,uct",
		"OMPI_MCA_btl_tcp_if_include":           "lo",
		"OMPI_MCA_oob_tcp_if_include":           "lo",
		"OMPI_MCA_odls_base_sigkill_timeout":    "0",
	} {
		t.Setenv(name, value)
	}
	return mpi{t, launcher, compiler}
}

func TestRecording(t *testing.T) {
	m := findMPI(t)
	for name, test := range map[string]func(mpi){
		"features": mpi.features, "samples": mpi.samples, "hooks": mpi.hooks, "endings": mpi.endings, "fortran": mpi.fortran,
		"clocks": mpi.clocks, "threads": mpi.threads, "handover": mpi.handover, "surprises": mpi.surprises,
		"two jobs": mpi.twoJobs, "full disk": mpi.fullDisk, "refusals": mpi.refusals,

		"own handler": mpi.ownHandler, "petsc": mpi.petsc, "absent rank": mpi.absentRank, "another node": mpi.anotherNode,
		"loader": mpi.loader, "own wrapper": mpi.ownWrapper, "stubs": mpi.stubs, "cancellation": mpi.cancellation,
		"another ABI": mpi.anotherABI, "once for each rank": mpi.onceForEachRank, "Go": mpi.goRuntime,

		"changing handles": mpi.changingHandles, "masked signals": mpi.maskedSignals, "many threads": mpi.manyThreads,
		"quiet calls": mpi.quietCalls, "tasks": mpi.tasks, "no mpicc": mpi.noCompiler, "paths of calls": mpi.pathsOfCalls,
		"causes": mpi.causes, "windows": mpi.windows, "wildcards": mpi.wildcards, "listener": mpi.listener,
		"shared trace": mpi.sharedTrace,

		"python shapes": mpi.pythonShapes, "python churn": mpi.pythonChurn, "unknown python": mpi.unknownPython, "mpi4py": mpi.mpi4py,
	} {
		t.Run(name, func(t *testing.T) { test(mpi{t, m.launcher, m.compiler}) })
	}
}

func (m mpi) must(command ...string) string {
	m.Helper()
	var complaints bytes.Buffer
	run := exec.CommandContext(m.Context(), command[0], command[1:]...)
	run.Stderr = &complaints
	out, err := run.Output()
	if err != nil {
		m.Fatalf("%v: %v: %s%s", command, err, out, &complaints)
	}
	return string(out)
}

func (m mpi) build(source string, flags ...string) string {
	m.Helper()
	return m.buildWith(m.compiler, source, flags...)
}

func (m mpi) buildWith(compiler, source string, flags ...string) string {
	m.Helper()
	program := filepath.Join(m.TempDir(), strings.TrimSuffix(filepath.Base(source), filepath.Ext(source)))
	command := []string{testenv.Program(m, compiler), "-O2", "-g", "-o", program, filepath.Join("testdata", "mpi", source)}
	m.must(append(command, flags...)...)
	return program
}

func (m mpi) needOpenMPI() {
	if !strings.Contains(m.must(m.launcher, "--version"), "open-mpi") {
		testenv.Absent(m, "this is about Open MPI")
	}
}

type recording struct {
	folder, stdout, stderr string
	status                 int
}

// record has otf2-print check the archive too.
func (m mpi) record(args ...string) (r recording) {
	m.Helper()
	var stdout, stderr bytes.Buffer
	r.folder = filepath.Join(m.TempDir(), "trace")
	r.status = run(m.Context(), append([]string{"record", "--mpicc=" + m.compiler, "-o", r.folder}, args...), &stdout, &stderr)
	r.stdout, r.stderr = stdout.String(), stderr.String()
	anchors, _ := filepath.Glob(filepath.Join(r.folder, "*.otf2"))
	if printer, err := exec.LookPath("otf2-print"); err == nil && anchors != nil {
		m.must(printer, "-Werror", "-A", anchors[0])
	}
	return r
}

// check holds a recording to a number of messages, with none unmatched and no warning but those allowed.
func (m mpi) check(r recording, messages int, allowed string) {
	m.Helper()
	var got struct {
		answer
		Messages struct{ Matched, Unmatched int }
	}
	decode(m.T, output(m.T, "inspect", r.folder, "--format", "json"), &got)
	expect(m.T, "matched and unmatched", []int{got.Messages.Matched, got.Messages.Unmatched}, []int{messages, 0})
	for _, w := range got.Warnings {
		isAllowed := strings.Contains(allowed+" few_samples code_outside_run long_poll_gaps off_cpu", w.Code)
		if !isAllowed && !strings.Contains(w.Message, "rest on") {
			m.Errorf("%+v; %s", w, r.stderr)
		}
	}
}

func (m mpi) features() {
	program := m.build("features.c")
	want := m.must(m.launcher, "-np", "4", program)
	for _, flag := range []string{"--functions=auto", "--functions=none", "--call-paths=false"} {
		if flag == "--functions=none" {
			m.Setenv("OMPI_MCA_btl", "self,tcp")
		}
		r := m.record(flag, "--", m.launcher, "-np", "4", program)
		expect(m.T, "status and output", []any{r.status, r.stdout}, []any{0, want})
		m.check(r, 4*25, "")
	}
}

func (m mpi) profile(folder string, more ...string) (times map[string]float64, sources map[string]string) {
	var got struct {
		Profile []struct {
			Type, Source string
			Total        float64 `json:"total_time"`
		}
	}
	decode(m.T, output(m.T, append([]string{"path", folder, "--format", "json"}, more...)...), &got)
	times, sources = map[string]float64{}, map[string]string{}
	for _, p := range got.Profile {
		times[p.Type], sources[p.Type] = p.Total, filepath.Base(p.Source)
	}
	return times, sources
}

// Each part takes at least 0.1 s on any machine. A sample may stand for a hundredth.
func (m mpi) samples() {
	library := m.build("library.c", "-shared", "-fPIC", "-s")
	program := m.build("sampled.c", library)
	times, sources := m.profile(m.record(m.launcher, "-np", "1", program).folder)
	for _, name := range []string{"inlined", "sleeper", "(blocked outside MPI)", "in_library"} {
		if times[name] < 0.07 {
			m.Errorf("%s is not a tenth of a second in %v", name, times)
		}
	}
	expect(m.T, "sources", sources["inlined"]+" "+sources["sleeper"], "sampled.c:11 sampled.c:17")
	times, _ = m.profile(m.record(m.launcher, "-np", "1", program).folder, "--inclusive", "main")
	if times["main"] < 0.28 {
		m.Errorf("main lacks what it calls in %v", times)
	}
}

// With hooks the blocking is main's own. With hooks in the library alone, the rest is sampled.
func (m mpi) hooks() {
	library := m.build("library.c", "-shared", "-fPIC", "-finstrument-functions")
	for program, blocker := range map[string]string{
		m.build("sampled.c", library, "-finstrument-functions"): "main",
		m.build("sampled.c", library):                           "(blocked outside MPI)",
	} {
		times, _ := m.profile(m.record(m.launcher, "-np", "1", program).folder)
		if min(times["in_library"], times["sleeper"], times[blocker]) < 0.099 || times["inlined"] < 0.07 {
			m.Errorf("got %v", times)
		}
	}
}

// Each function sleeps while some other thread waits for it, so that it lies on the critical path for 4 times 10 ms.
func (m mpi) threads() {
	for _, flag := range []string{"-finstrument-functions", "-fno-inline"} {
		r := m.record(m.launcher, "-np", "2", m.build("threads.c", "-fopenmp", "-pthread", flag), "4")
		m.check(r, 8, "thread_queues")
		var got struct {
			Profile []struct {
				Type     string
				Critical float64 `json:"critical_time"`
			}
		}
		decode(m.T, output(m.T, "path", r.folder, "--format", "json"), &got)
		critical := map[string]float64{}
		for _, p := range got.Profile {
			critical[p.Type] = p.Critical
		}
		leastOfOpenMP := min(critical["before_barrier"], critical["before_join"], critical["in_critical"]/2)
		leastOfPthreads := min(critical["in_thread"], critical["before_signal"], critical["under_mutex"])
		if min(leastOfOpenMP, leastOfPthreads) < 0.025 {
			m.Errorf("%s: got %v", flag, critical)
		}
	}
}

// The three naps follow each other, so halving all of them halves the run.
func (m mpi) handover() {
	r := m.record("--", m.launcher, "-np", "1", m.build("handover.c", "-fopenmp", "-pthread", "-finstrument-functions"))
	var got struct {
		Gain     float64
		Warnings []struct{ Code string }
	}
	decode(m.T, output(m.T, "whatif", r.folder, "--improve", "before_post=50%,under_lock=50%,afterwards=50%", "--format", "json"), &got)
	if r.status != 0 || got.Gain < 0.35 || got.Gain > 0.5 || strings.Contains(fmt.Sprint(got.Warnings), "dynamic_loops") {
		m.Errorf("got status %d and %+v", r.status, got)
	}
}

func (m mpi) surprises() {
	testenv.Program(m, "g++")
	first, second := m.build("library.c", "-shared", "-fPIC"), m.build("library.c", "-shared", "-fPIC", "-Din_library=in_second")
	private := m.build("private.c", "-shared", "-fPIC", "-fopenmp")
	cxx := m
	cxx.compiler = strings.Replace(m.compiler, "mpicc", "mpicxx", 1)
	r := m.record(m.launcher, "-np", "1", cxx.build("surprises.cpp", "-ldl"), first, second, private)
	expect(m.T, "output", r.stdout, "caught 3 0\n")
	m.check(r, 1, "threads_ignored")
	if times, _ := m.profile(r.folder); min(times["in_library"], times["in_second"]) < 0.07 || times["between_polls()"] < 0.03 {
		m.Errorf("got %v", times)
	}
}

// 5,000 rounds fill the buffer several times.
func (m mpi) endings() {
	program := m.build("ending.c")
	for how, allowed := range map[string]string{"7": "", "-9": "unfinished_ranks", "-11": "unfinished_ranks"} {
		plain := exec.CommandContext(m.Context(), m.launcher, "-np", "2", program, "1", how)
		_ = plain.Run()
		r := m.record(m.launcher, "-np", "2", program, "5000", how)
		if r.status != plain.ProcessState.ExitCode() || r.status == 0 {
			m.Errorf("the status is %d, and unrecorded %d", r.status, plain.ProcessState.ExitCode())
		}
		m.check(r, 10000, allowed+" incomplete_collectives")
		expect(m.T, "warned", ask(m.T, "advise", r.folder).count("unfinished_ranks") > 0, allowed != "")
	}
	expectOpening(m.T, m.record(m.launcher, "-np", "2", program, "1", "0").stderr, "to the error output\npathtune: recorded 2 ranks")
}

func (m mpi) fortran() {
	testenv.Program(m, "gfortran")
	fortran := m
	fortran.compiler = strings.Replace(m.compiler, "mpicc", "mpifort", 1)
	for _, binding := range []string{"-DHEADER", "-DMODULE", "-DF08"} {
		r := m.record(m.launcher, "-np", "2", fortran.build("ring.F90", binding))
		expect(m.T, binding, r.stdout, "20\n")
		m.check(r, 20, "")
	}
}

// One rank's clock is an hour ahead.
func (m mpi) clocks() {
	ahead := []string{"unshare", "--time", "--monotonic", "3600"}
	if exec.CommandContext(m.Context(), ahead[0], append(ahead[1:], "true")...).Run() != nil {
		testenv.Absent(m, "time namespaces are not available")
	}
	program := m.build("ending.c")
	r := m.record(m.launcher, "-np", "1", program, "100", "0", ":", "-np", "1", ahead[0], ahead[1], ahead[2], ahead[3], program, "100", "0")
	m.check(r, 200, "clock_violations unreliable")
	if length := *ask(m.T, "inspect", r.folder).Measured; length > 1800 {
		m.Errorf("the run takes %v s", length)
	}
}

func (m mpi) twoJobs() {
	r := m.record("sh", "-c", `"$0" -np 2 "$1" 1 0 && "$0" -np 2 "$1" 2 0`, m.launcher, m.build("ending.c"))
	m.check(recording{folder: filepath.Join(r.folder, "run1")}, 2, "")
	m.check(recording{folder: filepath.Join(r.folder, "run2")}, 4, "")
	r = m.record("sh", "-c", `"$2" 1; "$0" -np 2 "$1" 1 0`, m.launcher, m.build("ending.c"), m.buildWith("cc", "signals.c", "-pthread"))
	if !strings.Contains(fmt.Sprint(ask(m.T, "inspect", r.folder).Warnings), "outside the MPI job") {
		m.Errorf("a serial step is left out in silence: %+v", r)
	}
}

func (m mpi) fullDisk() {
	m.needOpenMPI()
	m.Setenv("OMPI_MCA_btl", "self,tcp")
	m.Setenv("PMIX_MCA_gds", "hash")
	r := m.record(m.launcher, "-np", "2", "sh", "-c", `ulimit -f 1200; exec "$0" 20000 0`, m.build("ending.c"))
	expectWords(m.T, r.stderr, "stopped before the program did: file too large")
	if r.status != 0 || ask(m.T, "advise", r.folder).count("unfinished_ranks") != 2 {
		m.Errorf("got %+v", r)
	}
}

func (m mpi) refusals() {
	kept := save(m.T, "kept", "as it is")
	for want, args := range map[string][]string{
		"exists already": {"-o", filepath.Dir(kept), "rm", kept}, "libopenmpi-dev": {"--mpicc", "no-such-mpicc", "true"},
		"cannot be run": {"no-such-program"}, "mpi.h": {"--mpicc", "false", "true"},
	} {
		if r := m.record(args...); r.status != 1 || !strings.Contains(r.stderr, want) {
			m.Errorf("got %+v, want %q", r, want)
		} else if _, err := os.Stat(r.folder); err == nil {
			m.Errorf("%v leaves a folder", args)
		}
	}
	expect(m.T, "the folder", contentOf(m.T, kept), "as it is")
}

// Each fixture is the spool of 3 rounds on 2 ranks, with a buffer of 64 words. It must open in every release.
// In that of version 2, one rank has been converted already, and the other's last records are packed.
func TestAnUnfinishedRecording(t *testing.T) {
	for _, version := range []string{"spool-v1", "spool-v2"} {
		folder := t.TempDir()
		if err := os.CopyFS(folder, os.DirFS(testenv.Data(version))); err != nil {
			t.Fatal(err)
		}
		if got := refusal(t, "advise", folder); !strings.Contains(got, "record --finish") {
			t.Errorf("got %s", got)
		}
		output(t, "record", "--finish", folder)
		mpi{T: t}.check(recording{folder: folder}, 6, "")
	}
}
