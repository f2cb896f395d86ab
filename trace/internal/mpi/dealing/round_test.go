package dealing_test

import (
	"testing"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// The barriers only stand for calls. Rank 0 runs the jobs that begin at 0 s and 6 s, and rank 1 those at 1 s and 3 s.
func TestRoundServesJobsInOrderAndThenLetsWorkersLeave(t *testing.T) {
	run := mpitest.Decode(t,
		"MPI_Barrier 0; a 6; MPI_Barrier 0; d 2; MPI_Barrier 0",
		"own 1; MPI_Barrier 0; b 2; MPI_Barrier 0; c 4; MPI_Barrier 0")
	at := func(thread int32, call uint32) timeline.Point { return timeline.Point{Thread: thread, Call: call} }
	plan := dealing.NewPlan(run)
	crew := plan.Crew(queueing.Ranks, "counter", []int32{1, 0})
	round := plan.RoundOf(crew, [][]timeline.Point{{at(0, 0), at(0, 1), at(0, 2)}, {at(1, 0), at(1, 1), at(1, 2)}})
	plan.AddRound(round)

	if ticks := plan.Ticks(round.Jobs); ticks != 14*mpitest.Second {
		t.Errorf("the jobs take %d ticks", ticks)
	}
	if again := plan.Crew(queueing.Ranks, "counter", []int32{0, 1}); again != crew {
		t.Errorf("the same crew is pool %d and %d", crew, again)
	}

	rankOf := map[timeline.Point]int32{}
	gives := 0
	for _, use := range plan.Uses {
		if use.Use == queueing.Gives {
			gives++
		} else {
			rankOf[use.Call] = use.Turn.Rank
		}
	}
	served := []timeline.Point{at(0, 0), at(1, 0), at(1, 1), at(0, 1), at(1, 2), at(0, 2)}
	if gives != len(served) || len(rankOf) != len(served) {
		t.Fatalf("%d give and %d take, want %d each", gives, len(rankOf), len(served))
	}
	for i, call := range served[1:] {
		if rankOf[call] <= rankOf[served[i]] {
			t.Errorf("%v is not served after %v", call, served[i])
		}
	}

	waitsForOthersJob := false
	for _, link := range plan.Links {
		waitsForOthersJob = waitsForOthersJob || link == dealing.Link{Call: at(0, 2), Cause: at(1, 2), Kind: graph.JobEdge}
	}
	if !waitsForOthersJob {
		t.Errorf("the last to leave does not wait for all jobs: %v", plan.Links)
	}
}
