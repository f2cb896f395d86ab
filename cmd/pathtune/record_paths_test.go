package main

import (
	"debug/elf"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/testenv"
)

// pathsIn counts a recording's events of one kind by their call paths, as in "main:3 solve:12 kernel:7 ".
func (m mpi) pathsIn(r recording, kind otf2.Kind) map[string]int {
	m.Helper()
	archive, err := otf2.Open(filepath.Join(r.folder, "traces.otf2"))
	if err != nil {
		m.Fatalf("%v; %s", err, r.stderr)
	}
	texts := map[uint32]string{}
	for _, context := range archive.Contexts { // A parent comes before its children.
		name := strings.ReplaceAll(archive.Regions[context.Region].Name, " ", "_")
		texts[context.ID] = fmt.Sprintf("%s%s:%d ", texts[context.Parent], name, context.At.Line.Number)
	}

	counts := map[string]int{}
	for _, location := range archive.Locations {
		events, err := archive.Events(location, nil)
		if err != nil {
			m.Fatal(err)
		}
		for events.Next() {
			if events.Event().Kind == kind {
				counts[texts[events.Event().Context]]++
			}
		}
		if err := events.Close(); err != nil {
			m.Fatal(err)
		}
	}
	return counts
}

var lineInPath = regexp.MustCompile(`:\d+ `)

// countPaths adds up those that match a pattern, which has no lines.
func countPaths(paths map[string]int, pattern string) (count int) {
	wanted := regexp.MustCompile(pattern)
	for path, events := range paths {
		if wanted.MatchString(lineInPath.ReplaceAllString(path, " ")) {
			count += events
		}
	}
	return count
}

// expectPaths wants some paths to have a function, and all of those to begin as a pattern says.
func (m mpi) expectPaths(paths map[string]int, function, beginning string) {
	m.Helper()
	all := countPaths(paths, `(^| )`+function+` `)
	if right := countPaths(paths, `^`+beginning+` `); all == 0 || right != all {
		m.Errorf("%d of the %d paths with %s begin with %q: %v", right, all, function, beginning, paths)
	}
}

func (m mpi) buildStacks(flags ...string) []string {
	program := m.buildWith("cc", "stacks.c", append(flags, "-rdynamic", "-pthread", "-ldl")...)
	return []string{program, m.buildWith("cc", "busy-library.c", "-shared", "-fPIC")}
}

// The right paths are read off stacks.c.
func (m mpi) hardStacks() {
	cases := []string{
		"deep", "very_deep", "huge_frame", "realigned", "in_handler", "alternate_stack", "in_coroutine", "loaded_later",
		"in_fenced_coroutine", "in_thread", "in_child", "touch_pages", "read_zeros",
	}
	want := map[string]string{
		"coroutine":  `main \(unknown_callers\) coroutine`,
		"in_library": `main loaded_later in_library`,
		"worker":     `main in_thread worker`,
	}
	for _, name := range []string{"deep", "huge_frame", "realigned", "alternate_stack", "in_child"} {
		want[name] = "main " + name
	}
	if runtime.GOARCH == "amd64" {
		cases = append(cases, "no_tables", "empty_tables", "wrong_tables", "borrowed_stack", "made_code")
		want["handler"] = `main in_handler .*handler`
		want["very_deep"] = `main very_deep`
		want["without_tables"] = `main no_tables drive without_tables`
		want["with_empty_tables"] = `main empty_tables drive with_empty_tables`
		want["with_wrong_tables"] = `main wrong_tables drive with_wrong_tables`
		want["without_stack"] = `main (\(unknown_callers\)|borrowed_stack drive) without_stack`
		want[`\(unknown_code\)`] = `main made_code drive \(unknown_code\)`
	}

	r := m.unharmed(samplers[0], append(m.buildStacks(), cases...)...)
	paths := m.pathsIn(r, otf2.ContextSample)
	for _, function := range slices.Sorted(maps.Keys(want)) {
		m.expectPaths(paths, function, want[function])
	}

	// Each case has about 15 samples, and perf gives the faults over 80% of touch_pages.
	if countPaths(paths, `^main touch_pages \(page_faults\) $`) < 3 || countPaths(paths, `read_zeros read \(page_faults\)`) > 0 {
		m.Errorf("the page faults are not those of touch_pages: %v", paths)
	}
	if countPaths(paths, `^main deep (recurse )+\(unknown_callers\) (recurse )+kernel `) == 0 {
		m.Errorf("no deep path has both of its ends: %v", paths)
	}
}

