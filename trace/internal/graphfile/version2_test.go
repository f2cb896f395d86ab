package graphfile_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func functionNamed(t *testing.T, run *trace.Run, name string) taskgraph.Function {
	t.Helper()
	for _, function := range run.Graph.Calls().Functions {
		if function.Name == name {
			return function
		}
	}
	t.Fatalf("there is no function %s", name)
	return taskgraph.Function{}
}

// The fixture has every key that version 2 added, and must open like this for good.
func TestVersion2(t *testing.T) {
	run := read(t, testenv.Data("graph-v2.json"))

	// check has the licence until 2, and mesh until 6. Its message takes 1, fill 1, and the kernel that waits for the item 3.
	expect(t, "makespan", run.Graph.Makespan(), 11)
	expect(t, "warnings", run.Warnings, nil)
	expect(t, "roles", rolesOf(run), map[string]graph.Role{"MPI_Init": graph.MPISetup, "join": graph.ThreadWait})
	expect(t, "locations", graph.Of(run.Graph).Locations, []graph.Location{
		{Kind: graph.Rank}, {Kind: graph.Rank}, {Kind: graph.Thread, Parent: 1}, {Kind: graph.Stream, Parent: 0},
	})

	workload, _ := run.Workload()
	expect(t, "edges", workload.Dependencies, []taskgraph.Dependency{
		{From: 1, To: 3, Delay: 1, Bytes: 4096, Kind: graph.MessageEdge},
		{From: 3, To: 5, Kind: graph.ThreadEdge},
	})

	const (
		items = iota
		licence
	)
	queues := rundata.Of(run).Queues
	expect(t, "pools", queues.Pools, []queueing.Pool{items: {Name: "items"}, licence: {Name: "licence", Size: 1}})
	expect(t, "needs of mesh", queues.Claims[1].Needs, []queueing.Need{{Pool: licence, Amount: 1, Use: queueing.Holds}})
	expect(t, "needs of fill", queues.Claims[3].Needs, []queueing.Need{{Pool: items, Use: queueing.Gives}})
	expect(t, "needs of the kernel", queues.Claims[4].Needs, []queueing.Need{{Pool: items, Use: queueing.Takes}})

	expect(t, "export", export(t, run), testenv.Fixture(t, "graph-v2.json"))
}

func TestWithoutWaitsTheOrderAtResourcesIsSimulated(t *testing.T) {
	withoutWaits, _, _ := strings.Cut(testenv.Fixture(t, "graph-v2.json"), ",\n\"waits\"")
	expect(t, "makespan", readText(t, withoutWaits+"}").Graph.Makespan(), 11)
}

func TestInVersion2NamesMeanNothing(t *testing.T) {
	asVersion2 := func(fixture string) *trace.Run {
		text := regexp.MustCompile(`"pathtune": ?1`).ReplaceAllString(testenv.Fixture(t, fixture), `"pathtune": 2`)
		return readText(t, text)
	}

	for _, fixture := range []string{"names-v1.json", "master-v1.json"} {
		run := asVersion2(fixture)
		expect(t, fixture+": roles", rolesOf(run), map[string]graph.Role{})
		expect(t, fixture+": locations", graph.Of(run.Graph).Locations, make([]graph.Location, 3))
	}
	expect(t, "kind of (fixed)", functionNamed(t, asVersion2("names-v1.json"), "(fixed)").Kind, taskgraph.Code)
}

func TestFixedTimeStaysApartFromCodeOfThatName(t *testing.T) {
	run := readText(t, `{"pathtune": 2, "tasks": [{"id": "a", "type": "(fixed)", "duration": 5, "fixed": 2}]}`)

	for _, run := range []*trace.Run{run, readText(t, export(t, run))} {
		expect(t, "times", totals(run, taskgraph.ByFunction), map[string]float64{"(fixed)": 5, "((fixed))": 2})
		expect(t, "kind of the type", functionNamed(t, run, "(fixed)").Kind, taskgraph.Code)
		expect(t, "kind of the fixed time", functionNamed(t, run, "((fixed))").Kind, taskgraph.Overhead)
	}
}
