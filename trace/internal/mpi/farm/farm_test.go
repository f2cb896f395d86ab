package farm_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/dealing"
	"github.com/pathtune/pathtune/trace/internal/mpi/farm"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

const ask = "MPI_Send 0 send,p0; MPI_Recv 0 recv,p0;"

// serve has the master wait so long for a worker, and reply.
func serve(wait, worker int) string {
	return fmt.Sprintf("MPI_Recv %d recv,p%d; MPI_Send 0 send,p%[2]d;", wait, worker)
}

func find(run *timeline.Run, mode farm.Mode) farm.Found {
	return farm.Find(run, mode, dealing.NewPlan(run))
}

func TestTheOrderOfAMaster(t *testing.T) {
	for _, c := range []struct {
		order    string
		isFarm   *bool
		farms    int
		warnings string
	}{
		{order: "112131221321123", farms: 1},
		{order: "112131221321123", isFarm: new(false), warnings: "dynamic_work"},
		{order: "123213312132231", warnings: "dynamic_work"},
		{order: "123123123123123"},
		{order: "123123123123123", isFarm: new(true), farms: 1},
		{order: "123321123321123321"},
		{order: "1111", isFarm: new(true), warnings: "no_farm"},
	} {
		ranks := make([]string, 4)
		for _, digit := range c.order {
			worker := int(digit - '0')
			ranks[0] += serve(0, worker)
			ranks[worker] += ask
		}
		run := mpitest.Read(t, mpitest.Script(t, ranks...), trace.Options{Farm: c.isFarm})
		if len(run.Farms) != c.farms || mpitest.Codes(run) != c.warnings {
			t.Errorf("%+v: got %v and %v", c, run.Farms, run.Warnings)
		}
	}
}

func TestFarmsThatLookLikeExchanges(t *testing.T) {
	firstRound := serve(0, 1) + serve(0, 2)
	nextRounds := strings.Repeat(serve(1, 1)+serve(0, 2), 3)
	equalJobs := ask + strings.Repeat("job 1;"+ask, 3)
	stepsFirst := strings.Repeat("step 1;"+ask, 3)
	// Rank 1 asks at 2, 4, 6 and 8, and rank 2 at 3, 6, 9 and 12.
	server := serve(2, 1) + serve(1, 2) + serve(1, 1) + serve(2, 1) + serve(0, 2) + serve(2, 1) + serve(1, 2) + serve(3, 2)

	for name, c := range map[string]struct {
		ranks  []string
		isFarm bool
	}{
		"equal jobs, each asked for":      {ranks: []string{firstRound + nextRounds, equalJobs, equalJobs}, isFarm: true},
		"a step before the first request": {ranks: []string{nextRounds, stepsFirst, stepsFirst}},
		"a step after the last reply":     {ranks: []string{firstRound + nextRounds, equalJobs + "job 1;", equalJobs + "job 1;"}},
		"four steps each at its own pace": {ranks: []string{server, strings.Repeat("fast 2;"+ask, 4), strings.Repeat("slow 3;"+ask, 4)}},
	} {
		if found := find(mpitest.Decode(t, c.ranks...), farm.Detect); c.isFarm != (found.Phases != nil) {
			t.Errorf("%s: got %+v", name, found)
		}
	}
}

// A worker's calls are 0 and 1 for its first request, 2 for the barrier, and 3 and 4 for its second.
func TestACollectiveBeginsAPhase(t *testing.T) {
	const barrier = "MPI_Barrier 0 coll;"
	worker := ask + barrier + ask
	run := mpitest.Decode(t, serve(0, 1)+serve(0, 2)+barrier+serve(0, 2)+serve(0, 1), worker, worker)
	want := [][]timeline.Point{{{Thread: 1, Call: 0}, {Thread: 2, Call: 0}}, {{Thread: 2, Call: 3}, {Thread: 1, Call: 3}}}
	if got := find(run, farm.On).Phases; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Each worker posts its second receive in call 2, and sends its second request in call 3.
func TestAPostingJustBeforeARequestBeginsIt(t *testing.T) {
	const rest = "MPI_Send 0 send,p0; MPI_Wait 0 irecv,p0"
	master := serve(0, 1) + serve(0, 2) + serve(5, 1) + serve(0, 2)
	run := mpitest.Decode(t, master, ask+"job 5; MPI_Irecv 0 post;"+rest, ask+"MPI_Irecv 0 post; job 5;"+rest)
	want := [][]timeline.Point{{{Thread: 1, Call: 0}, {Thread: 2, Call: 0}, {Thread: 1, Call: 2}, {Thread: 2, Call: 3}}}
	if got := find(run, farm.On).Phases; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// With half off "other", rank 2 asks at 6 and runs the last job beside the first, so that both end at 10.
func TestAWorkersThreadsGoWithTheJob(t *testing.T) {
	path := testenv.Save(t, "g.json", `{"pathtune": 1, "pinned": true,
		"tasks": [
			{"id": "ask1", "duration": 0, "processor": "rank1"},
			{"id": "fork1", "duration": 0, "processor": "rank1"}, {"id": "join1", "duration": 0, "processor": "rank1"},
			{"id": "fork2", "duration": 0, "processor": "rank1"}, {"id": "join2", "duration": 0, "processor": "rank1"},
			{"id": "first", "duration": 10, "processor": "rank1:1"}, {"id": "last", "duration": 4, "processor": "rank1:1"},
			{"id": "ask2", "duration": 0, "processor": "rank2"}, {"id": "other", "duration": 12, "processor": "rank2"}],
		"edges": [
			{"from": "fork1", "to": "first"}, {"from": "first", "to": "join1"},
			{"from": "fork2", "to": "last"}, {"from": "last", "to": "join2"}],
		"farms": [["ask1", "ask2", "join1", "other", "join2"]]}`)
	halved := advisor.Scenario{Improvements: []advisor.Improvement{{Type: "other", Share: 0.5}}}
	got, err := advisor.WhatIf(mpitest.Read(t, path, trace.Options{}), halved)
	mpitest.Must(t, err)
	if got.Makespan != 14 || got.Predicted != 10 {
		t.Errorf("got %+v", got)
	}
}
