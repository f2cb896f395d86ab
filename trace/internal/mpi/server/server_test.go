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
			Ranks: []string{"MPI_Recv 2 any,s3 recv,p1; merge 3; MPI_Recv 5 any,s3 recv,p2,t1; merge 3",
				early, "late 10; MPI_Send 0 send,p0,t1"},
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
			Ranks: []string{"MPI_Irecv 0 post,r1; MPI_Irecv 0 post,r2; MPI_Waitany 10 irecv,r2,p2; merge 3;" +
				"MPI_Waitany 0 irecv,r1,p1; merge 3", early, late},
			Dealt: mpitest.Times{"early": 16},
		},
		// Without "late", solving ends at 11 s. The reply to rank 2 is no part of serving it, although it comes next.
		"replies to all come after all": {
			Ranks: []string{"MPI_Recv 2 any recv,p1; merge 3; MPI_Recv 5 any recv,p2; merge 3; solve 5;" +
				"MPI_Send 0 send,p2; MPI_Send 0 send,p1", early + "MPI_Recv 16 recv,p0", late + "MPI_Recv 8 recv,p0; draw 1"},
			Dealt: mpitest.Times{"late": 12},
		},
		// Without "late" the request is there at once, and the client ends at 1 + 20 s. Kept in its place, it would wait for 12 s.
		"a request waits for the next poll": {
			Ranks: []string{strings.Repeat("MPI_Iprobe 0; own 4;", 3) +
				"MPI_Iprobe 0 any; MPI_Recv 0 recv,p1; serve 1; MPI_Send 0 send,p1;" +
				"MPI_Iprobe 0; own 4; MPI_Iprobe 0; own 1", late + "MPI_Recv 3 recv,p0; draw 20"},
			Want:  mpitest.Times{"late": 33},
			Dealt: mpitest.Times{"late": 21, "own": 31},
		},
		// Without "late", its message is passed on at 3 s and the other at 6 s, so the writer ends at 3 + 4 + 4 s.
		"a helper takes what is passed on as it is sent": {
			Ranks: []string{"MPI_Recv 2 any recv,p1; merge 3; MPI_Send 0 send,p3; MPI_Recv 5 any recv,p2; merge 3; MPI_Send 0 send,p3",
				early, late, "MPI_Recv 5 recv,p0; write 4; MPI_Recv 4 recv,p0; write 4"},
			Want:  mpitest.Times{"late": 13},
			Dealt: mpitest.Times{"late": 11},
		},
		// Without "late", merging ends at 6 s, whichever message was the last.
		"the sum of all messages is passed on after all": {
			Ranks: []string{"MPI_Recv 2 any recv,p1; merge 3; MPI_Recv 5 any recv,p2; merge 3; MPI_Send 0 send,p3",
				early, late, "MPI_Recv 13 recv,p0; write 4"},
			Dealt: mpitest.Times{"late": 10},
		},
		// Without "late", rank 2 has its answer at 3 s and draws until 13 s. In its place it would have that at 8 s.
		"a client waits while the server asks a helper": {
			Ranks: []string{"MPI_Recv 2 any recv,p1; MPI_Send 0 send,p3; MPI_Recv 3 recv,p3; MPI_Send 0 send,p1;" +
				"MPI_Recv 5 any recv,p2; MPI_Send 0 send,p3; MPI_Recv 3 recv,p3; MPI_Send 0 send,p2",
				early + "MPI_Recv 3 recv,p0", late + "MPI_Recv 3 recv,p0; draw 10",
				"MPI_Recv 2 recv,p0; fetch 3; MPI_Send 0 send,p0; MPI_Recv 5 recv,p0; fetch 3; MPI_Send 0 send,p0"},
			Want:  mpitest.Times{"late": 18},
			Dealt: mpitest.Times{"late": 13},
		},
		"a further thread serves": {
			Ranks: []string{". 0 create,s1; +pthread_join; . 13; . 0 joined,s1; -pthread_join |" +
				". 0 begin,s1; MPI_Recv 2 any recv,p1; merge 3; MPI_Recv 5 any recv,p2; merge 3; . 0 end,s1", early, late},
			Want:  mpitest.Times{"late": 8},
			Dealt: mpitest.Times{"late": 6},
		},
		// The request of 10 s is fetched at 12 s and served at 16 s. Sent at 2 s, it is served at 8 s, and the client ends at 29 s.
		"a poll that fetches a request may still fail": {
			Ranks: []string{strings.Repeat("MPI_Iprobe 0; own 4;", 4) +
				"MPI_Iprobe 0 any; MPI_Recv 0 recv,p1; serve 1; MPI_Send 0 send,p1;" +
				"MPI_Iprobe 0; own 4; MPI_Iprobe 0; own 1", "early 2; late 8;" + send + "MPI_Recv 7 recv,p0; draw 20"},
			Want:  mpitest.Times{"late": 37},
			Dealt: mpitest.Times{"late": 29},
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

// passingOn has a server that passes each message of its two clients on to the other.
func passingOn(clients []int) []string {
	ranks := make([]string, 3)
	for turn, client := range clients {
		other := 3 - client
		ranks[0] += fmt.Sprintf("MPI_Recv 0 any recv,p%d; filter 1; MPI_Send 0 send,p%d;", client, other)
		ranks[client] = send + ranks[client]
		ranks[other] += fmt.Sprintf("MPI_Recv %d recv,p0;", turn+1)
	}
	return ranks
}

func TestPassingMessagesToOtherClientsKeepsTheirOrderWithAWarning(t *testing.T) {
	for want, clients := range map[string][]int{"arrival_order": {1, 1, 2, 1, 2, 2, 1}, "": {1, 2, 1, 2, 1, 2, 1}} {
		if run := mpitest.Read(t, mpitest.Recording(t, passingOn(clients)...), trace.Options{}); mpitest.Codes(run) != want {
			t.Errorf("%v: got %v", clients, run.Warnings)
		}
	}
}

// The neighbours change, but each step's receives are posted in that step.
func TestAnExchangeWithChangingPartnersIsInNoDoubt(t *testing.T) {
	ranks := make([]string, 4)
	for _, partners := range [][]int{{1, 2}, {1, 2}, {1, 3}, {1, 2}, {2, 3}, {1, 2, 3}, {1, 3}} {
		var posts, waits string
		for _, partner := range partners {
			posts += fmt.Sprintf("MPI_Irecv 0 post,r%d; MPI_Send 0 send,p%d;", partner, partner)
			waits += fmt.Sprintf("MPI_Waitany 0 irecv,r%d,p%d;", partner, partner)
			ranks[partner] = send + ranks[partner] + "MPI_Recv 7 recv,p0;"
		}
		ranks[0] += posts + waits + "solve 1;"
	}
	if run := mpitest.Read(t, mpitest.Recording(t, ranks...), trace.Options{}); rundata.Of(run).Queues != nil || run.Warnings != nil {
		t.Errorf("got the queues %v, and the warnings %v", rundata.Of(run).Queues, run.Warnings)
	}
}
