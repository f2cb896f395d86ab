package main

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
)

func namingCommands(path, name string) [][]string {
	return [][]string{
		{"advise", path}, {"advise", path, "--method", "path"}, {"advise", path, "--reschedule", "best"}, {"advise", path, path},
		{"path", path}, {"path", path, "--outside-edges"}, {"curve", path}, {"curve", path, "--type", name},
		{"whatif", path, "--improve", name + "=0.5"},
		{"balance", path}, {"schedule", path}, {"verify", path, path},
	}
}

func TestANameOnATerminalIsText(t *testing.T) {
	const name = "a\x1b]0;title\a\u009b2J\x7f\u202e\rb"
	path := graphNamed(t, name)
	calls := [][]string{{"whatif", path, "--improve", name + "x=1"}, {"report", path}, {"report", path, "-o", path + ".html"}}
	for _, args := range namingCommands(path, name) {
		for _, format := range []string{"text", "markdown", "csv", "json", "html"} {
			calls = append(calls, append(args, "--format", format))
		}
	}
	for _, format := range []string{"json", "dot", "perfetto", "mps"} {
		calls = append(calls, []string{"export", path, "--to", format})
	}
	for i, args := range calls {
		var shown bytes.Buffer
		status := run(t.Context(), args, &shown, &shown)
		mustSucceed := i > 0
		if (status == 0) != mustSucceed || strings.ContainsAny(shown.String(), "\x1b\a\u009b\x7f\u202e\r") {
			t.Errorf("%q: status %d, and %.2000q", args, status, &shown)
		}
	}
	var got struct{ Tasks []string }
	decode(t, output(t, "path", path, "--format", "json"), &got)
	if got.Tasks[0] != name {
		t.Errorf("JSON has %q", got.Tasks)
	}
}

func TestANameInASpreadsheetIsText(t *testing.T) {
	formula := regexp.MustCompile(`(^|;)[ "]*[=+@-].*SUM`)
	for _, name := range []string{"=SUM(A1)", "+SUM(A1)", "-SUM(A1)", "@SUM(A1)", "a;=SUM(A1)"} {
		for _, args := range namingCommands(graphNamed(t, name), name) {
			rows, err := csv.NewReader(strings.NewReader(output(t, append(args, "--format", "csv")...))).ReadAll()
			if err != nil || slices.ContainsFunc(slices.Concat(rows...), formula.MatchString) {
				t.Errorf("%q: %q, %v", args, rows, err)
			}
		}
	}
}

func TestANameInADrawingIsText(t *testing.T) {
	const name = `<b>&lt;"x" \N \l</b>"] a [label="`
	draw := exec.Command(testenv.Program(t, "dot"), "-Tsvg")
	draw.Stdin = strings.NewReader(output(t, "export", graphNamed(t, name), "--to", "dot"))
	drawn, err := draw.Output()
	var svg struct {
		Texts []string `xml:"g>g>text"`
	}
	if err != nil || xml.Unmarshal(drawn, &svg) != nil || !slices.Contains(svg.Texts, name) || len(svg.Texts) != 6 {
		t.Errorf("Graphviz shows %q: %v", svg.Texts, err)
	}
}
