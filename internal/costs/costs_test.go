package costs_test

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/costs"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// limitsUnder returns each limit above 0 by the name of its type. The default is 30%.
func limitsUnder(table string, run *trace.Run, by taskgraph.By) (map[string]float64, []trace.Warning, error) {
	limits, err := costs.ReadLimits("limits.csv", strings.NewReader(table))
	if err != nil {
		return nil, nil, err
	}
	types := run.Graph.Types(by)
	resolved, warnings, err := costs.Resolve(run, types, costs.Settings{By: by, MaxImprovement: 0.3, Limits: limits})

	byName := map[string]float64{}
	for k, limit := range resolved.Limit {
		if limit > 0 {
			byName[types.Name(k)] = math.Round(limit*1e9) / 1e9
		}
	}
	return byName, warnings, err
}

func TestLimitsPrecedence(t *testing.T) {
	run := testrun.Serial(t, "solve_a", "solve_b", "solve_c", "io", "other", "void ns::f(int*, int)", "MPI_Send")
	run.Limits = map[string]float64{"io": 0.125, "solve_a": 0.9}
	const table = "type,max_improvement\nsolve_b,0\nsolve_*,50%\n*_?,0.1\nns::f,20%\nMPI_*,1\nnothing*,0\n"
	for by, want := range map[taskgraph.By]map[string]float64{
		taskgraph.ByFunction: {"solve_a": 0.5, "solve_c": 0.5, "io": 0.125, "other": 0.3, "void ns::f(int*, int)": 0.2},
		taskgraph.BySegment:  {"solve_a#1": 0.5, "solve_c#1": 0.5, "io#1": 0.125, "other#1": 0.3, "void ns::f(int*, int)#1": 0.2},
		taskgraph.ByTask:     {"only": 0.270833333}, // 1.625 of 6
	} {
		got, warnings, err := limitsUnder(table, run, by)
		if err != nil || !maps.Equal(got, want) || testrun.Codes(warnings) != "unused_limit" {
			t.Errorf("by %v: got %v, %v and %v, want %v", by, got, warnings, err, want)
		}
	}
}

func TestLimitsAsPeopleSaveThem(t *testing.T) {
	run := testrun.Serial(t, "a", "b c")
	want := map[string]float64{"a": 0.125, "b c": 0.5}
	for _, table := range []string{
		"type,max_improvement\na,0.125\nb c,50%",
		"\uFEFFTuning limits;;\r\n;;\r\n Type ;Max Improvement;Effort\r\na;0,125;2,5\r\n;;\r\nb c;50 %;\r\n",
		"# mine\nnote\tMAX-IMPROVEMENT\ttype\n\t12.5%\ta\n\nx\t.5\tb c\n",
		"type   max_improvement\na      0.125\n\"b c\"  0.5\r",
		"| type | max_improvement |\n|---|---|\n| a | 12,5% |\n| b c | 0.5 |\n",
	} {
		if got, _, err := limitsUnder(table, run, taskgraph.ByFunction); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q: got %v, %v", table, got, err)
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
		_, _, err := limitsUnder(table, testrun.Serial(t, "solve"), taskgraph.ByFunction)
		if err == nil || !strings.Contains(err.Error(), "limits.csv"+want) {
			t.Errorf("%q: got %v, want %s", table, err, want)
		}
	}
}

func TestEffortFromLines(t *testing.T) {
	run := testrun.Serial(t, "long", "short", "unknown", "priced")
	for i, lastLine := range []int{40, 10, 0, 20} {
		run.Graph.Calls().Functions[i].Line, run.Graph.Calls().Functions[i].LastLine = 1, lastLine
	}
	settings := costs.Settings{EffortFromLines: true, Limits: []costs.Limit{{Type: "priced", Effort: 15}}}
	got, warnings, err := costs.Resolve(run, run.Graph.Types(taskgraph.ByFunction), settings)

	// The third gets the median of 10, 20 and 40.
	if want := []float64{40, 10, 20, 15}; err != nil || !slices.Equal(got.Effort, want) || testrun.Codes(warnings) != "unknown_length" {
		t.Errorf("got %v, %v and %v, want %v", got.Effort, warnings, err, want)
	}
}
