package pipeline

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// The inputs are small enough to work out by hand.
const (
	// twoRanks has a and then b on one processor, beside c on another. It takes 16.
	twoRanks = `{"pathtune": 1, "pinned": true, "tasks": [{"id": "a", "duration": 10, "processor": 0},
		{"id": "b", "duration": 6, "processor": 0}, {"id": "c", "duration": 12, "processor": 1}]}`
	// looseTasks and looseJobs are the same independent tasks, as a graph and as a workflow. On two cores, a scheduler
	// puts c beside a and b, and ends at 4. An engine takes them as they come, so that c starts at 2 and ends at 6.
	looseTasks = `{"pathtune": 1, "tasks": [{"id": "a", "duration": 2}, {"id": "b", "duration": 2}, {"id": "c", "duration": 4}]}`
	looseJobs  = "id,duration\na,2\nb,2\nc,4\n"
	oneNode    = `{"pathtune": 1, "nodes": [{"name": "n", "processors": 2, "speed": 2}]}`
)

// typed returns flags without values, which is enough for all but a page's heading and the protection of inputs.
func typed(names ...string) Flags {
	var flags Flags
	for _, name := range names {
		flags = append(flags, Flag{Name: name})
	}
	return flags
}

func callOn(t *testing.T, input string, flags ...string) *Call {
	return &Call{Inputs: []string{testenv.Save(t, "input", input)}, Flags: typed(flags...)}
}

// result has the JSON keys of several commands.
type result struct {
	Makespan, Predicted float64
	Programs            []struct{ Time float64 }
	Warnings            []trace.Warning
}

func runRequest(t *testing.T, request Request, call *Call) (stdout string, _ error) {
	var out bytes.Buffer
	call.Format = report.JSON
	call.Stdout = &out
	call.Stderr = new(bytes.Buffer)
	err := request.Run(t.Context(), call)
	return out.String(), err
}

