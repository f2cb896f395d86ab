package main

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

// TestMain collects garbage less often. Tens of thousands of commands run here, and would spend a third of their time on it.
func TestMain(m *testing.M) {
	debug.SetGCPercent(400)
	m.Run()
}

// tester is a *testing.T or a *rapid.T.
type tester interface {
	rapid.TB
	Context() context.Context
}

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

// ask runs a command that must succeed, and returns its JSON.
func ask(t tester, args ...string) (a answer) {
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
var save = testenv.Save

// refusal returns the one line with which a command refuses its input.
func refusal(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := run(t.Context(), args, &stdout, &stderr); status != 1 || strings.Count(stderr.String(), "\n") != 1 {
		t.Errorf("%v: status %d, want 1 and one line: %s", args, status, &stderr)
	}
	return stderr.String()
}

// expect compares two numbers to within 1e-6, and anything else as it prints.
func expect(t tester, what string, got, want any) {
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

// expectOpening holds a text to its first words.
func expectOpening(t *testing.T, text, opening string) {
	t.Helper()
	if !strings.HasPrefix(text, opening) {
		t.Errorf("%q does not open:\n%s", opening, text)
	}
}

// counts returns how many things the warnings of each code are about.
func (a answer) counts(codes ...string) (counts []int) {
	for _, code := range codes {
		counts = append(counts, a.count(code))
	}
	return counts
}

// improvements returns the plan as whatif takes it.
func (a answer) improvements() (improvements []string) {
	for _, r := range a.Recommendations {
		improvements = append(improvements, fmt.Sprint(r.Type, "=", r.Improvement))
	}
	return improvements
}

// predictedWith returns what whatif predicts for an input with its flags. There may be no improvements.
func predictedWith(t tester, input, improvements []string) float64 {
	t.Helper()
	args := append([]string{"whatif", "--network", "0"}, input...)
	for _, improvement := range improvements {
		args = append(args, "--improve", improvement)
	}
	return ask(t, args...).Predicted
}

// saveIn writes a file for one case of a property, which has no folder of its own, and returns its path.
func saveIn(t tester, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// savePlatform writes a platform file with the given nodes.
func savePlatform(t *testing.T, nodes string) string {
	t.Helper()
	return save(t, "p.json", `{"pathtune": 1, "nodes": [`+nodes+`]}`)
}

// statusAndNotes runs a command, and returns its exit status and standard error.
func statusAndNotes(t *testing.T, args ...string) (int, string) {
	var stdout, stderr bytes.Buffer
	status := run(t.Context(), args, &stdout, &stderr)
	return status, stderr.String()
}
