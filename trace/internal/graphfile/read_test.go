package graphfile_test

import (
	"maps"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func read(t *testing.T, path string) *trace.Run {
	t.Helper()
	run, err := trace.Read(t.Context(), path, trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func readText(t *testing.T, text string) *trace.Run {
	t.Helper()
	return read(t, testenv.Save(t, "g.json", text))
}

func export(t *testing.T, run *trace.Run) string {
	t.Helper()
	var out strings.Builder
	if err := run.WriteJSON(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// totals returns the time of each type that has any.
func totals(run *trace.Run, by taskgraph.By) map[string]float64 {
	types := run.Graph.Types(by)
	byName := map[string]float64{}
	for k := range types.Len() {
		if types.Total(k) > 0 {
			byName[types.Name(k)] = types.Total(k)
		}
	}
	return byName
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestExportReadsBackTheSame(t *testing.T) {
	for _, name := range []string{"climate", "tachyon", "threads", "nextflow", "detour.json"} {
		run := read(t, testenv.Data(name))
		text := export(t, run)
		again := readText(t, text)

		expect(t, name+": makespan", again.Graph.Makespan(), run.Graph.Makespan())
		expect(t, name+": locations", graph.Of(again.Graph).Locations, graph.Of(run.Graph).Locations)
		expect(t, name+": roles", rolesOf(again), rolesOf(run))
		for _, by := range []taskgraph.By{taskgraph.ByFunction, taskgraph.BySegment, taskgraph.ByTask} {
			if !maps.Equal(totals(run, by), totals(again, by)) {
				t.Errorf("%s by %v: the times changed", name, by)
			}
		}
		if export(t, again) != text {
			t.Errorf("%s: a second export differs", name)
		}
	}
}

const twoTasks = `{"pathtune": 1, "tasks": [{"id": "1", "duration": 2, "processor": "0"},
	{"id": "é", "duration": 3, "processor": "0"}]}`

func TestGraphFilesAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(twoTasks)
	if err != nil {
		t.Fatal(err)
	}
	want := export(t, readText(t, twoTasks))

	for name, text := range map[string]string{
		"from Windows":          "\uFEFF\n\n" + strings.ReplaceAll(twoTasks, "\n", "\r\n"),
		"as UTF-16":             utf16,
		"with numbers as names": strings.NewReplacer(`"1"`, `1`, `"0"`, `0`).Replace(twoTasks),
		"in other letter case":  strings.NewReplacer("tasks", "Tasks", "duration", "DURATION").Replace(twoTasks),
		"with a loose accent":   strings.ReplaceAll(twoTasks, "é", "e\u0301"),
		"with version 1.0":      strings.ReplaceAll(twoTasks, ": 1,", ": 1.0,"),
	} {
		expect(t, name, export(t, readText(t, text)), want)
	}
}

func TestAMistypedKeyGetsAWarning(t *testing.T) {
	run := readText(t, strings.Replace(twoTasks, `"duration"`, `"procesor": 1, "duration"`, 1))

	if len(run.Warnings) != 1 || run.Warnings[0].Code != "unknown_keys" || !strings.Contains(run.Warnings[0].Message, "procesor") {
		t.Errorf("got warnings %v", run.Warnings)
	}
	expect(t, "makespan", run.Graph.Makespan(), 5)
}

func TestErrorsNameLineAndCause(t *testing.T) {
	// Each of these two adds something on line 3 of a sound file.
	const firstTask = `{"pathtune": 2, "tasks": [` + "\n" + `{"id": "alpha", "duration": 1, "processor": "p"}`
	withTask := func(keys string) string { return firstTask + ",\n{" + keys + "}]}" }
	withKeys := func(keys string) string { return firstTask + "],\n" + keys + "}" }

	for _, c := range []struct{ text, want string }{
		{``, ": the file is empty"},
		{`some,words`, ": byte 0: this is neither"},
		{"// mine\n" + twoTasks, ": JSON allows no comment"},
		{"```json\n" + twoTasks + "\n```", ": JSON allows no comment"},
		{`{"tasks": []}`, `:1: this is not a pathtune graph file`},
		{`{"pathtune": 3, "tasks": 5}`, `:1: the file has format version 3, and this pathtune reads versions 1 to 2`},
		{`{"pathtune": 1.5, "tasks": 5}`, `:1: the file has format version 1.5`},
		{`{"pathtune": 1}`, `:1: the graph has no "tasks"`},
		{firstTask, `:2: not valid JSON`},

		{withTask(`"id": "b"`), `:3: task "b" has neither`},
		{withTask(`"duration": 1`), `:3: task number 2 has no "id"`},
		{withTask(`"id": "alpha", "duration": 1`), `:3: two tasks have the id "alpha"`},
		{withTask(`"id": "b", "duration": -1`), `:3: task "b" takes -1`},
		{withTask(`"id": "b", "x": 1, "duration": "1"`), `:3: "duration" needs a finite number`},
		{withTask(`"id": "b", "duration": 1, "alpha": "1"`), `:3: "alpha" needs a finite number`},
		{withTask(`"id": "b", "duration": 1, "takes": "x"`), `:3: "takes" needs a list`},
		{withTask(`"id": "b", "duration": 1, "claim": {"rank": "1"}`), `:3: "claim.rank" needs a whole number`},
		{withTask(`"id": "b", "work": {"f": "1"}`), `:3: "work" needs a finite number where it has the JSON string`},
		{withTask(`"id": "b", "work": {"f": 1e999}`), `:3: "work" needs a finite number`},
		{withTask(`"id": "b", "work": {"f": null}`), `:3: "work" needs a finite number where it has the JSON null`},
		{withTask(`"id": "b", "durations": [1, null]`), `:3: "durations" needs a finite number where it has the JSON null`},
		{withTask(`"id": "b", "duration": 1, "work": {}`), `:3: task "b" has "work"`},
		{withTask(`"id": "b", "duration": 1, "processor": "p", "start": 0`), `:3: only one of the tasks`},
		{
			`{"pathtune": 2, "calls": [{"function": "f", "messages": {"most_bytes": -1}}], "tasks": [{"id": "a", "duration": 1}]}`,
			`:1: the messages of call 0`,
		},
		{withTask(`"id": "b", "duration": 1, "files": ["f"]`), `:3: task "b" names the file "f"`},
		{withTask(`"id": "b", "duration": 1, "takes": ["x"]`), `:3: task "b" names the resource "x"`},

		{withKeys(`"tasks": []`), `:3: the key "tasks" comes twice`},
		{withKeys(`"limits": {"a": 30}`), `:3: the limit of "a" is 30`},
		{withKeys(`"limits": {"alpha": null}`), `:3: "limits" needs a finite number where it has the JSON null`},
		{withKeys(`"resources": {"a": -1}`), `:3: the resource "a" has -1 units`},
		{withKeys(`"functions": [{"name": "f", "role": "boss"}]`), `:3: "boss" is no role`},
		{withKeys(`"locations": [{"kind": "rank"}]`), `:3: there are 1 "locations" for 0 "processors"`},
		{withKeys(`"processors": ["p"], "locations": [{"kind": "thread", "parent": "p"}]`), `:3: the thread "p" needs another`},
		{withKeys(`"edges": [{"to": 1}]`), `:3: an edge needs both`},
		{withKeys(`"edges": [{"from": "alpha", "to": "alpha"}]`), `:2: the tasks form a cycle: alpha -> alpha`},
		{
			withKeys(`"edges": [` + "\n" + `{"from": "alpha", "to": "alfa"}]`),
			`:4: an edge names the task "alfa", which does not exist; the nearest is "alpha"`,
		},
	} {
		_, err := trace.Read(t.Context(), testenv.Save(t, "g.json", c.text), trace.Options{})
		if err == nil || !strings.Contains(err.Error(), "g.json"+c.want) {
			t.Errorf("%s\ngot %v, want %s", c.text, err, c.want)
		}
	}
}
