package advisor_test

import (
	"errors"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// serial makes a run with one task, in which each function takes 1, so that every function is tuned to its limit.
func serial(t *testing.T, names ...string) *trace.Run {
	w := taskgraph.Workload{Jobs: []taskgraph.Job{{ID: "only"}}}
	for i, name := range names {
		w.Calls.Functions = append(w.Calls.Functions, taskgraph.Function{Name: name})
		w.Calls.Sites = append(w.Calls.Sites, taskgraph.Site{Function: i, Caller: taskgraph.None})
		w.Jobs[0].Work = append(w.Jobs[0].Work, taskgraph.Work{Site: i, Time: 1})
		if strings.HasPrefix(name, "MPI_") {
			w.Calls.Functions[i].Kind = taskgraph.MPI
		}
	}
	g, err := taskgraph.Compile(&w, taskgraph.Placement{})
	if err != nil {
		t.Fatal(err)
	}
	return &trace.Run{Graph: g}
}

func adviseWithTable(t *testing.T, run *trace.Run, by taskgraph.By, table string) (*advisor.Plan, error) {
	limits, err := advisor.ReadLimits("limits.csv", strings.NewReader(table))
	if err != nil {
		return nil, err
	}
	return advisor.Advise(t.Context(), run, advisor.Options{By: by, MaxImprovement: 0.3, Limits: limits})
}

func improvements(plan *advisor.Plan) map[string]float64 {
	byName := map[string]float64{}
	for _, r := range plan.Recommendations {
		byName[r.Type] = math.Round(r.Improvement*1e9) / 1e9
	}
	return byName
}

func TestLimitsPrecedence(t *testing.T) {
	run := serial(t, "solve_a", "solve_b", "solve_c", "io", "other", "void ns::f(int*, int)", "MPI_Send")
	run.Limits = map[string]float64{"io": 0.125, "solve_a": 0.9}
	const table = "type,max_improvement\nsolve_b,0\nsolve_*,50%\n*_?,0.1\nns::f,20%\nMPI_*,1\nnothing*,0\n"
	for by, want := range map[taskgraph.By]map[string]float64{
		taskgraph.ByFunction: {"solve_a": 0.5, "solve_c": 0.5, "io": 0.125, "other": 0.3, "void ns::f(int*, int)": 0.2},
		taskgraph.BySegment:  {"solve_a#1": 0.5, "solve_c#1": 0.5, "io#1": 0.125, "other#1": 0.3, "void ns::f(int*, int)#1": 0.2},
		taskgraph.ByTask:     {"only": 0.270833333}, // 1.625 of 6
	} {
		plan, err := adviseWithTable(t, run, by, table)
		if err != nil {
			t.Fatal(err)
		}
		if got := improvements(plan); !maps.Equal(got, want) || codes(plan.Warnings) != "unused_limit" {
			t.Errorf("by %v: got %v and %v, want %v", by, got, plan.Warnings, want)
		}
	}
}

func TestLimitsAsPeopleSaveThem(t *testing.T) {
	run, want := serial(t, "a", "b c"), map[string]float64{"a": 0.125, "b c": 0.5}
	for _, table := range []string{
		"type,max_improvement\na,0.125\nb c,50%",
		"\uFEFFTuning limits;;\r\n;;\r\n Type ;Max Improvement;Effort\r\na;0,125;2,5\r\n;;\r\nb c;50 %;\r\n",
		"# mine\nnote\tMAX-IMPROVEMENT\ttype\n\t12.5%\ta\n\nx\t.5\tb c\n",
		"type   max_improvement\na      0.125\n\"b c\"  0.5\r",
		"| type | max_improvement |\n|---|---|\n| a | 12,5% |\n| b c | 0.5 |\n",
	} {
		plan, err := adviseWithTable(t, run, taskgraph.ByFunction, table)
		if err != nil || !maps.Equal(improvements(plan), want) {
			t.Errorf("%q: got %+v, %v", table, plan, err)
		}
	}
}

func TestBadLimitsNameLineAndCause(t *testing.T) {
	const header = "type,max_improvement\n"
	for table, want := range map[string]string{
		"solve,0.3\n":                              ":1: no header line with the columns type and max_improvement",
		header + "\nsolve,30\n":                    `:3: "30" is not a share: write 30% or 0.3`,
		header + "solve,0,3\n":                     ":2: the row has more cells than the header",
		header + "solve\n":                         ":2: a row needs a type and its max_improvement",
		header + "solve,0\nsolve,0.1\n":            `:3: "solve" has other values at limits.csv:2`,
		header + "slove,0.1\n":                     `:2: the run has nothing named "slove"; the nearest is "solve"`,
		header + "\"solve,0.1\nio,0.2\n":           `:2: extraneous or missing "`,
		"type,max_improvement,effort\nsolve,0.1,0": `:2: the effort "0" is not a number above 0`,
	} {
		if _, err := adviseWithTable(t, serial(t, "solve"), taskgraph.ByFunction, table); err == nil || !strings.Contains(err.Error(), "limits.csv"+want) {
			t.Errorf("%q: got %v, want %s", table, err, want)
		}
	}
}

func TestScenarioNames(t *testing.T) {
	run := serial(t, "void ns::f(int)", "g(int)", "g(double)", "MPI_Send")
	for name, want := range map[string]string{"ns::f": "", "g(int)": "", "g": "could mean 2", "MPI_Send": "not code", "f": `nearest are "void ns::f(int)"`} {
		p, err := advisor.WhatIf(run, advisor.Scenario{Improvements: []advisor.Improvement{{Type: name, Share: 0.5}}})
		var wrong *advisor.NameError
		if want == "" && (err != nil || p.Predicted != 3.5) || want != "" && (!errors.As(err, &wrong) || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, %v, want %q", name, p, err, want)
		}
	}
}
