package trace_test

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func save(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "g.json")
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func export(t *testing.T, run *trace.Run) string {
	t.Helper()
	var out bytes.Buffer
	check(t, run.WriteJSON(&out))
	return out.String()
}

// The fixture has every key of format version 1, and must open like this for good.
func TestVersion1(t *testing.T) {
	first := read(t, testenv.Data("graph-v1.json"), trace.Options{})
	for _, run := range []*trace.Run{first, read(t, save(t, export(t, first)), trace.Options{})} {
		if now, after := without(t, run), without(t, run, "io"); now != 12 || after != 6 {
			t.Errorf("got makespans %v and %v, want 12 and 6", now, after)
		}
		want := times{"solve#1": 3, "solve#2": 2, "io#1": 6, "MPI_Recv": 1, "(fixed)": 1}
		if got := totals(run, taskgraph.BySegment); !maps.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		workload, placement := run.Workload()
		got := []any{
			run.Unit, run.Pinned, run.Events, run.Measured, run.Messages.Matched, codes(run), run.Limits, workload.Calls.Functions[1],
			workload.Calls.Sites[1], workload.Dependencies, placement.Processors[1], placement.Latency, workload.Jobs[2].Durations,
		}
		if want := []any{
			"s", true, int64(40), 12.0, 1, "clock_violations", times{"solve": 0.5}, taskgraph.Function{Name: "solve", File: "solve.c", Line: 10, LastLine: 90},
			taskgraph.Site{Function: 1, Caller: 0, Visits: 2}, []taskgraph.Dependency{{From: 2, To: 0, Delay: 2, Bytes: 4096}, {From: 1, To: 0, Delay: 50}},
			taskgraph.Processor{Name: "p0", Speed: 2, Bandwidth: 4096, Jobs: []int{1, 0}, Starts: []float64{0, 9}}, 1.0, []float64{7, 9},
		}; !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestExportReadsBackTheSame(t *testing.T) {
	for _, name := range []string{"climate", "tachyon", "detour.json"} {
		run := read(t, testenv.Data(name), trace.Options{})
		text := export(t, run)
		again := read(t, save(t, text), trace.Options{})
		for _, by := range []taskgraph.By{taskgraph.ByFunction, taskgraph.BySegment, taskgraph.ByTask} {
			if !maps.Equal(totals(run, by), totals(again, by)) || without(t, run) != without(t, again) {
				t.Errorf("%s by %v: the graph changed", name, by)
			}
		}
		if export(t, again) != text {
			t.Errorf("%s: a second export differs", name)
		}
	}
}

func TestGraphFilesAsPeopleSaveThem(t *testing.T) {
	const clean = `{"pathtune": 1, "tasks": [{"id": "1", "duration": 2, "processor": "0"},` + "\n" + `{"id": "é", "duration": 3, "processor": "0"}]}`
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	check(t, err)
	want := export(t, read(t, save(t, clean), trace.Options{}))
	for _, text := range []string{
		"\uFEFF\n\n" + strings.ReplaceAll(clean, "\n", "\r\n"), wide, strings.NewReplacer(`"1"`, `1`, `"0"`, `0`).Replace(clean),
		strings.NewReplacer("tasks", "Tasks", "duration", "DURATION").Replace(clean), strings.NewReplacer("é", "e\u0301", ": 1,", ": 1.0,").Replace(clean),
	} {
		if got := export(t, read(t, save(t, text), trace.Options{})); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
	run := read(t, save(t, strings.Replace(clean, `"duration"`, `"procesor": 1, "duration"`, 1)), trace.Options{})
	if codes(run) != "unknown_keys" || !strings.Contains(run.Warnings[0].Message, "procesor") || without(t, run) != 5 {
		t.Errorf("got warnings %v and makespan %v", run.Warnings, without(t, run))
	}
}

func TestGraphFileErrorsNameLineAndCause(t *testing.T) {
	const head = "{\"pathtune\": 1, \"tasks\": [\n{\"id\": \"alpha\", \"duration\": 1, \"processor\": \"p\"}"
	for text, want := range map[string]string{
		``:                                     ": the file is empty",
		`some,words`:                           ": byte 0: this is neither",
		`{"tasks": []}`:                        `:1: this is not a pathtune graph file`,
		`{"pathtune": 2, "tasks": 5}`:          `:1: the file has format version 2`,
		`{"pathtune": 1}`:                      `:1: the graph has no "tasks"`,
		head:                                   `:2: not valid JSON`,
		head + "],\n\"tasks\": []}":            `:3: the key "tasks" comes twice`,
		head + ",\n{\"id\": \"b\"}]}":          `:3: task "b" has neither`,
		head + ",\n{\"duration\": 1}]}":        `:3: task number 2 has no "id"`,
		head + "],\n\"limits\": {\"a\": 30}}":  `:3: the limit of "a" is 30`,
		head + "],\n\"edges\": [{\"to\": 1}]}": `:3: an edge needs both`,
		head + ",\n{\"id\": \"alpha\", \"duration\": 1}]}":                                 `:3: two tasks have the id "alpha"`,
		head + ",\n{\"id\": \"b\", \"duration\": -1}]}":                                    `:3: task "b" takes -1`,
		head + ",\n{\"id\": \"b\", \"x\": 1, \"duration\": \"1\"}]}":                       `:3: "duration" needs a finite number`,
		head + ",\n{\"id\": \"b\", \"duration\": 1, \"work\": {}}]}":                       `:3: task "b" has "work"`,
		head + ",\n{\"id\": \"b\", \"duration\": 1, \"processor\": \"p\", \"start\": 0}]}": `:3: only one of the tasks`,
		head + "],\n\"edges\": [\n{\"from\": \"alpha\", \"to\": \"alfa\"}]}":               `:4: an edge names the task "alfa", which does not exist; the nearest is "alpha"`,
		head + "],\n\"edges\": [{\"from\": \"alpha\", \"to\": \"alpha\"}]}":                `:2: the tasks form a cycle: alpha -> alpha`,
	} {
		if _, err := trace.Read(t.Context(), save(t, text), trace.Options{}); err == nil || !strings.Contains(err.Error(), "g.json"+want) {
			t.Errorf("%s\ngot %v, want %s", text, err, want)
		}
	}
}
