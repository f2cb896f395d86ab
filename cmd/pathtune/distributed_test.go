package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pathtune/pathtune/internal/peers"
	"github.com/pathtune/pathtune/internal/pipeline"
	"github.com/pathtune/pathtune/internal/testenv"
)

// flagsOfJobs need a launcher, so they are tried in this file alone.
var flagsOfJobs = []string{"distributed", "mpicc"}

// shared runs a command line in so many goroutines, each in the place of a process. It returns all that they print.
func shared(t *testing.T, processes int, args ...string) (status int, stdout, stderr string) {
	results := make([]bytes.Buffer, processes)
	notes := make([]bytes.Buffer, processes)
	statuses := make([]int, processes)
	var all sync.WaitGroup
	for i, member := range peers.InOneProcess(processes) {
		root := rootCommand()
		ctx := pipeline.WithGroup(t.Context(), member)
		all.Go(func() {
			statuses[i] = execute(ctx, root, append(slices.Clone(args), "--distributed"), &results[i], &notes[i])
		})
	}
	all.Wait()
	for i := range processes {
		stdout += results[i].String()
		stderr += notes[i].String()
	}
	return slices.Max(statuses), stdout, stderr
}

// differences lists where two JSON values differ by more than rounding.
func differences(place string, alone, together any) (found []string) {
	switch want := alone.(type) {
	case map[string]any:
		got, _ := together.(map[string]any)
		for key := range want {
			// A wait's causes are sampled, and the rest is said to be left out or to differ.
			_, isList := want[key].([]any)
			if !slices.Contains([]string{"causes", "balance", "warnings", "sweeps"}, key) && (key != "tasks" || !isList) {
				found = append(found, differences(place+"."+key, want[key], got[key])...)
			}
		}
		return found
	case []any:
		if got, _ := together.([]any); len(got) == len(want) {
			for i := range want {
				found = append(found, differences(fmt.Sprint(place, ".", i), want[i], got[i])...)
			}
			return found
		}
	case float64:
		if got, isNumber := together.(float64); isNumber && math.Abs(got-want) <= 1e-6*max(1e-3, math.Abs(want)) {
			return nil
		}
	default:
		if alone == together {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is %.80v, not %.80v", place, together, alone)}
}

func generatedTrace(t *testing.T) string {
	folder := filepath.Join(t.TempDir(), "trace")
	output(t, "generate", "mpi", "--tasks=4000", "--ranks=8", "--types=12", "-o", folder)
	return folder
}

func TestProcessesThatShareATraceAnswerAsOneDoes(t *testing.T) {
	generated := generatedTrace(t)
	first := ask(t, "advise", generated).Recommendations[0].Type
	for _, test := range []struct {
		call      []string
		processes []int
	}{
		{[]string{"advise", generated}, []int{1, 2, 4, 8}},
		{[]string{"advise", generated, "--goal=10%", "--by=line"}, []int{3}},
		{[]string{"advise", generated, "--top=all"}, []int{3}},
		{[]string{"inspect", generated}, []int{5}},
		{[]string{"path", generated}, []int{5}},
		{[]string{"whatif", generated, "--improve", first + "=50%", "--network=50%"}, []int{4}},
		{[]string{"advise", testenv.Data("climate")}, []int{2, 3}},
	} {
		args := slices.Concat(test.call, []string{"--format=json"})
		var alone, together any
		decode(t, output(t, args...), &alone)
		for _, processes := range test.processes {
			status, result, notes := shared(t, processes, args...)
			if err := json.Unmarshal([]byte(result), &together); status != 0 || err != nil {
				t.Fatalf("%v in %d: status %d, %v: %s", args, processes, status, err, notes)
			}
			for _, difference := range differences("", alone, together) {
				t.Errorf("%v in %d: %s", args, processes, difference)
			}
		}
	}
}

func TestAFailureInOneProcessEndsAllWithOneMessage(t *testing.T) {
	sound := generatedTrace(t)
	damaged := generatedTrace(t)
	if err := os.Truncate(filepath.Join(damaged, "traces", "6.evt"), 999); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"6.evt":                          {"advise", damaged},
		"only an OTF2 trace":             {"inspect", testenv.Data("detour.json")},
		"no such file":                   {"path", filepath.Join(sound, "absent")},
		"--by task needs the whole":      {"advise", sound, "--by=task"},
		"--processors 2 needs the whole": {"whatif", sound, "--processors=2"},
		"takes one trace":                {"advise", sound, sound},
		"nothing_of_the_kind":            {"whatif", sound, "--improve=nothing_of_the_kind=1%"},
	} {
		status, result, notes := shared(t, 4, args...)
		if status == 0 || result != "" || strings.Count(notes, "\n") != 1 || !strings.Contains(notes, want) {
			t.Errorf("%v: want %q once, got status %d and %s%s", args, want, status, result, notes)
		}
	}
}

func (m mpi) sharedTrace() {
	binary := filepath.Join(m.TempDir(), "pathtune")
	m.must("go", "build", "-o", binary, ".")
	climate := testenv.Data("climate")
	command := []string{binary, "advise", climate, "--distributed", "--mpicc", m.compiler, "--format=json"}

	var got answer
	decode(m.T, m.must(slices.Concat([]string{m.launcher, "-np", "3"}, command)...), &got)
	alone := ask(m.T, "advise", climate)
	expect(m.T, "the plan", got.Recommendations, alone.Recommendations)
	expect(m.T, "the prediction", got.Predicted, alone.Predicted)

	// A short run has too few samples for each stretch to go by its own.
	sampled := m.record("--", m.launcher, "-np", "2", m.build("stages.c")).folder
	_, result, _ := shared(m.T, 6, "advise", sampled, "--top=1", "--format=json")
	decode(m.T, result, &got)
	if want := ask(m.T, "advise", sampled, "--top=1").Predicted; math.Abs(got.Predicted/want-1) > 1e-3 {
		m.Errorf("from samples, 6 processes predict %v, and one %v", got.Predicted, want)
	}

	said, err := exec.CommandContext(m.Context(), m.launcher, append([]string{"-np", "4"}, command...)...).CombinedOutput()
	if err == nil || bytes.Count(said, []byte("pathtune: ")) != 1 || !bytes.Contains(said, []byte("start at most 3")) {
		m.Errorf("with too few collectives: %v: %s", err, said)
	}
}

// Whether a call has stalled is told from all calls of its site, and not from those of one stretch.
func TestAFasterNetworkGainsTheSameInSeveralProcesses(t *testing.T) {
	args := []string{"whatif", testenv.Shared(t, "traces/otf2/recorded/scorep-lammps-melt-4"), "--network=90%", "--format=json"}
	var alone, together answer
	decode(t, output(t, args...), &alone)
	_, result, _ := shared(t, 4, args...)
	decode(t, result, &together)
	if math.Abs(together.Predicted/alone.Predicted-1) > 1e-4 {
		t.Errorf("4 processes predict %v, and one %v", together.Predicted, alone.Predicted)
	}
}
