package replay_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func TestATimetableIsThatOfWhatIf(t *testing.T) {
	for _, name := range []string{"climate", "threads", "farm-v1.json", "nextflow", "pipeline.dot", "graph-v1.json"} {
		t.Run(name, func(t *testing.T) { checkTimetables(t, testenv.Data(name)) })
	}
	for _, name := range []string{"reruns/farm", "traces/workflows/nextflow/cws-rnaseq", "traces/workflows/wfformat/v1.5-montage-chameleon-2mass-02d-001.json"} {
		t.Run(name, func(t *testing.T) { checkTimetables(t, testenv.Shared(t, name)) })
	}
}

func checkTimetables(t *testing.T, path string) {
	run, err := trace.Read(t.Context(), path, trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	types, random := run.Graph.Types(taskgraph.ByFunction), rand.New(rand.NewPCG(1, 1))
	for round := range 5 {
		var scenario advisor.Scenario
		improvement := make([]float64, types.Len())
		for k := range improvement {
			if types.Function(k).Kind == taskgraph.Code {
				improvement[k] = random.Float64()
				scenario.Improvements = append(scenario.Improvements, advisor.Improvement{Type: types.Name(k), Share: improvement[k]})
			}
		}
		if round == 0 {
			scenario, improvement = advisor.Scenario{}, nil
		}
		want, err := advisor.WhatIf(run, scenario)
		if err != nil {
			t.Fatal(err)
		}
		table, rounding := replay.ModelOf(run, types).Timetable(improvement), 1e-8*want.Predicted
		lanes, end := make([][]replay.Piece, len(table.Lanes)), 0.0
		for lane, piece := range table.All {
			if lanes[lane] = append(lanes[lane], piece); table.IsCritical[piece.Task] {
				end = max(end, piece.Start+piece.Duration)
			}
		}
		if math.Abs(table.Makespan-want.Predicted) > rounding || math.Abs(end-want.Predicted) > rounding {
			t.Errorf("the makespan is %v and the critical path ends at %v, want %v", table.Makespan, end, want.Predicted)
		}
		if cores := replay.TraitsOf(run).Cores; cores > 0 && len(lanes) > cores {
			t.Errorf("%d lanes for %d cores", len(lanes), cores)
		}
		for lane, pieces := range lanes {
			slices.SortFunc(pieces, func(a, b replay.Piece) int { return cmp.Compare(a.Start, b.Start) })
			for i := 1; i < len(pieces); i++ {
				if pieces[i].Start < pieces[i-1].Start+pieces[i-1].Duration-rounding {
					t.Fatalf("on %s, %+v overlaps %+v", table.Lanes[lane], pieces[i], pieces[i-1])
				}
			}
		}
	}
}
