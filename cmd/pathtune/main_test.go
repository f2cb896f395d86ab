package main

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/lp"
)

// TestScripts runs the files in testdata. There "pathtune STATUS ARGS..." runs a command and checks its exit status.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("DATA", testenv.Data(""))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"pathtune": func(script *testscript.TestScript, _ bool, args []string) {
				if status := run(t.Context(), args[1:], script.Stdout(), script.Stderr()); strconv.Itoa(status) != args[0] {
					script.Fatalf("the exit status is %d", status)
				}
			},
		},
	})
}

func output(t tester, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := run(t.Context(), args, &stdout, &stderr); status != 0 {
		t.Fatalf("%v: status %d: %s", args, status, &stderr)
	}
	return stdout.String()
}

func decode(t tester, text string, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		t.Fatal(err)
	}
}

// The answers come from brute force and from an explicit linear program.
func TestKnownAnswers(t *testing.T) { testenv.OnEachSolver(t, knownAnswers) }

func knownAnswers(t *testing.T, solver lp.Solver) {
	text, err := os.ReadFile(testenv.Data("advice-cases.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Graph     json.RawMessage
		Flags     string
		Makespan  float64
		Predicted map[string]float64
	}
	decode(t, string(text), &cases)
	path := filepath.Join(t.TempDir(), "graph.json")
	for i, c := range cases {
		if err := os.WriteFile(path, c.Graph, 0o600); err != nil {
			t.Fatal(err)
		}
		for flags, want := range c.Predicted {
			var got struct {
				Makespan, Predicted float64
				Optimal             bool
			}
			args := append([]string{"advise", path, "--format", "json", "--solver", solver.Name()}, strings.Fields(c.Flags+" "+flags)...)
			decode(t, output(t, args...), &got)
			if !got.Optimal || math.Abs(got.Makespan-c.Makespan) > 1e-6*c.Makespan || math.Abs(got.Predicted-want) > 1e-6*c.Makespan {
				t.Errorf("case %d, %s: got %+v, want %v and %v", i, flags, got, c.Makespan, want)
			}
		}
	}
}

func TestAnExportGivesTheSameAdvice(t *testing.T) {
	for _, name := range []string{"climate", "tachyon", "detour.json"} {
		path := filepath.Join(t.TempDir(), "graph.json")
		output(t, "export", testenv.Data(name), "--to", "json", "-o", path)
		for _, by := range []string{"function", "segment", "task"} {
			want := output(t, "advise", testenv.Data(name), "--by", by, "--top", "2", "--format", "json")
			if got := output(t, "advise", path, "--by", by, "--top", "2", "--format", "json"); got != want {
				t.Errorf("%s by %s: got %s, want %s", name, by, got, want)
			}
		}
	}
}

func TestAdviceFitsOneScreen(t *testing.T) {
	for _, name := range []string{"climate", "tachyon"} {
		if text := output(t, "advise", testenv.Data(name)); strings.Count(text, "\n") > 24 {
			t.Errorf("the advice is:\n%s", text)
		}
	}
}
