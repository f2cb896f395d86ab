package academic_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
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

// In each sample task 1 takes 4 and feeds task 2, which takes 5, and task 3, which takes 2.
var samples = []struct {
	name       string
	format     trace.Format
	makespan   float64
	processors int
	text       string
}{
	{name: "defaults and a subgraph", format: trace.DOT, makespan: 12, text: `/* mine */ strict DiGraph {
		size="7,7"; node [weight=2]; edge [Weight=3]
		1 [WEIGHT=4]; 1 -> {2 3}; 2 [weight="5"] }`},
	{name: "DAGGEN's DOT, with an edge twice", format: trace.DOT, makespan: 12, text: `// daggen

		// -n 3
		digraph G {
		1 [size="4", alpha="0.19"]
		1 -> 2 [size ="3"]
		1 -> 2 [size ="3"]
		1 -> 3 [size ="1"]
		2 [size="5e+00"]
		3 [size="2"]
		}`},
	{name: "Sinnen's schedule", format: trace.DOT, makespan: 11, processors: 3, text: `digraph "x" {
		graph [Modes="a; b, \
c", TargetSystem="Homogeneous-3"];
		2 ["Start time"=6, Processor=0, Weight=5]; 1 ["Start time"=0, Processor=0, Weight=4]; 1 -> 2 [Weight=3];
		3 ["Start time"=4, Processor=0, Weight=2]; 1 -> 3 [Weight=1]; }`},
	{name: "the file's order would be a cycle", format: trace.DOT, makespan: 11, processors: 1, text: `digraph {
		node [processor=0]; 3 [duration=2, weight=99]; 1 [weight=4]; 2 [weight=5]; 1 -> {2 3} }`},
	{name: "the file's order holds", format: trace.DOT, makespan: 11, processors: 2, text: `digraph {
		3 [weight=2, processor=0]; 1 [weight=4, processor=1]; 2 [weight=5, processor=0]; 1 -> {2 3} }`},
	{name: "GXL", format: trace.GXL, makespan: 9, processors: 2, text: `<?xml version="1.0" encoding="ISO-8859-1"?>
		<!DOCTYPE gxl SYSTEM "gxl-1.0.dtd"><gxl><graph id="g"><attr name="Number of processors"><int>2</int></attr>
		<node id="1"><attr name="Weight"><int>4</int></attr><attr name="Processor"><int>1</int></attr></node>
		<edge from="1" to="2"><attr name="Weight"><int>3</int></attr></edge><edge from="1" to="3"/>
		<node id="2"><attr name="Weight"><float>5.0</float></attr><attr name="Processor"><int>1</int></attr></node>
		<node id="3"><attr name="Weight"><int>2</int></attr><attr name="Processor"><int>2</int></attr></node></graph></gxl>`},
	{name: "STG, with a record on two lines", format: trace.STG, makespan: 9, text: `  3
		0 0 0
		1 4 1 0
		2 5 1 1
		3 2 1
		  1
		4 0 2 2 3
		# CP Length : 9
		`},
	{name: "DAGGEN", format: trace.DAGGEN, makespan: 12, text: `// daggen
		NODE_COUNT 7
		NODE 0 1 ROOT 0.0 0.0
		NODE 1 4,5 COMPUTATION 4 0.2
		NODE 4 2 TRANSFER 3 0.0
		NODE 5 3 TRANSFER 1 0.0
		NODE 2 6 COMPUTATION 5 0.1
		NODE 3 6 COMPUTATION 2 0.1
		NODE 6 - END 0.0 0.0
		`},
}

func TestEachFormatWithEachLineEnding(t *testing.T) {
	for _, sample := range samples {
		fromWindows := "\uFEFF" + strings.ReplaceAll(sample.text, "\n", "\r\n")
		fromOldMac := strings.ReplaceAll(sample.text, "\n", "\r")

		for _, text := range []string{sample.text, fromWindows, fromOldMac} {
			run := read(t, testenv.Save(t, "graph", text))
			edges, _ := run.Graph.EdgeCount()

			got := fmt.Sprint(run.Format, run.Graph.Makespan(), run.Graph.Len(), edges, len(run.Graph.Processors()))
			want := fmt.Sprint(sample.format, sample.makespan, 3, 2, sample.processors)
			if got != want {
				t.Errorf("%s: format, makespan, tasks, edges and processors are %s, want %s, in %q", sample.name, got, want, text)
			}
		}
	}
}

func TestErrorsNameLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"digraph {\n a [Weight=1]\n a -> b\n}":                  `:3: task "b" has no weight`,
		"digraph {\n\n a [Weight=heavy]\n}":                     `:3: task a: its Weight "heavy" is not a number`,
		"digraph {\n a [Weight=1\n b -> }":                      `:3: not valid DOT`,
		"graph { a -- b }":                                      `:1: the file must hold one digraph`,
		"digraph { node [Weight=1]; a -> b -> a }":              `: the tasks form a cycle`,
		"digraph { node [Weight=1 Processor=0] a b [Start=1] }": `:1: only one of the tasks "a" and "b" has a start`,
		`digraph { "Number of processors"=9999999; a [size=1]}`: `:1: the graph is for 9999999 processors`,
		"<gxl><graph>\n<node id=\"a\">\n</graph>":               `:3: not valid GXL`,
		"<gxl><graph>\n<node id=\"a\"/></graph></gxl>":          `:2: task "a" has no weight`,
		"2\n0 0 0\n1 4 1 0\n":                                   `:3: the file ends within task 2`,
		"1\n0 0 0\n1 4 99999999999 0\n":                         `:3: the file ends within task 1`,
		"1\n0 0 0\n1 4 1 2\n2 0 1 1\n":                          `:3: task 1 follows 2`,
		"1\n0 0 0\n2 4 1 0\n":                                   `:3: task 1 was expected here, and not 2`,
		"1\n0 0 0\n1 4 1 0\n2 0 1 1\n3\n":                       `:5: the file goes on after its 1 tasks`,
		"NODE_COUNT 2\nNODE 0 1 ROOT 0 0\n":                     `:1: NODE_COUNT is "2"`,
		"NODE_COUNT 1\nNODE 0 7 COMPUTATION 1 0\n":              `:2: the child 7 of node 0`,
		"NODE_COUNT 1\nNODE 0 - COPY 1 0\n":                     `:2: the type COPY is none of`,
	} {
		_, err := trace.Read(t.Context(), testenv.Save(t, "graph", text), trace.Options{})
		if err == nil || !strings.Contains(err.Error(), "graph"+want) {
			t.Errorf("%s\ngot %v, want %s", text, err, want)
		}
	}
}

func TestSinnensSchedulesHaveTheirPublishedLengths(t *testing.T) {
	for _, row := range testenv.Rows(t, testenv.Shared(t, "graphs/sinnen/INDEX.tsv")) {
		g := read(t, testenv.Shared(t, "graphs/sinnen/"+row[0])).Graph
		edges, _ := g.EdgeCount()

		got := fmt.Sprint(g.Len(), edges, len(g.Processors()), g.Makespan())
		if want := strings.Join(row[2:6], " "); got != want {
			t.Errorf("%s: tasks, edges, processors and makespan are %s, want %s", row[0], got, want)
		}
	}
}

func TestReferenceGraphsHaveTheCriticalPathThatTheyState(t *testing.T) {
	statedLength := regexp.MustCompile(`CP Length\s*:\s*(\d+)`)

	for _, pattern := range []string{"stg/*/*.stg", "daggen/*.dot", "daggen/*/*", "sinnen/course/*"} {
		for _, path := range testenv.Glob(t, filepath.Join(testenv.Shared(t, "graphs"), pattern)) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}

			got := strconv.FormatFloat(read(t, path).Graph.Makespan(), 'f', -1, 64)
			stated := statedLength.FindSubmatch(text)
			if got == "0" || stated != nil && string(stated[1]) != got {
				t.Errorf("%s: the critical path is %s, and the file says %s", path, got, stated)
			}
		}
	}
}
