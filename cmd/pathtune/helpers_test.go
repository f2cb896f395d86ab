package main

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/pathtune/pathtune/trace"
)

// answer has the JSON keys of several commands.
type answer struct {
	Edges, Processors   any
	Tasks               any
	Makespan, Predicted float64
	Measured, Bound     *float64
	GainOfMeasured      float64 `json:"gain_of_measured"`
	Model               string
	Optimal             bool
	Warnings            []trace.Warning
	Recommendations     []struct {
		Type        string
		Improvement float64
	}
	Workflow struct {
		Edges, Order   string
		Joins          int
		DependencyPath float64  `json:"dependency_path"`
		LimitedBy      []string `json:"limited_by"`
	}
}

func ask(t *testing.T, args ...string) (a answer) {
	t.Helper()
	decode(t, output(t, append(args, "--format", "json")...), &a)
	return a
}

func (a answer) count(code string) (count int) {
	for _, w := range a.Warnings {
		if w.Code == code {
			count += w.Count
		}
	}
	return count
}

// save writes pairs of names and texts into a new folder, and returns the path of the first.
func save(t testing.TB, files ...string) string {
	t.Helper()
	folder := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(folder, pair[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(pair[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(folder, files[0])
}

func refusal(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := run(t.Context(), args, &stdout, &stderr); status != 1 || strings.Count(stderr.String(), "\n") != 1 {
		t.Errorf("%v: status %d, want 1 and one line: %s", args, status, &stderr)
	}
	return stderr.String()
}

func expect(t *testing.T, what string, got, want any) {
	t.Helper()
	g, isNumber := got.(float64)
	if w, _ := want.(float64); isNumber && math.Abs(g-w) < 1e-6 && want == any(w) {
		return
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func predicted(t *testing.T, path, change string) float64 {
	t.Helper()
	return ask(t, "whatif", path, "--improve", change).Predicted
}

// expectWords looks for phrases in a text, wherever its lines break and however wide its columns are.
func expectWords(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}

// statusAndNotes runs a command, and returns its exit status and standard error.
func statusAndNotes(t *testing.T, args ...string) (int, string) {
	var stdout, stderr bytes.Buffer
	status := run(t.Context(), args, &stdout, &stderr)
	return status, stderr.String()
}

// runAndForget is run for a test of thousands of calls. Cobra keeps every flag that has a completion for good, and
// through its value all of the command, so this empties the flags afterwards.
func runAndForget(t *testing.T, args []string, stdout, stderr io.Writer) int {
	root := rootCommand()
	status := execute(t.Context(), root, args, stdout, stderr)
	for _, cmd := range runnableCommands(root) {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { *flag = pflag.Flag{} })
	}
	return status
}
