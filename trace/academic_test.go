package trace_test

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

// In each file 1 takes 4 and feeds 2, which takes 5, and 3, which takes 2.
func TestAcademicFormats(t *testing.T) {
	for _, c := range []struct {
		format     trace.Format
		makespan   float64
		processors int
		text       string
	}{
		{trace.DOT, 12, 0, "/* mine */ strict DiGraph { size=\"7,7\"; node [weight=2]; edge [Weight=3]\n 1 [WEIGHT=4]; 1 -> {2 3}; 2 [weight=\"5\"] }"},
		{trace.DOT, 12, 0, "// daggen\n\n // -n 3\ndigraph G {\n 1 [size=\"4\", alpha=\"0.19\"]\n 1 -> 2 [size =\"3\"]\n 1 -> 2 [size =\"3\"]\n 1 -> 3 [size =\"1\"]\n 2 [size=\"5e+00\"]\n 3 [size=\"2\"]\n}"},
		{trace.DOT, 11, 3, `digraph "x" { graph [Modes="a; b, \` + "\n" + `c", TargetSystem="Homogeneous-3"];
			2 ["Start time"=6, Processor=0, Weight=5]; 1 ["Start time"=0, Processor=0, Weight=4]; 1 -> 2 [Weight=3];
			3 ["Start time"=4, Processor=0, Weight=2]; 1 -> 3 [Weight=1]; }`},
		{trace.DOT, 11, 1, "digraph { node [processor=0]; 3 [duration=2, weight=99]; 1 [weight=4]; 2 [weight=5]; 1 -> {2 3} }"},
		{trace.DOT, 11, 2, "digraph { 3 [weight=2, processor=0]; 1 [weight=4, processor=1]; 2 [weight=5, processor=0]; 1 -> {2 3} }"},
		{trace.GXL, 9, 2, `<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE gxl SYSTEM "gxl-1.0.dtd"><gxl><graph id="g"><attr name="Number of processors"><int>2</int></attr>
			<node id="1"><attr name="Weight"><int>4</int></attr><attr name="Processor"><int>1</int></attr></node>
			<edge from="1" to="2"><attr name="Weight"><int>3</int></attr></edge><edge from="1" to="3"/>
			<node id="2"><attr name="Weight"><float>5.0</float></attr><attr name="Processor"><int>1</int></attr></node>
			<node id="3"><attr name="Weight"><int>2</int></attr><attr name="Processor"><int>2</int></attr></node></graph></gxl>`},
		{trace.STG, 9, 0, "  3\n0 0 0\n1 4 1 0\n2 5 1 1\n3 2 1\n  1\n4 0 2 2 3\n# CP Length : 9\n"},
		{trace.DAGGEN, 12, 0, "// daggen\nNODE_COUNT 7\nNODE 0 1 ROOT 0.0 0.0\nNODE 1 4,5 COMPUTATION 4 0.2\nNODE 4 2 TRANSFER 3 0.0\nNODE 5 3 TRANSFER 1 0.0\n" +
			"NODE 2 6 COMPUTATION 5 0.1\nNODE 3 6 COMPUTATION 2 0.1\nNODE 6 - END 0.0 0.0\n"},
	} {
		for _, text := range []string{c.text, "\uFEFF" + strings.ReplaceAll(c.text, "\n", "\r\n"), strings.ReplaceAll(c.text, "\n", "\r")} {
			run := read(t, save(t, text), trace.Options{})
			edges, _ := run.Graph.EdgeCount()
			if run.Format != c.format || without(t, run) != c.makespan || run.Graph.Len() != 3 || edges != 2 || len(run.Graph.Processors()) != c.processors {
				t.Errorf("%q: got %s with makespan %v, %d edges and processors %v", text, run.Format, without(t, run), edges, run.Graph.Processors())
			}
		}
	}
}

func TestAcademicErrorsNameLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"digraph {\n a [Weight=1]\n a -> b\n}":                  `:3: task "b" has no weight`,
		"digraph {\n\n a [Weight=heavy]\n}":                     `:3: task a: its Weight "heavy" is not a number`,
		"digraph {\n a [Weight=1\n b -> }":                      `:3: not valid DOT`,
		"graph { a -- b }":                                      `:1: the file must hold one digraph`,
		"digraph { node [Weight=1]; a -> b -> a }":              `: the tasks form a cycle`,
		"<gxl><graph>\n<node id=\"a\">\n</graph>":               `:3: not valid GXL`,
		"<gxl><graph>\n<node id=\"a\"/></graph></gxl>":          `:2: task "a" has no weight`,
		"2\n0 0 0\n1 4 1 0\n":                                   `:3: the file ends within task 2`,
		"1\n0 0 0\n1 4 99999999999 0\n":                         `:3: the file ends within task 1`,
		"1\n0 0 0\n1 4 1 2\n2 0 1 1\n":                          `:3: task 1 follows 2`,
		"NODE_COUNT 2\nNODE 0 1 ROOT 0 0\n":                     `:1: NODE_COUNT is "2"`,
		"NODE_COUNT 1\nNODE 0 7 COMPUTATION 1 0\n":              `:2: the child 7 of node 0`,
		`digraph { "Number of processors"=9999999; a [size=1]}`: `:1: the graph is for 9999999 processors`,
	} {
		if _, err := trace.Read(t.Context(), save(t, text), trace.Options{}); err == nil || !strings.Contains(err.Error(), "g.json"+want) {
			t.Errorf("%s\ngot %v, want %s", text, err, want)
		}
	}
}

func TestReferenceGraphs(t *testing.T) {
	for _, row := range testenv.Rows(t, testenv.Shared(t, "graphs/sinnen/INDEX.tsv")) {
		run := read(t, testenv.Shared(t, "graphs/sinnen/"+row[0]), trace.Options{})
		edges, _ := run.Graph.EdgeCount()
		if got := fmt.Sprint(run.Graph.Len(), edges, len(run.Graph.Processors()), without(t, run)); got != strings.Join(row[2:6], " ") {
			t.Errorf("%s: got %s, want %v", row[0], got, row[2:6])
		}
	}
	for _, pattern := range []string{"stg/*/*.stg", "daggen/*.dot", "daggen/*/*", "sinnen/course/*"} {
		for _, path := range testenv.Glob(t, filepath.Join(testenv.Shared(t, "graphs"), pattern)) {
			text, err := os.ReadFile(path)
			check(t, err)
			got := strconv.FormatFloat(without(t, read(t, path, trace.Options{})), 'f', -1, 64)
			if stated := regexp.MustCompile(`CP Length\s*:\s*(\d+)`).FindSubmatch(text); got == "0" || stated != nil && string(stated[1]) != got {
				t.Errorf("%s: the critical path is %s, and the file says %s", path, got, stated)
			}
		}
	}
}
