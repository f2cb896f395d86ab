package graph

import (
	"reflect"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
)

var testScale = []float64{1, 0.5, 0, 0.25, 1, 0.9}

func TestSectionsAgreeWithAPlainSweep(t *testing.T) {
	splitGraphs := 0
	testenv.Check(t, 16, func(t *rapid.T) {
		run := drawRun(t, 5*sectionTasks, 6*sectionTasks)
		edges, work := run.edges, run.work
		if len(edges.sections()) > 1 {
			splitGraphs++
		}
		want := run.plainFinishes(testScale)

		finish := make([]float64, len(edges.End))
		makespan := Sweep(edges, work, testScale, finish)
		if !slices.EqualFunc(finish[:len(want)], want, isClose) {
			t.Error("the finishes differ")
		}

		alongThePath := make([]float64, len(finish))
		longest(edges, work, testScale, false, alongThePath)
		if !slices.Equal(alongThePath, finish) {
			t.Error("the search for a path leaves other finishes")
		}

		walked := 0.0
		delay := WalkBack(edges, work, testScale, finish, func(task int32) {
			walked += scaledSum(run.tasks[task].times[:], testScale)
		})
		longest := Longest(edges, work, testScale)
		for name, got := range map[string]float64{
			"Sweep":           makespan,
			"Makespan":        Makespan(edges, work, testScale),
			"Longest":         longest.Makespan,
			"Longest's path":  longest.length(testScale),
			"WalkBack's path": walked + delay,
		} {
			if !isClose(got, slices.Max(want)) {
				t.Errorf("%s gives %v, want %v", name, got, slices.Max(want))
			}
		}
	})
	if splitGraphs < 6 {
		t.Errorf("only %d graphs were split at barriers", splitGraphs)
	}
}

func TestCoresChangeNoBit(t *testing.T) {
	run := runShape{Tasks: parallelTasks + 1, Ranks: 4, MeetEvery: 20, Seed: 1}.build()
	scale := []float64{1, 0.3, 0.7, 0.1, 1, 0.9}

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := Longest(run.edges, run.work, scale)
	runtime.GOMAXPROCS(5)
	if got := Longest(run.edges, run.work, scale); !reflect.DeepEqual(got, want) {
		t.Errorf("five cores give %v, and one gives %v", got, want)
	}
}

func TestMergedChainsKeepTheMakespan(t *testing.T) {
	newKey := []int32{0, 0, 1, 2, 2, 1}
	tasksBefore, tasksAfter := 0, 0

	testenv.Check(t, 600, func(t *rapid.T) {
		run := drawRun(t, 1, 200)
		scale := rapid.SliceOfN(rapid.Float64Range(0, 1), 3, 3).Draw(t, "scale")
		edges, work := Merge(run.edges, run.work, newKey, len(scale))
		tasksBefore += len(run.edges.End)
		tasksAfter += len(edges.End)

		var oldScale []float64
		for _, key := range newKey {
			oldScale = append(oldScale, scale[key])
		}
		want := slices.Max(run.plainFinishes(oldScale))
		if got := Longest(edges, work, scale); !isClose(got.Makespan, want) || !isClose(got.length(scale), want) {
			t.Errorf("makespan %v and path %v, want %v", got.Makespan, got.length(scale), want)
		}
	})
	if tasksAfter > tasksBefore*3/4 {
		t.Errorf("%d of %d tasks remain", tasksAfter, tasksBefore)
	}
}

func BenchmarkLongest(b *testing.B) {
	for name, hasDelays := range map[string]bool{"barriers": false, "delays": true} {
		run := runShape{Tasks: 100_000, Ranks: 4, MeetEvery: 20, HasDelays: hasDelays, Seed: 1}.build()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Longest(run.edges, run.work, testScale)
			}
		})
	}
}
