package graphfile_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// rolesOf returns the functions that have a role.
func rolesOf(run *trace.Run) map[string]graph.Role {
	roles := map[string]graph.Role{}
	for _, function := range run.Graph.Calls().Functions {
		if function.Role != graph.Plain {
			roles[function.Name] = function.Role
		}
	}
	return roles
}

// asReadAndExported returns a fixture as it opens, and as it opens again once it is written in the newest version.
func asReadAndExported(t *testing.T, fixture string) []*trace.Run {
	t.Helper()
	run := read(t, testenv.Data(fixture))
	return []*trace.Run{run, readText(t, export(t, run))}
}

// The fixture has the basic keys of version 1, and must open like this for good.
func TestVersion1(t *testing.T) {
	for _, run := range asReadAndExported(t, "graph-v1.json") {
		// The sender takes 7, its message 2, and the late task 3. Without io the early task's 3 come first.
		types := run.Graph.Types(taskgraph.ByFunction)
		withoutIO := make([]float64, types.Len())
		withoutIO[slices.Index(run.Graph.Calls().Functions, taskgraph.Function{Name: "io"})] = 1
		expect(t, "makespan", run.Graph.Makespan(), 12)
		expect(t, "makespan without io", types.NewSweeper().Sweep(withoutIO), 6)
		expect(t, "segments", totals(run, taskgraph.BySegment),
			map[string]float64{"solve#1": 3, "solve#2": 2, "io#1": 6, "MPI_Recv": 1, "(fixed)": 1})

		expect(t, "unit", run.Unit, "s")
		expect(t, "pinned", run.Pinned, true)
		expect(t, "events", run.Events, 40)
		expect(t, "measured", run.Measured, 12)
		expect(t, "messages", run.Messages, trace.Messages{Matched: 1})
		expect(t, "warnings", run.Warnings, []trace.Warning{{Code: "clock_violations", Count: 1, Message: "kept"}})
		expect(t, "limits", run.Limits, map[string]float64{"solve": 0.5})

		workload, placement := run.Workload()
		expect(t, "function", workload.Calls.Functions[1], taskgraph.Function{Name: "solve", File: "solve.c", Line: 10, LastLine: 90})
		expect(t, "call", workload.Calls.Sites[1], taskgraph.Site{Function: 1, Caller: 0, Visits: 2})
		expect(t, "durations", workload.Jobs[2].Durations, []float64{7, 9})
		expect(t, "edges", workload.Dependencies,
			[]taskgraph.Dependency{{From: 2, To: 0, Delay: 2, Bytes: 4096}, {From: 1, To: 0, Delay: 50}})
		expect(t, "latency", placement.Latency, 1)
		expect(t, "processor", placement.Processors[1], taskgraph.Processor{
			Name: "p0", Speed: 2, Bandwidth: 4096, Jobs: []int{1, 0}, Starts: []float64{0, 9}, Location: graph.Location{Kind: graph.Rank},
		})
	}
}

// listed is what a test needs of a graph file to see that nothing was lost.
type listed struct {
	Pathtune                            float64
	Tasks, Edges, Waits, Traffic, Farms []json.RawMessage
}

func listsOf(t *testing.T, text string) (version float64, lengths []int) {
	t.Helper()
	var file listed
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		t.Fatal(err)
	}
	return file.Pathtune, []int{len(file.Tasks), len(file.Edges), len(file.Waits), len(file.Traffic), len(file.Farms)}
}

func TestEveryFixtureOfVersion1OpensWhole(t *testing.T) {
	graphFiles := 0
	for _, path := range testenv.Glob(t, testenv.Data("*.json")) {
		fixture := filepath.Base(path)
		text := testenv.Fixture(t, fixture)
		isGraphOfVersion1 := regexp.MustCompile(`(?s)^\{"pathtune": ?1,.*"tasks"`).MatchString(text)
		if !isGraphOfVersion1 {
			continue
		}
		graphFiles++

		run := read(t, path)
		if warning.Has(run.Warnings, warning.UnknownKeys) || warning.Has(run.Warnings, warning.TimesIgnored) {
			t.Errorf("%s: part of it was ignored: %v", fixture, run.Warnings)
		}

		exported := export(t, run)
		_, wantLengths := listsOf(t, text)
		version, lengths := listsOf(t, exported)
		expect(t, fixture+": version of the export", version, 2)
		expect(t, fixture+": tasks, edges, waits, traffic and farms", lengths, wantLengths)

		again := readText(t, exported)
		expect(t, fixture+": makespan", again.Graph.Makespan(), run.Graph.Makespan())
		expect(t, fixture+": second export", export(t, again), exported)
	}
	if graphFiles < 10 {
		t.Errorf("only %d fixtures were found", graphFiles)
	}
}