func resultOf(t *testing.T, request Request, call *Call) (r result) {
	t.Helper()
	text, err := runRequest(t, request, call)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func expectTime(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-6 {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// expectFailure holds an error to the exit status that it leads to, and to some words.
func expectFailure(t *testing.T, err error, status int, words string) {
	t.Helper()
	got := StatusWrongCall
	if failure, hasStatus := errors.AsType[*StatusError](err); hasStatus {
		got = failure.Status
	}
	if err == nil || got != status || !strings.Contains(err.Error(), words) {
		t.Errorf("got status %d and %v, want %d and %q", got, err, status, words)
	}
}

func advising() Advising {
	options := advisor.Options{Top: 1, MaxImprovement: 0.5, Rounds: 1}
	return Advising{Rules: Rules{Options: options}, TimeLimit: time.Minute, Evolution: usualEvolution}
}

func scheduling() *Schedule {
	return &Schedule{Algorithm: defaultAlgorithm, TimeLimit: time.Minute, Evolution: usualEvolution}
}

func TestAWorkflowIsPlacedByItsEngineAndAGraphByAScheduler(t *testing.T) {
	onTwo := &Path{Input: Input{Platform: Platform{ProcessorCounts: []int{2}}}}
	expectTime(t, "a graph", resultOf(t, onTwo, callOn(t, looseTasks)).Makespan, 4)
	expectTime(t, "a workflow", resultOf(t, onTwo, callOn(t, looseJobs)).Makespan, 6)

	onTwo.Platform.Bandwidth = 1
	expectTime(t, "a workflow with links", resultOf(t, onTwo, callOn(t, looseJobs)).Makespan, 4)
}

// On one core c runs from 4 to 8. Of that, the phase from 6 on has half, and half of this comes off.
func TestARunIsPlacedBeforeItIsRestricted(t *testing.T) {
	request := &WhatIf{
		Input:    Input{Platform: Platform{ProcessorCounts: []int{1}}, Scope: advisor.Scope{From: 6}},
		Scenario: advisor.Scenario{Improvements: []advisor.Improvement{{Type: "c", Share: 0.5}}},
	}
	expectTime(t, "predicted", resultOf(t, request, callOn(t, looseJobs)).Predicted, 7)
}

// Halving a leaves c's 12. With a time model, one task of 8 takes 2 on four cores, and 1 when it is halved too.
func TestAdvise(t *testing.T) {
	expectTime(t, "in a fixed order", resultOf(t, &Advise{Advising: advising()}, callOn(t, twoRanks)).Predicted, 12)

	molding := &Advise{Advising: advising()}
	molding.Platform.ProcessorCounts = []int{4}
	call := callOn(t, "id,duration\na,8\n", "alpha")
	expectTime(t, "with a time model", resultOf(t, molding, call).Predicted, 1)
	if flags := call.output().Flags; flags != "--reschedule best" {
		t.Errorf("a page would show %q", flags)
	}
}

func TestScheduleTellsTasksFromRanks(t *testing.T) {
	request := scheduling()
	request.Platform.Name = testenv.Save(t, "platform.json", oneNode)
	expectTime(t, "tasks", resultOf(t, request, callOn(t, looseTasks)).Makespan, 2)

	request.Ranks = Ranks{Genetic: smallGenetic, Hostfile: filepath.Join(t.TempDir(), "hosts")}
	expectTime(t, "ranks", resultOf(t, request, callOn(t, twoRanks)).Programs[0].Time, 8)
	if hosts, _ := os.ReadFile(request.Ranks.Hostfile); string(hosts) != "n\nn\n" {
		t.Errorf("the host list is %q", hosts)
	}

	_, err := runRequest(t, scheduling(), callOn(t, twoRanks))
	expectFailure(t, err, StatusBadInput, "with --platform and the default algorithm")
}

func TestAFaultIsOfTheCallOrOfAFile(t *testing.T) {
	unknown := advisor.Scenario{Improvements: []advisor.Improvement{{Type: "nobody", Share: 0.5}}}
	_, err := runRequest(t, &WhatIf{Scenario: unknown}, callOn(t, twoRanks))
	expectFailure(t, err, StatusWrongCall, "nobody")

	_, err = runRequest(t, &Inspect{}, &Call{Inputs: []string{filepath.Join(t.TempDir(), "missing")}})
	expectFailure(t, err, StatusBadInput, "missing")

	onTwo := &Path{Input: Input{Platform: Platform{ProcessorCounts: []int{2}}}}
	_, err = runRequest(t, onTwo, callOn(t, twoRanks))
	expectFailure(t, err, StatusBadInput, "input: the tasks of a traced program cannot leave their rank or thread")
}

// With a at 6 the run takes 12 in the place of 16.
func TestVerifyFailsBelowAGain(t *testing.T) {
	before := testenv.Save(t, "before", twoRanks)
	after := testenv.Save(t, "after", strings.Replace(twoRanks, "10", "6", 1))
	request := &Verify{Rules: advising().Rules, TimeLimit: time.Minute, FailBelow: new(0.25)}
	expectTime(t, "predicted", resultOf(t, request, &Call{Inputs: []string{before, after}}).Predicted, 12)

	request.FailBelow = new(0.26)
	_, err := runRequest(t, request, &Call{Inputs: []string{before, after}})
	expectFailure(t, err, StatusCheckFailed, "the measured gain of 25% is below 26%")
}

func TestNoOutputReplacesAnInput(t *testing.T) {
	call := callOn(t, twoRanks)
	limits := testenv.Save(t, "limits", "")
	result := testenv.Save(t, "result", "")
	call.Flags = Flags{{Name: "limits", Values: []string{limits}, IsPath: true}, {Name: "output", Values: []string{result}, IsPath: true}}

	expectFailure(t, call.checkOutput(call.Inputs[0]), StatusWrongCall, "change the input")
	expectFailure(t, call.checkOutput(limits), StatusWrongCall, "change the input")
	expectFailure(t, call.checkOutput(filepath.Join(t.TempDir(), "no", "folder")), StatusBadInput, "no such file")
	expectFailure(t, call.checkSideOutput("-"), StatusWrongCall, "needs a file")
	if err := call.checkOutput(result); err != nil {
		t.Errorf("an earlier result cannot be replaced: %v", err)
	}
}

func TestAFlagStatesAFormatOrElseTheNameDoes(t *testing.T) {
	for start, flags := range map[string][]string{"digraph": nil, `{"pathtune"`: {"to"}} {
		request := &Export{To: ExportJSON, File: filepath.Join(t.TempDir(), "graph.dot")}
		if _, err := runRequest(t, request, callOn(t, twoRanks, flags...)); err != nil {
			t.Fatal(err)
		}
		if written, _ := os.ReadFile(request.File); !strings.HasPrefix(string(written), start) {
			t.Errorf("with the flags %v it writes %.20q", flags, written)
		}
	}
}

func TestAHeadingHasNoFolders(t *testing.T) {
	call := Call{
		Inputs: []string{"/runs/before/traces.otf2", "/runs/after.json"},
		Flags: Flags{
			{Name: "strict", Values: []string{"true"}, IsSwitch: true},
			{Name: "region", Values: []string{"solve", "two words"}},
			{Name: "polish", Values: []string{"false"}, IsSwitch: true},
			{Name: "output", Values: []string{"/pages/page.html"}, IsPath: true},
			{Name: "limits", Values: []string{"/tables/limits.csv"}, IsPath: true},
		},
	}
	out := call.output()
	const wantFlags = "--limits limits.csv --polish=false --region solve --region 'two words' --strict"
	if out.Subject != "before, after.json" || out.Flags != wantFlags {
		t.Errorf("got %q and %q", out.Subject, out.Flags)
	}
}

func TestAFlagIsIgnoredOnlyIfNoStepUsesIt(t *testing.T) {
	call := Call{Flags: typed("first", "last", "never", "unknown")}
	call.noteUse(true, "", "first")
	call.noteUse(false, "a reason", "first", "last", "never", "untyped")
	call.noteUse(false, "another reason", "never")
	call.noteUse(true, "", "last")

	want := trace.Warning{Code: "flag_ignored", Count: 1, Message: "--never has no effect: a reason"}
	if got := call.withIgnoredFlags(nil); len(got) != 1 || got[0] != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnIgnoredFlagIsNoFaultOfTheInput(t *testing.T) {
	call := callOn(t, twoRanks, "whole-run", "strict")
	call.Reading = trace.Options{WholeRun: true, Strict: true}
	if got := resultOf(t, &Inspect{}, call).Warnings; len(got) != 1 {
		t.Errorf("got %v", got)
	}
	exported, err := runRequest(t, &Export{}, callOn(t, twoRanks, "whole-run"))
	if err != nil || strings.Contains(exported, "flag_ignored") {
		t.Errorf("the graph file is %s: %v", exported, err)
	}
}

func TestAParameterNamesItsTimeModel(t *testing.T) {
	for flag, want := range map[string]taskgraph.TimeModel{"alpha": "amdahl", "max-cores": "amdahl", "variance": "downey", "models": ""} {
		got, err := TimeModels{}.defaultScaling(typed(flag))
		if got.Model != want || err != nil {
			t.Errorf("--%s gives %q and %v, want %q", flag, got.Model, err, want)
		}
	}
	_, err := TimeModels{}.defaultScaling(typed("alpha", "variance"))
	expectFailure(t, err, StatusWrongCall, "--alpha is for")
}
