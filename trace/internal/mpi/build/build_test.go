package build_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
)

// edgesOf words each dependency of a run, in the order of the words.
func edgesOf(run *trace.Run) (edges []string) {
	workload, _ := run.Workload()
	for _, edge := range workload.Dependencies {
		edges = append(edges, fmt.Sprintf("%s %s %s %v", workload.Jobs[edge.From].ID, workload.Jobs[edge.To].ID, edge.Kind, edge.Bytes))
	}
	slices.Sort(edges)
	return edges
}

func TestEdgesHaveTheirKindAndBytes(t *testing.T) {
	for name, c := range map[string]struct{ ranks, want []string }{
		"a large message": {
			ranks: []string{"MPI_Send 5 send,p1,b70000", "b 4; MPI_Recv 1 recv,p0"},
			want:  []string{"rank0.0 rank1.1 message 70000", "rank1.0 rank0.1 handshake 0"},
		},
		"a probe carries nothing": {
			ranks: []string{"a 5; MPI_Send 0 send,p1,b10", "MPI_Probe 5; MPI_Recv 1 recv,p0"},
			want:  []string{"rank0.0 rank1.1 message 0", "rank0.0 rank1.2 message 10"},
		},
		"receives that complete in the other order": {
			ranks: []string{
				"MPI_Send 0 send,p1,b10; MPI_Send 0 send,p1,b20",
				"MPI_Irecv 0 post,r1; MPI_Irecv 0 post,r2; MPI_Wait 0 irecv,p0,r2; MPI_Wait 0 irecv,p0,r1",
			},
			want: []string{"rank0.0 rank1.4 message 10", "rank0.1 rank1.3 message 20"},
		},
		"a message to a further thread": {
			ranks: []string{"a 1; MPI_Send 0 send,p1,b10", "b 2 | MPI_Recv 1 recv,p0"},
			want:  []string{"rank0.0 rank1:1.2 message 10"},
		},
		"a barrier": {
			ranks: []string{"MPI_Barrier 1 coll", "MPI_Barrier 1 coll"},
			want: []string{
				"rank0.0 sync.0 collective 0", "rank1.0 sync.0 collective 0",
				"sync.0 rank0.1 collective 0", "sync.0 rank1.1 collective 0",
			},
		},
		"a new thread": {
			ranks: []string{"a 2; . 0 create,s1; a 2 | @2; . 0 begin,s1; b 1; . 0 end,s1"},
			want:  []string{"rank0.0 rank0:1.1 thread 0"},
		},
	} {
		path := mpitest.Script(t, c.ranks...)
		if got := edgesOf(mpitest.Read(t, path, trace.Options{MessageSizes: true})); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if edges := graph.Of(mpitest.Read(t, path, trace.Options{}).Graph).Edges; edges.Bytes != nil || len(edges.Kind) != len(edges.From) {
			t.Errorf("%s: unasked, got the bytes %v and the kinds %v", name, edges.Bytes, edges.Kind)
		}
	}
}

func TestFurtherThreadsFollowAllRanks(t *testing.T) {
	const thread = "| . 0 begin,s1; b 1; . 0 end,s1"
	run := mpitest.Read(t, mpitest.Script(t, "a 1", "a 1"+thread+thread), trace.Options{})
	ofRank1 := graph.Location{Kind: graph.Thread, Parent: 1}
	want := []graph.Location{{Kind: graph.Rank}, {Kind: graph.Rank}, ofRank1, ofRank1}
	if got := graph.Of(run.Graph).Locations; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := run.Graph.Processors(); !slices.Equal(got, []string{"rank0", "rank1", "rank1:1", "rank1:2"}) {
		t.Errorf("got %q", got)
	}
}

// step is some work on a rank, and then a synchronous message to a peer. With itself as the peer, it is a barrier of all.
type step struct {
	rank, peer int
	function   string
	length     int
}

// play runs the steps in their order, with no graph, so its end is an independent answer. Each call takes 1 once all have come.
func play(ranks int, steps []step, free string) (scripts []string, end int) {
	scripts = slices.Repeat([]string{"f 0; g 0;"}, ranks)
	clocks := make([]int, ranks)
	for _, next := range steps {
		if next.function != free {
			scripts[next.rank] += fmt.Sprintf("%s %d;", next.function, next.length)
			clocks[next.rank] += next.length
		}

		done := max(clocks[next.rank], clocks[next.peer]) + 1
		calls := map[int]string{
			next.rank: fmt.Sprintf("MPI_Ssend %%d send,p%d;", next.peer),
			next.peer: fmt.Sprintf("MPI_Recv %%d recv,p%d;", next.rank),
		}
		if next.peer == next.rank {
			done = slices.Max(clocks) + 1
			for rank := range ranks {
				calls[rank] = "MPI_Barrier %d coll;"
			}
		}
		for rank, call := range calls {
			scripts[rank] += fmt.Sprintf(call, done-clocks[rank])
			clocks[rank] = done
		}
	}
	return scripts, slices.Max(clocks)
}

func TestTheGraphPredictsASecondRun(t *testing.T) {
	testenv.Check(t, 100, func(draw *rapid.T) {
		ranks := rapid.IntRange(2, 5).Draw(draw, "ranks")
		steps := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) step {
			return step{
				rank:     rapid.IntRange(0, ranks-1).Draw(t, "rank"),
				peer:     rapid.IntRange(0, ranks-1).Draw(t, "peer"),
				function: rapid.SampledFrom([]string{"f", "g"}).Draw(t, "function"),
				length:   rapid.IntRange(0, 20).Draw(t, "length"),
			}
		}), 1, 60).Draw(draw, "steps")

		scripts, measured := play(ranks, steps, "")
		_, withoutF := play(ranks, steps, "f")
		run := mpitest.Read(t, mpitest.Script(t, scripts...), trace.Options{})
		if got := mpitest.Without(t, run); got != float64(measured) || len(run.Warnings) > 0 {
			draw.Fatalf("the replay takes %v, want %d; the warnings are %v", got, measured, run.Warnings)
		}
		if got := mpitest.Without(t, run, "f"); got != float64(withoutF) {
			draw.Fatalf("without f: got %v, want %d", got, withoutF)
		}
	})
}
