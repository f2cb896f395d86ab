package optsched_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/internal/optsched"
	"github.com/pathtune/pathtune/internal/testenv"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSuiteHasItsStructure(t *testing.T) {
	type tally struct{ graphs, tasks, edges, length, work, delay float64 }
	by := map[string]*tally{}
	for _, input := range optsched.Suite(1) {
		run, err := input.Read()
		check(t, err)
		w, _ := run.Workload()
		for _, folder := range strings.Split(input.Name, "/")[:4] {
			if by[folder] == nil {
				by[folder] = &tally{}
			}
			sum := by[folder]
			sum.graphs, sum.tasks, sum.edges = sum.graphs+1, sum.tasks+float64(len(w.Jobs)), sum.edges+float64(len(w.Dependencies))
			for _, d := range w.Dependencies {
				sum.length, sum.delay, sum.work = sum.length+float64(d.To-d.From), sum.delay+d.Delay, sum.work+w.Jobs[d.From].Time()
			}
		}
	}
	rises := func(folder string, value func(*tally) float64) bool {
		return value(by[folder+"low"]) < value(by[folder+"medium"]) && value(by[folder+"medium"]) < value(by[folder+"high"])
	}
	small, coarse := by["tasks_07-12"], by["weights_high-low"]
	if len(by) != 3+4+4+5 || small.graphs != 2400 || math.Abs(small.tasks/small.graphs-9.5) > 0.2 || coarse.graphs != 1440 ||
		math.Abs(coarse.work/coarse.delay-15.5/5.5) > 0.1 || !rises("meshing_", func(s *tally) float64 { return s.edges }) ||
		!rises("edge-length_", func(s *tally) float64 { return s.length / s.edges }) {
		t.Errorf("got %d folders, %+v and %+v", len(by), small, coarse)
	}
}

func TestShardsResumeAndMergeToTheWhole(t *testing.T) {
	var inputs []bench.Input
	for i, input := range optsched.Suite(1)[:2400] {
		if i%400 == 0 {
			inputs = append(inputs, input)
		}
	}
	settings := optsched.Settings{Seed: 1, Processors: []int{2}, MaxTasks: 18, Seconds: 60}
	evaluate := func(path string, shard, shards int) (*optsched.Results, int) {
		results := optsched.NewResults(inputs, settings)
		check(t, results.Resume(path))
		missing := results.Missing(shard, shards)
		check(t, optsched.Evaluate(t.Context(), inputs, missing, results.Settings, nil, results.Keep))
		check(t, results.Close())
		return results, len(missing)
	}
	dir := t.TempDir()
	whole, _ := evaluate(filepath.Join(dir, "whole"), 1, 1)
	paths := []string{filepath.Join(dir, "first"), filepath.Join(dir, "second")}
	evaluate(paths[0], 1, 2)
	evaluate(paths[1], 2, 2)
	info, err := os.Stat(paths[1])
	check(t, err)
	check(t, os.Truncate(paths[1], info.Size()-40)) // as a kill would leave it
	if _, redone := evaluate(paths[1], 2, 2); redone != 1 {
		t.Errorf("%d graphs were done again, want 1", redone)
	}
	merged, err := optsched.Merge(paths)
	if check(t, err); !reflect.DeepEqual(merged.Summarise(), whole.Summarise()) || whole.Summarise().Proved != 6 {
		t.Errorf("got %+v, want %+v", merged.Summarise(), whole.Summarise())
	}
	settings.Seed = 2
	if err := optsched.NewResults(inputs, settings).Resume(paths[0]); err == nil {
		t.Error("results of other settings were taken in")
	}
}

// The fixture has every key of version 1, and must open like this for good.
func TestResultsVersion1(t *testing.T) {
	results, err := optsched.Merge([]string{testenv.Data("results-v1.jsonl")})
	check(t, err)
	s := results.Summarise()
	got := map[string]float64{}
	for _, table := range s.Tables {
		for _, cell := range table.Cells {
			got[cell.Row+", "+cell.Column] = cell.Mean
		}
	}
	want := map[string]float64{
		"optimal, Limit 10%": 0.0625, "optimal, Limit 15%": 0.125, "optimal, Limit 20%": 0.1875, "optimal, Limit 25%": 0.25, "meshing low, Gain": 0.125,
		"optimal, Tasks": 5, "optimal, Time in tasks": 0.75, "optimal, Tuned to the limit": 0.5, "optimal, Not unique": 1,
		"optimal, Path method": 0.125, "optimal, Default adds": 0.125, "optimal, Loop adds": 0.375,
	}
	if s.Proved != 1 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if _, err := json.Marshal(s); err != nil {
		t.Error(err)
	}
}
