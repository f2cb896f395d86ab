package replay_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func read(t *testing.T, path string) *trace.Run {
	t.Helper()
	run, err := trace.Read(t.Context(), path, trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func readText(t *testing.T, name, text string) *trace.Run {
	t.Helper()
	return read(t, testenv.Save(t, name, text))
}

func writtenAndRead(t *testing.T, run *trace.Run) *trace.Run {
	t.Helper()
	var written strings.Builder
	if err := run.WriteJSON(&written); err != nil {
		t.Fatal(err)
	}
	return readText(t, "again.json", written.String())
}

func modelOf(run *trace.Run) replay.Model {
	return replay.ModelOf(run, run.Graph.Types(taskgraph.ByFunction))
}

func sharesOf(model replay.Model, byName map[string]float64) replay.Shares {
	x := make(replay.Shares, model.Types().Len())
	for k := range x {
		x[k] = byName[model.Types().Name(k)]
	}
	return x
}

// forEveryKindOfRun has a fixed order, threads, a farm, workflows on one host and on several, and named resources.
func forEveryKindOfRun(t *testing.T, property func(t *rapid.T, model replay.Model, x replay.Shares)) {
	check := func(t *testing.T, path string) {
		model := modelOf(read(t, path))
		testenv.Check(t, 10, func(t *rapid.T) {
			x := make(replay.Shares, model.Types().Len())
			for k := range x {
				if model.Types().Function(k).Kind == taskgraph.Code {
					x[k] = float64(rapid.IntRange(0, 99).Draw(t, "percent")) / 100
				}
			}
			property(t, model, x)
		})
	}
	for _, name := range []string{"climate", "threads", "farm-v1.json", "nextflow", "pipeline.dot", "graph-v1.json", "resources-v2.json"} {
		t.Run(name, func(t *testing.T) { check(t, testenv.Data(name)) })
	}
	shared := []string{
		"reruns/farm",
		"traces/workflows/nextflow/cws-rnaseq",
		"traces/workflows/wfformat/v1.5-montage-chameleon-2mass-02d-001.json",
	}
	for _, name := range shared {
		t.Run(name, func(t *testing.T) { check(t, testenv.Shared(t, name)) })
	}
}

func isClose(got, want float64) bool { return math.Abs(got-want) <= 1e-8*math.Abs(want) }

// sweep takes a graph that may have a fixed type more than x.
func sweep(types *taskgraph.Types, x replay.Shares) float64 {
	return types.NewSweeper().Sweep(slices.Concat(x, make(replay.Shares, types.Len()-len(x))))
}

func TestChangingNothingGainsNothing(t *testing.T) {
	forEveryKindOfRun(t, func(t *rapid.T, model replay.Model, x replay.Shares) {
		model.Makespan(x) // which must leave nothing behind
		got, want := model.Makespan(nil), model.Types().Graph().Makespan()
		if !isClose(got, want) {
			t.Fatalf("the makespan is %v, want the graph's %v", got, want)
		}
	})
}

func TestAFrozenOrderTakesAsLongAndARelaxedOneNoLonger(t *testing.T) {
	forEveryKindOfRun(t, func(t *rapid.T, model replay.Model, x replay.Shares) {
		want := model.Makespan(x)
		if got := sweep(model.Freeze(x), x); !isClose(got, want) {
			t.Fatalf("the frozen order takes %v, want %v", got, want)
		}
		if got := sweep(model.Relax(x), x); got > want && !isClose(got, want) {
			t.Fatalf("the bound of %v is above the makespan of %v", got, want)
		}
	})
}

func TestATimetableEndsWithTheRunAndHasNoOverlaps(t *testing.T) {
	forEveryKindOfRun(t, func(t *rapid.T, model replay.Model, x replay.Shares) {
		for _, x := range []replay.Shares{nil, x} {
			checkTimetable(t, model, x)
		}
	})
}

func checkTimetable(t *rapid.T, model replay.Model, x replay.Shares) {
	want := model.Makespan(x)
	table := model.Timetable(x)
	lanes := make([][]replay.Piece, len(table.Lanes))
	end := 0.0
	for lane, piece := range table.All {
		lanes[lane] = append(lanes[lane], piece)
		if table.IsCritical[piece.Task] {
			end = max(end, piece.Start+piece.Duration)
		}
	}
	if !isClose(table.Makespan, want) || !isClose(end, want) {
		t.Fatalf("the makespan is %v and the critical path ends at %v, want %v", table.Makespan, end, want)
	}
	if cores := model.Traits().Cores; cores > 0 && len(lanes) > cores {
		t.Fatalf("%d lanes for %d cores", len(lanes), cores)
	}

	for lane, pieces := range lanes {
		slices.SortFunc(pieces, func(a, b replay.Piece) int { return cmp.Compare(a.Start, b.Start) })
		for i := 1; i < len(pieces); i++ {
			if pieces[i].Start < pieces[i-1].Start+pieces[i-1].Duration-1e-8*want {
				t.Fatalf("on %s, %+v overlaps %+v", table.Lanes[lane], pieces[i], pieces[i-1])
			}
		}
	}
}

// testdata/README.md works these out.
func TestANamedResourceGoesToWhoeverIsReadyFirst(t *testing.T) {
	run := read(t, testenv.Data("resources-v2.json"))
	for _, run := range []*trace.Run{run, writtenAndRead(t, run)} {
		model := modelOf(run)
		before, after := model.Makespan(nil), model.Makespan(sharesOf(model, map[string]float64{"mesh": 0.75}))
		if before != 20 || after != 13 || run.Graph.Makespan() != 20 {
			t.Errorf("the run takes %v, its graph %v, and tuned %v; want 20, 20 and 13", before, run.Graph.Makespan(), after)
		}
	}
}

// Four cores would run the four tasks at once, but the memory holds only two. On one core they take turns.
func TestAnEnginesTasksWaitForMemoryToo(t *testing.T) {
	var tasks []string
	for i := range 4 {
		tasks = append(tasks, fmt.Sprintf(`{"id": "t%d", "type": "align", "duration": 10, "holds": {"memory": 6}}`, i))
	}
	run := readText(t, "memory.json", `{"pathtune": 2, "engine": {"order": "simulated", "pools": [{"cores": 4}]},
		"resources": {"memory": 16}, "tasks": [`+strings.Join(tasks, ",")+`]}`)
	onOneCore, err := run.OnCores(1)
	if err != nil {
		t.Fatal(err)
	}

	model := modelOf(run)
	halved := sharesOf(model, map[string]float64{"align": 0.5})
	got := []float64{run.Graph.Makespan(), model.Makespan(halved), onOneCore.Graph.Makespan(), replay.BottlenecksOf(run).UnlimitedCores}
	if want := []float64{20, 10, 40, 20}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheMeanOfSeveralRunsPlaysEachByItsOwnModel(t *testing.T) {
	queued := read(t, testenv.Data("resources-v2.json"))
	fixed := readText(t, "fixed.json", `{"pathtune": 2, "tasks": [{"id": "mesh", "duration": 8}]}`)
	parts := []*taskgraph.Types{queued.Graph.Types(taskgraph.ByFunction), fixed.Graph.Types(taskgraph.ByFunction)}
	g, err := replay.MeanGraph(parts)
	if err != nil {
		t.Fatal(err)
	}

	model := replay.MeanOf([]*trace.Run{queued, fixed}, parts, &trace.Run{Graph: g}, g.Types(taskgraph.ByFunction))
	x := sharesOf(model, map[string]float64{"mesh": 0.75})
	got := []float64{model.Makespan(nil), model.Makespan(x), sweep(model.Freeze(x), x), model.Timetable(x).Makespan}
	if want := []float64{(20 + 8) / 2, (13 + 2) / 2.0, 7.5, 7.5}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