// A program in C runs without its tables, so they can hold anything. The more is damaged, the earlier the unwinder meets it.
func (m mpi) damagedTables() {
	command := m.buildStacks()
	program, err := elf.Open(command[0])
	if err != nil {
		m.Fatal(err)
	}
	start, tables := program.Section(".eh_frame_hdr").Offset, program.Section(".eh_frame")
	program.Close()
	data, err := os.ReadFile(command[0])
	if err != nil {
		m.Fatal(err)
	}

	random := rand.New(rand.NewPCG(1, 1))
	for _, damagedBytes := range []int{40, 200} {
		for range damagedBytes {
			data[start+random.Uint64N(tables.Offset+tables.Size-start)] = byte(random.Uint32())
		}
		testenv.Overwrite(m, command[0], data)
		r := m.unharmed(samplers[0], append(command, "deep", "realigned", "in_handler")...)
		m.expectLeader(r, "kernel", 0.7)
	}
}

func (m mpi) lostPaths() {
	command := m.buildStacks("-fno-asynchronous-unwind-tables", "-fno-unwind-tables")
	r := m.unharmed(samplers[0], append(command, "deep", "realigned", "in_thread", "reset_signals")...)
	expectWords(m.T, r.stderr, "the callers of", "has no samples")
	expect(m.T, "losses", ask(m.T, "inspect", r.folder).count("lost_records") > 0, true)

	// The stack is still full of return addresses from the first case.
	paths := m.pathsIn(r, otf2.ContextSample)
	m.expectPaths(paths, "realigned", `main \(unknown_callers\) realigned`)
	m.expectPaths(paths, "worker", `main .*in_thread worker`)
}

// expectAllWithinMain holds the plan for the region main to that for the whole run.
func (m mpi) expectAllWithinMain(r recording) {
	m.Helper()
	whole, inMain := ask(m.T, "advise", r.folder), ask(m.T, "advise", r.folder, "--region", "main")
	plan := func(got answer) string { // The order of sums may change the last digits.
		text := fmt.Sprintf("%.6f", got.Predicted)
		for _, advised := range got.Recommendations {
			text += fmt.Sprintf(" %s %.6f", advised.Type, advised.Improvement)
		}
		return text
	}
	if len(whole.Recommendations) == 0 || plan(inMain) != plan(whole) {
		m.Errorf("within main the plan is %+v, and else %+v", inMain, whole)
	}
}

func (m mpi) continuedPaths() {
	const lineOfBody = 17
	m.Setenv("OMP_WAIT_POLICY", "passive")
	m.Setenv("OMP_MAX_ACTIVE_LEVELS", "2")
	for _, compiler := range []string{"gcc", "clang"} {
		r := m.record(m.buildWith(compiler, "region.c", "-fopenmp", "-pthread"))
		m.check(r, 0, "")
		m.expectAllWithinMain(r)

		paths := m.pathsIn(r, otf2.ContextSample)
		m.expectPaths(paths, "in_team", `main solve \S*omp\S* in_team`)
		m.expectPaths(paths, "in_nested_team", `main solve (\S*omp\S* )+in_nested_team`)
		m.expectPaths(paths, "in_task", `main solve .*in_task`)
		m.expectPaths(paths, "in_thread", `main work in_thread`)
		inBody := regexp.MustCompile(fmt.Sprintf(`^main:\d+ solve:\d+ \S*omp\S*:%d $`, lineOfBody))
		if !slices.ContainsFunc(slices.Collect(maps.Keys(paths)), inBody.MatchString) {
			m.Errorf("%s: no sample has the line of the region's body: %v", compiler, paths)
		}
	}
}

func (m mpi) strippedMain() {
	r := m.record(m.buildWith("cc", "region.c", "-pthread", "-s"))
	m.expectAllWithinMain(r)
}

func (m mpi) withoutPaths() {
	r := m.record(samplers[1], m.buildWith("cc", "region.c", "-pthread"))
	hasWarning := func(flags ...string) bool {
		return strings.Contains(fmt.Sprint(ask(m.T, append([]string{"advise", r.folder}, flags...)...).Warnings), "no call paths")
	}
	got := []bool{hasWarning(), hasWarning("--region", "main"), hasWarning("--inclusive", "main")}
	expect(m.T, "warnings", got, []bool{false, true, true})
}

func (m mpi) pathsOfCalls() {
	m.Setenv("OMP_WAIT_POLICY", "passive")
	r := m.record(m.launcher, "-np", "2", m.build("region.c", "-DWITH_MPI", "-fopenmp", "-pthread"))
	m.expectAllWithinMain(r)
	m.expectPaths(m.pathsIn(r, otf2.ContextEnter), "MPI_Barrier", "main MPI_Barrier")

	fortran := m
	fortran.compiler = strings.Replace(m.compiler, "mpicc", "mpifort", 1)
	r = m.record(m.launcher, "-np", "1", fortran.build("region.f90", "-fopenmp", "-fno-inline"))
	m.expectAllWithinMain(r)
	m.expectPaths(m.pathsIn(r, otf2.ContextEnter), "MPI_Barrier", `main \S+ solve_? MPI_Barrier`)
}
