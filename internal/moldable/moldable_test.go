package moldable_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/moldable"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func TestRowsOfTimesMakeOneTable(t *testing.T) {
	rules, err := moldable.ReadModels("models.csv", strings.NewReader("type,alpha,cores,time\nalign,,4,3\nplot,25%,,\nalign,,1,8\n"))
	if err != nil || len(rules) != 2 {
		t.Fatalf("got %+v, %v", rules, err)
	}
	if want := []taskgraph.CoreTime{{Cores: 1, Time: 8}, {Cores: 4, Time: 3}}; !slices.Equal(rules[0].Scaling.Times, want) {
		t.Errorf("got %+v, want %v", rules[0].Scaling, want)
	}
	if plot := rules[1]; plot.Name != "plot" || plot.Scaling.Alpha != 0.25 || plot.Origin != "models.csv:3" {
		t.Errorf("got %+v with %+v", plot, plot.Scaling)
	}
}

func TestBadModelsNameLineAndCause(t *testing.T) {
	for rows, want := range map[string]string{
		",0.1,,":          ":2: the row names neither",
		"a,,2,":           ":2: cores and time go together",
		"a,,1.5,3":        `:2: cores: "1.5" is not a whole number`,
		"a,0.1,,\na,,1,3": ":3: the name comes twice",
		"a,,2,4\na,,2,3":  ":3: there are two times for 2 cores",
	} {
		_, err := moldable.ReadModels("models.csv", strings.NewReader("type,alpha,cores,time\n"+rows))
		if err == nil || !strings.Contains(err.Error(), "models.csv"+want) {
			t.Errorf("%q: got %v, want %s", rows, err, want)
		}
	}
}

// onCores is a run whose tasks "small" and "large" follow Amdahl's law with that alpha.
func onCores(t *testing.T, cores int, alpha float64, prefixOfIDs string) moldable.Trial {
	share := alpha + (1-alpha)/float64(cores)
	const text = `{"pathtune": 1, "tasks": [
		{"id": "%[1]ssmall", "type": "align", "duration": %[2]v}, {"id": "%[1]slarge", "type": "align", "duration": %[3]v}]}`
	return moldable.Trial{Run: testrun.Parse(t, fmt.Sprintf(text, prefixOfIDs, 10*share, 300*share)), Cores: cores}
}

func TestAFitFindsTheLawInTasksOfAnySize(t *testing.T) {
	fits, warnings, err := moldable.FitAmdahl([]moldable.Trial{onCores(t, 1, 0.23, ""), onCores(t, 2, 0.23, ""), onCores(t, 8, 0.23, "")})
	want := []moldable.Fit{{Type: "align", Alpha: 0.23, Times: 6, LeastCores: 1, MostCores: 8}}
	if err != nil || !slices.Equal(fits, want) || len(warnings) > 0 {
		t.Errorf("got %+v, %v and %v, want %+v", fits, warnings, err, want)
	}
}

func TestAFitSaysWhatItLacks(t *testing.T) {
	_, warnings, err := moldable.FitAmdahl([]moldable.Trial{onCores(t, 1, 0.2, "a"), onCores(t, 4, 0.2, "b")})
	if got := testrun.Codes(warnings); err != nil || got != "unpaired_tasks poor_fit" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, _, err := moldable.FitAmdahl([]moldable.Trial{onCores(t, 2, 0.2, ""), onCores(t, 2, 0.2, "")}); err == nil {
		t.Error("runs on one number of cores were fitted")
	}
}

// Three tasks of 12 scale perfectly, and a longer one is rigid.
func withCores(t *testing.T, cores ...int) *trace.Run {
	var w taskgraph.Workload
	align := w.Calls.SiteOf(taskgraph.Function{Name: "align"})
	for i, count := range cores {
		work := []taskgraph.Work{{Site: align, Time: 12 / float64(count)}}
		w.Jobs = append(w.Jobs, taskgraph.Job{ID: fmt.Sprint(i), Work: work, Cores: count, Scaling: &taskgraph.Scaling{}})
	}
	plot := w.Calls.SiteOf(taskgraph.Function{Name: "plot"})
	w.Jobs = append(w.Jobs, taskgraph.Job{ID: "plot", Work: []taskgraph.Work{{Site: plot, Time: 99}}})
	run, err := new(trace.Run).WithWorkload(&w, taskgraph.Placement{})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestCompareCoresHasOnlyMoldableTypes(t *testing.T) {
	got := moldable.CompareCores(withCores(t, 1, 2, 2), withCores(t, 6, 1, 4))
	if want := []moldable.TypeCores{{Type: "align", Tasks: 3, Now: 2, Least: 1, Median: 4, Most: 6}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTypesThatChangeComeFirst(t *testing.T) {
	types := []moldable.TypeCores{
		{Type: "same", Now: 2, Least: 2, Median: 2, Most: 2, ForEngine: 2},
		{Type: "some tasks", Now: 2, Least: 1, Median: 2, Most: 2, ForEngine: 2},
		{Type: "in the schedule", Now: 2, Least: 4, Median: 4, Most: 4, ForEngine: 2},
		{Type: "for the engine", Now: 6, Least: 6, Median: 6, Most: 6, ForEngine: 48},
	}
	want := slices.Clone(types)
	slices.Reverse(want)
	moldable.SortChangesFirst(types)
	if !slices.Equal(types, want) {
		t.Errorf("got %v, want %v", types, want)
	}
}
