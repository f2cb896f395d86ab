package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

const (
	send = "MPI_Send 0 send,p0;"
	// Rank 1 sends at 2 s, and rank 2 at 10 s.
	early = "early 2;" + send
	late  = "late 10;" + send
)

func TestRules(t *testing.T) {
	rules := map[string]mpitest.Rule{
		// Without "late", its result is merged from 0 s to 3 s, the other until 6 s, and solving ends at 11 s.
		"the code after the last message waits for all": {
			Ranks: []string{"MPI_Recv 2 any recv,p1; merge 3; MPI_Recv 5 any recv,p2; merge 3; solve 5", early, late},
			Want:  mpitest.Times{"late": 13},
			Dealt: mpitest.Times{"late": 11},
		},
		"receives from named ranks keep their order": {
			Ranks: []string{"MPI_Recv 2 recv,p1; merge 3; MPI_Recv 5 recv,p2; merge 3; solve 5", early, late},
			Dealt: mpitest.Times{"late": 13},
		},
		"a wildcard takes only its own tag": {
			Ranks: []string{"MPI_Recv 2 any recv,p1; merge 3; MPI_Recv 5 any recv,p2,t1; merge 3", early, "late 10; MPI_Send 0 send,p0,t1"},
			Dealt: mpitest.Times{"late": 8},
		},
		"unless it takes any": {
			Ranks: []string{"MPI_Recv 2 any,s3 recv,p1; merge 3; MPI_Recv 5 any,s3 recv,p2,t1; merge 3", early, "late 10; MPI_Send 0 send,p0,t1"},
			Dealt: mpitest.Times{"late": 6},
		},
		"a loop that polls each rank in turn": {
			Ranks: []string{"MPI_Iprobe 2; MPI_Iprobe 0 found,s4; MPI_Recv 0 recv,p1; merge 3;" +
				"MPI_Iprobe 5; MPI_Iprobe 0 found,s4; MPI_Recv 0 recv,p2; merge 3", early, late},
			Dealt: mpitest.Times{"late": 6},
		},
		"a loop that polls one rank until it sends": {
			Ranks: []string{"MPI_Iprobe 2; MPI_Iprobe 0 found; MPI_Recv 0 recv,p1; merge 3;" +
				"MPI_Iprobe 5; MPI_Iprobe 0 found; MPI_Recv 0 recv,p2; merge 3", early, late},
			Dealt: mpitest.Times{"late": 8},
		},
		"an MPI_Waitany that leaves a message lying did not have its request": {
			Ranks: []string{"MPI_Irecv 0 post,r1; MPI_Irecv 0 post,r2; MPI_Waitany 10 irecv,r2,p2; merge 3; MPI_Waitany 0 irecv,r1,p1; merge 3",
				early, late},
			Dealt: mpitest.Times{"early": 16},
		},
		// Without "late", solving ends at 11 s. The reply to rank 2 is no part of serving it, although it comes next.
		"replies to all come after all": {
			Ranks: []string{"MPI_Recv 2 any recv,p1; merge 3; MPI_Recv 5 any recv,p2; merge 3; solve 5; MPI_Send 0 send,p2; MPI_Send 0 send,p1",
				early + "MPI_Recv 16 recv,p0", late + "MPI_Recv 8 recv,p0; draw 1"},
			Dealt: mpitest.Times{"late": 12},
		},
		// Without "late" the request is there at once, and the client ends at 1 + 20 s. Kept in its place, it would wait for 12 s.
		"a request waits for the next poll": {
			Ranks: []string{strings.Repeat("MPI_Iprobe 0; own 4;", 3) + "MPI_Iprobe 0 any; MPI_Recv 0 recv,p1; serve 1; MPI_Send 0 send,p1;" +
				"MPI_Iprobe 0; own 4; MPI_Iprobe 0; own 1", late + "MPI_Recv 3 recv,p0; draw 20"},
			Want:  mpitest.Times{"late": 33},
			Dealt: mpitest.Times{"late": 21, "own": 31},
		},
		"work that ends with the last request may only fill the time": {
			Ranks: []string{strings.Repeat("MPI_Iprobe 0; idle 1;", 10) + "MPI_Iprobe 0 any; MPI_Recv 0 recv,p1; MPI_Send 0 send,p1",
				late + "MPI_Recv 0 recv,p0"},
			Warnings: "work_between_polls",
		},
	}
	for name, rule := range rules {
		rule.IsRecording = true
		rules[name] = rule
	}
	mpitest.CheckRules(t, rules)
}

func TestAGatherWithWildcardsKeepsTheSweep(t *testing.T) {
	run := mpitest.Read(t, mpitest.Recording(t, "MPI_Recv 2 any recv,p1; MPI_Recv 8 any recv,p2; solve 5", early, late), trace.Options{})
	if rundata.Of(run).Queues != nil || run.Warnings != nil || mpitest.Without(t, run, "late") != 7 {
		t.Errorf("got the queues %v, and the warnings %v", rundata.Of(run).Queues, run.Warnings)
	}
}

func TestPassingMessagesOnKeepsTheirOrderWithAWarning(t *testing.T) {
	ranks := make([]string, 4)
	for _, client := range []int{1, 1, 2, 1, 2, 2, 1} {
		ranks[0] += fmt.Sprintf("MPI_Recv 0 any recv,p%d; filter 1; MPI_Send 0 send,p3;", client)
		ranks[client] += send
		ranks[3] += "MPI_Recv 1 recv,p0;"
	}
	if run := mpitest.Read(t, mpitest.Recording(t, ranks...), trace.Options{}); mpitest.Codes(run) != "arrival_order" {
		t.Errorf("got %v", run.Warnings)
	}
}