func TestVersion1GetsRolesAndThreadsFromItsNames(t *testing.T) {
	for _, run := range asReadAndExported(t, "names-v1.json") {
		expect(t, "makespan", run.Graph.Makespan(), 8+1+4)
		expect(t, "locations", graph.Of(run.Graph).Locations,
			[]graph.Location{{Kind: graph.Rank}, {Kind: graph.Rank}, {Kind: graph.Thread, Parent: 1}})
		expect(t, "kind of (fixed)", functionNamed(t, run, "(fixed)").Kind, taskgraph.Overhead)
		expect(t, "roles", rolesOf(run), map[string]graph.Role{
			"(waking a thread)":             graph.ThreadRuntime,
			"(starting a team)":             graph.ThreadRuntime,
			"(thread runtime)":              graph.ThreadRuntime,
			"(ending a team)":               graph.ThreadWait,
			"(start-up and exit)":           graph.StartUp,
			"(late start)":                  graph.StartUp,
			"(trace buffer flush)":          graph.Tracer,
			"(recorder)":                    graph.Tracer,
			"(measurement off)":             graph.Unmeasured,
			"(queueing)":                    graph.Queueing,
			"(staging)":                     graph.Staging,
			"(queueing and staging)":        graph.QueueingOrStaging,
			"(cache and bookkeeping)":       graph.Bookkeeping,
			"(failed attempts)":             graph.FailedAttempts,
			"(transfers)":                   graph.FileTransfer,
			"(changing load)":               graph.ChangingLoad,
			"(outside the phase)":           graph.OutsidePhase,
			"MPI_Init":                      graph.MPISetup,
			"MPI_Win_fence":                 graph.OneSided,
			"pthread_create":                graph.ThreadRuntime,
			"pthread_mutex_unlock":          graph.ThreadRuntime,
			"!$omp implicit barrier @a.c:9": graph.ThreadWait,
			"cuCtxSynchronize":              graph.GPUCall,
		})
	}
}

// A trace that was exported as version 1 must be judged as the trace itself is.
func TestVersion1OfATraceHasTheTracesRoles(t *testing.T) {
	original := read(t, testenv.Data("threads"))
	newKeys := regexp.MustCompile(`,"role":"\w+"|,"locations":\[[^]]*\]`)
	asVersion1 := newKeys.ReplaceAllString(strings.Replace(export(t, original), `"pathtune":2`, `"pathtune":1`, 1), "")

	migrated := readText(t, asVersion1)
	expect(t, "roles", rolesOf(migrated), rolesOf(original))
	expect(t, "locations", graph.Of(migrated.Graph).Locations, graph.Of(original.Graph).Locations)
}

func TestVersion1WithAMaster(t *testing.T) {
	for _, run := range asReadAndExported(t, "master-v1.json") {
		// The master sends for 3 and then for 2. One worker then needs 1 + 3, and the other 2.
		expect(t, "makespan", run.Graph.Makespan(), 7)
		expect(t, "roles", rolesOf(run), map[string]graph.Role{"(transfers)": graph.FileTransfer})
		expect(t, "locations", graph.Of(run.Graph).Locations,
			[]graph.Location{{Kind: graph.Worker}, {Kind: graph.Worker}, {Kind: graph.Master}})
	}
}

func TestVersion1DoesNotTakeAUsersProcessorForTheMaster(t *testing.T) {
	withOwnWork := strings.Replace(testenv.Fixture(t, "master-v1.json"), `"processor":"p1"`, `"processor":"(master)"`, 1)
	withoutTransfers := `{"pathtune": 1, "processors": ["p0", "(master)"], "tasks": [{"id": "a", "duration": 1, "processor": "p0"}]}`

	for _, text := range []string{withOwnWork, withoutTransfers} {
		if graph.Of(readText(t, text).Graph).HasMaster() {
			t.Errorf("this has a master: %s", text)
		}
	}
}
