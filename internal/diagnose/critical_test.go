package diagnose_test

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/linegraph"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/testgraph"
	"github.com/pathtune/pathtune/internal/testrun"
	"github.com/pathtune/pathtune/taskgraph"
)

func criticalPathOf(g *taskgraph.Graph, outsideEdges int) *diagnose.CriticalPath {
	return diagnose.FindCriticalPath(g.Types(taskgraph.ByFunction), outsideEdges)
}

func graphOf(t testgraph.Test, program synth.MPI) *taskgraph.Graph {
	g, err := program.Graph()
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func checkOutsideEdges(t *rapid.T, g *taskgraph.Graph) {
	path := criticalPathOf(g, math.MaxInt)
	all := path.Outside.Tightest
	got := map[testgraph.Ends]float64{}
	for _, edge := range all {
		got[testgraph.EndsOf(g, edge.From, edge.To)] = edge.Weight
	}
	want := testgraph.OutsideEdges(g, path.Tasks)
	if len(all) != len(want) || !maps.EqualFunc(got, want, testrun.Near) {
		t.Fatalf("got %v, want %v", got, want)
	}

	few := criticalPathOf(g, 3).Outside
	areTightest := slices.EqualFunc(few.Tightest, all[:min(3, len(all))], func(a, b linegraph.Edge) bool { return a.Slack == b.Slack })
	if few.Total != int64(len(want)) || !few.IsTotalExact || !areTightest {
		t.Fatalf("got %+v of %d", few, len(want))
	}
}

func TestOutsideEdgesAgreeWithAllPairs(t *testing.T) {
	testenv.Check(t, 300, func(t *rapid.T) {
		checkOutsideEdges(t, testgraph.Cases(16, 3).Draw(t, "graph").Compile(t))
	})
}

// Edges are counted for 64 tasks of the path at a time.
func TestOutsideEdgesOfALongPathAgreeWithAllPairs(t *testing.T) {
	testenv.Check(t, 10, func(t *rapid.T) {
		program := synth.MPI{Ranks: 4, Roles: 1, Steps: 150, Functions: 5, Jitter: 0.3, Seed: rapid.Uint64().Draw(t, "jitter")}
		for _, program.Barrier = range []int{7, 2 * program.Steps} {
			checkOutsideEdges(t, graphOf(t, program))
		}
	})
}

func TestCountsMorePathsThanCanBeListed(t *testing.T) {
	// With no jitter, each of 4 ranks is critical in each of 601 stretches between barriers.
	paths := criticalPathOf(graphOf(t, synth.MPI{Ranks: 4, Roles: 1, Steps: 600, Functions: 1, Barrier: 1}), 0).Paths
	if !math.IsInf(paths.Count, 1) || math.Abs(paths.Log10-601*math.Log10(4)) > 1e-6 {
		t.Errorf("got %+v, want 4^601", paths)
	}
}

func TestNetworkByCallAndCaller(t *testing.T) {
	got := diagnose.FindNetwork(testrun.Parse(t, testrun.Nested))
	want := &diagnose.Network{Critical: 8, Of: 20, IdealGain: 0.4, HalvedGain: new(0.2), Calls: []diagnose.Call{
		{Name: "MPI_Send", Caller: "loop", Critical: 7, Total: 7},
		{Name: "MPI_Send", Caller: "main", Critical: 1, Total: 1},
	}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
