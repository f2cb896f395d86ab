package bench

import (
	"maps"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
)

// sideBySide has "long" for 10 on one processor, and "wide" for 6 on each of two others.
func sideBySide() (*taskgraph.Graph, error) {
	var workload taskgraph.Workload
	long := []taskgraph.Work{{Site: workload.Calls.SiteOf(taskgraph.Function{Name: "long"}), Time: 10}}
	wide := []taskgraph.Work{{Site: workload.Calls.SiteOf(taskgraph.Function{Name: "wide"}), Time: 6}}
	workload.Jobs = []taskgraph.Job{{ID: "a", Work: long}, {ID: "b", Work: wide}, {ID: "c", Work: wide}}
	processors := []taskgraph.Processor{{Name: "p", Jobs: []int{0}}, {Name: "q", Jobs: []int{1}}, {Name: "r", Jobs: []int{2}}}
	return taskgraph.Compile(&workload, taskgraph.Placement{Processors: processors})
}

// A flat profile picks "wide", which has most time in all, and gains nothing.
func TestAdviceScoresAFlatProfileThatMisleads(t *testing.T) {
	rules := AdviceRules{Top: 1, MaxImprovement: 0.3, TimeLimit: time.Minute}
	scores, leftOut, err := Advice(t.Context(), []Case{{Family: "f", Graph: sideBySide}}, rules)
	want := map[string]float64{"flat profile": 0, "critical-path profile": 1, "greedy": 1}
	if err != nil || leftOut != 0 || len(scores) != len(want) {
		t.Fatalf("got %+v, %d left out, and %v", scores, leftOut, err)
	}
	for _, score := range scores {
		if math.Abs(score.Mean-want[score.Strategy]) > 1e-9 || score.Optimal != want[score.Strategy] {
			t.Errorf("got %+v, want %v", score, want[score.Strategy])
		}
	}
}

// A single task of 6 takes 6 under any algorithm. That reaches an optimum of 6, and conflicts with a claim of 12.
func TestSchedulersAreScoredAgainstEachOptimum(t *testing.T) {
	const graph = "digraph { a [Weight=6] }"
	inputs, err := InputsIn(t.Context(), filepath.Dir(testenv.Save(t, "known.dot", graph, "unknown.dot", graph, "README.md", "")))
	if err != nil {
		t.Fatal(err)
	}
	optima, err := ReadOptima("optima", strings.NewReader("file,processors,optimum\nknown.dot,1,6\nknown.dot,2,12\n"))
	if err != nil {
		t.Fatal(err)
	}

	scores, unknown, err := Schedulers(t.Context(), inputs, SchedulerRules{Optima: optima, TimeLimit: time.Minute})
	if err != nil || unknown != 1 || len(scores) != len(sched.Algorithms(sched.Sequential)) {
		t.Fatalf("got %d scores, %d graphs without an optimum, and %v", len(scores), unknown, err)
	}
	for _, score := range scores {
		if score.Cases != 2 || score.Mean != 0.75 || score.Worst != 1 || score.Conflicts != 1 {
			t.Errorf("got %+v", score)
		}
	}
}

func TestEMTSHasAsManyGraphsAsThePaper(t *testing.T) {
	got := map[string]int{}
	for _, graph := range emtsGraphs() {
		got[graph.class]++
	}
	if want := map[string]int{"FFT": 400, "Strassen": 100, "layered": 108, "irregular": 324}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRerunsOfOneProgramAndSizeGoTogether(t *testing.T) {
	const table = "program\tranks\tfaster\na\t2\tf=0.5\nb\t2\tf=0.5\na\t2\tg=0.5\na\t4\tf=0.5\n"
	rows, err := readReruns(fstest.MapFS{"t": {Data: []byte(table)}}, "t", []string{"a"})
	if err != nil || len(rows) != 3 {
		t.Fatalf("got %+v and %v", rows, err)
	}
	if group := leadingGroup(rows); len(group) != 2 || group[1].Faster != "g=0.5" {
		t.Errorf("got %+v", group)
	}
}

func FuzzOptima(f *testing.F) {
	f.Add("file,processors,optimum\na.dot,2,7.5\n")
	f.Fuzz(func(t *testing.T, text string) {
		byFile, _ := ReadOptima("optima", strings.NewReader(text))
		for _, optima := range byFile {
			for _, optimum := range optima {
				if optimum.Processors < 1 || !(optimum.Length > 0) || math.IsInf(optimum.Length, 0) {
					t.Errorf("%+v is accepted", optimum)
				}
			}
		}
	})
}
