package advisor_test

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
)

func graphFile(t *testing.T, text string) *trace.Run {
	t.Helper()
	path := filepath.Join(t.TempDir(), "graph.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return read(t, path, trace.Options{})
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

// Two processors meet twice. Each time one is late in "moving", though their totals in it agree; p1 is always late in "still".
// The run takes 2 x (9 + 1), each meeting costing 1.
const twoSteps = `{"pathtune": 1, "functions": [{"name": "MPI_Allreduce", "kind": "mpi"}], "tasks": [
 {"id": "a0", "processor": "p0", "work": {"moving": 8, "still": 1}}, {"id": "a1", "processor": "p1", "work": {"moving": 2, "still": 3}},
 {"id": "b0", "processor": "p0", "work": {"MPI_Allreduce": 1, "moving": 0.5, "still": 0.5}}, {"id": "b1", "processor": "p1", "work": {"MPI_Allreduce": 1, "moving": 6.5, "still": 2.5}},
 {"id": "c0", "processor": "p0", "work": {"MPI_Allreduce": 1}}, {"id": "c1", "processor": "p1", "work": {"MPI_Allreduce": 1}}],
 "edges": [{"from": "a0", "to": "b1"}, {"from": "a1", "to": "b0"}, {"from": "b0", "to": "c1"}, {"from": "b1", "to": "c0"}]}`

func TestBalance(t *testing.T) {
	run := graphFile(t, twoSteps)
	b, err := advisor.FindImbalance(run)
	if err != nil {
		t.Fatal(err)
	}
	// The loads are 10 and 14, and with a perfect network the run takes 18.
	if !b.DataParallel || !near(b.LoadBalance, 12.0/14) || !near(b.Serialisation, 14.0/18) || !near(b.Transfer, 18.0/20) {
		t.Errorf("got %+v", b)
	}
	// With "moving" even, the steps take 5+3 and 3.5+2.5. p0 waits 8 for p1, and p1 waits 4 for p0.
	if len(b.Functions) != 1 || b.Functions[0].Function.Name != "moving" || !near(b.Functions[0].Gain, 0.2) ||
		b.Processors[0].Name != "p1" || b.Processors[0].Waiting != 8 || b.Processors[1].Waiting != 4 {
		t.Errorf("got %+v and %+v", b.Functions, b.Processors)
	}
	if plan := advise(t, run, advisor.Options{Top: 1, MaxImprovement: 0.3}); plan.Balance == nil || !reflect.DeepEqual(plan.Balance.Functions, b.Functions) {
		t.Errorf("the advice has %+v", plan.Balance)
	}
	for want, scenario := range map[float64]advisor.Scenario{
		16: {Balance: []string{"moving"}},
		14: {Balance: []string{"moving", "still"}},
		19: {Network: 0.5},
		12: {Balance: []string{"still", "moving"}, Network: 1},
		// p1 goes from 5.5 in "still" to the mean of 3.5, and p0 from 1.5.
		2 + (8 + 3.5/1.5) + (6.5 + 2.5*3.5/5.5): {Balance: []string{"p1"}},
	} {
		if p, err := advisor.WhatIf(run, scenario); err != nil || !near(p.Predicted, want) || p.Makespan != 20 {
			t.Errorf("%+v: got %+v, %v, want %v", scenario, p, err, want)
		}
	}
}

func TestBalanceScalesTotalsWhereCountsDiffer(t *testing.T) {
	run := graphFile(t, `{"pathtune": 1, "tasks": [{"id": "a", "type": "f", "duration": 6, "processor": 0}, {"id": "b", "type": "f", "duration": 2, "processor": 0},
		{"id": "c", "type": "f", "duration": 2, "processor": 1}, {"id": "d", "duration": 1, "processor": 2}]}`)
	if p, err := advisor.WhatIf(run, advisor.Scenario{Balance: []string{"f"}}); err != nil || !near(p.Predicted, 5) {
		t.Errorf("got %+v, %v, want 5", p, err)
	}
}

func TestACoupledModelIsNotDataParallel(t *testing.T) {
	if plan := advise(t, read(t, testenv.Data("climate"), trace.Options{}), advisor.Options{Top: 1}); plan.Balance != nil || plan.Network != nil {
		t.Errorf("got %+v and %+v", plan.Balance, plan.Network)
	}
}

// One rank runs main > setup > io for 6, and then main > loop for 14: loop 1, solve 4, io 1 below solve, and 8 in MPI.
const nested = `{"pathtune": 1, "unit": "s", "functions": [{"name": "MPI_Send", "kind": "mpi"}],
 "calls": [{"function": "main", "visits": 1}, {"function": "setup", "caller": 0, "visits": 1}, {"function": "io", "caller": 1, "visits": 1},
  {"function": "loop", "caller": 0, "visits": 1}, {"function": "solve", "caller": 3, "visits": 1000000}, {"function": "io", "caller": 4, "visits": 2000000},
  {"function": "MPI_Send", "caller": 3}, {"function": "MPI_Send", "caller": 0}],
 "tasks": [{"id": "t", "processor": 0, "work": {"setup": 2, "io": 5, "loop": 1, "solve": 4, "MPI_Send": 8}, "split": [
  {"call": 1, "time": 2}, {"call": 2, "time": 4}, {"call": 3, "time": 1}, {"call": 4, "time": 4}, {"call": 5, "time": 1}, {"call": 6, "time": 7}, {"call": 7, "time": 1}]}]}`

func TestScope(t *testing.T) {
	for _, c := range []struct {
		scope advisor.Scope
		phase float64
		want  map[string]float64
	}{
		{advisor.Scope{}, 0, map[string]float64{"setup": 2, "io": 5, "loop": 1, "solve": 4}},
		{advisor.Scope{Regions: []string{"loop"}}, 13, map[string]float64{"io": 1, "loop": 1, "solve": 4}},
		{advisor.Scope{Inclusive: []string{"solve", "loop"}}, 0, map[string]float64{"setup": 2, "io": 4, "loop": 6}},
		{advisor.Scope{From: 5, To: 9}, 4, map[string]float64{"io": 1, "loop": 1, "solve": 2}},
		{advisor.Scope{From: 9, Regions: []string{"solve"}, Inclusive: []string{"solve"}}, 3, map[string]float64{"solve": 3}},
	} {
		run, err := advisor.Confine(graphFile(t, nested), c.scope)
		if err != nil {
			t.Fatal(err)
		}
		plan, got, saved := advise(t, run, advisor.Options{MaxImprovement: 1}), map[string]float64{}, 0.0
		for _, r := range plan.Recommendations {
			got[r.Type], saved = r.Total, saved+r.Total
		}
		if !maps.Equal(got, c.want) || plan.Makespan != 20 || plan.Predicted != 20-saved || (plan.PhaseTime != nil) != (c.phase > 0) || c.phase > 0 && *plan.PhaseTime != c.phase {
			t.Errorf("%+v: got %v in %+v, want %v", c.scope, got, plan, c.want)
		}
	}
	for _, scope := range []advisor.Scope{{From: 20}, {From: 3, To: 2}, {Regions: []string{"lop"}}} {
		if _, err := advisor.Confine(graphFile(t, nested), scope); err == nil {
			t.Errorf("%+v was accepted", scope)
		}
	}
}

func TestNetworkByCallAndCaller(t *testing.T) {
	n := advisor.FindCriticalPath(graphFile(t, nested), advisor.PathOptions{}).Network
	want := &advisor.Network{Critical: 8, Of: 20, IdealGain: 0.4, HalvedGain: new(0.2), Calls: []advisor.Call{
		{Name: "MPI_Send", Caller: "loop", Critical: 7, Total: 7}, {Name: "MPI_Send", Caller: "main", Critical: 1, Total: 1},
	}}
	if !reflect.DeepEqual(n, want) {
		t.Errorf("got %+v, want %+v", n, want)
	}
}

func TestShortFunctions(t *testing.T) {
	// A call of solve takes 5 µs with the io below it, which is not under the threshold.
	run := graphFile(t, nested)
	if short := advisor.ShortFunctions(run); len(short) != 1 || short[0].Function.Name != "io" || !near(short[0].PerVisit, 5.0/2000001) {
		t.Errorf("got %+v", short)
	}
	warnings := advise(t, run, advisor.Options{}).Warnings
	if got := codes(warnings); got != "short_functions" {
		t.Fatalf("got warnings %q", got)
	}
	// The warning of few samples sends users to hooks, so this one must not send them back.
	if remedy := warnings[0].Message; strings.Contains(remedy, "sampl") || !strings.Contains(remedy, "exclude-function-list") {
		t.Errorf("got %q", remedy)
	}
}

func TestAPhaseHasItsOwnNetworkAndWaiting(t *testing.T) {
	run, err := advisor.Confine(graphFile(t, twoSteps), advisor.Scope{From: 9, To: 11})
	if err != nil {
		t.Fatal(err)
	}
	if n := advisor.FindCriticalPath(run, advisor.PathOptions{}).Network; n == nil || n.Critical != 1 || n.Of != 2 {
		t.Errorf("got %+v, want 1 of 2", n)
	}
	if run, err = advisor.Confine(graphFile(t, twoSteps), advisor.Scope{To: 9}); err != nil {
		t.Fatal(err)
	}
	if b, err := advisor.FindImbalance(run); err != nil || len(b.Processors) != 1 || b.Processors[0].Waiting != 4 {
		t.Errorf("got %+v, %v, want only the wait of 4 for p0", b, err)
	}
}

func TestBalanceNamesSerialFunctions(t *testing.T) {
	b, err := advisor.FindImbalance(read(t, testenv.Data("climate"), trace.Options{}))
	if err != nil || !slices.ContainsFunc(b.Serial, func(f advisor.UnevenFunction) bool { return f.Function.Name == "regrid" && f.Heaviest == "rank0" }) {
		t.Errorf("got %+v, %v", b, err)
	}
}
