package match_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/clocks"
	"github.com/pathtune/pathtune/trace/internal/mpi/farm"
	"github.com/pathtune/pathtune/trace/internal/mpi/match"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

func matchScript(t *testing.T, ranks ...string) *match.Run {
	matched, err := match.Calls(t.Context(), mpitest.Decode(t, ranks...), farm.Detect)
	mpitest.Must(t, err)
	return matched
}

// The receive lasts from 4 to 11, and its send begins at 10. The barrier ends at 20, and its last member comes at 18.
func TestTheResidualIsWhatTheCausesLeave(t *testing.T) {
	matched := matchScript(t, "a 10; MPI_Send 0 send,p1; MPI_Barrier 10 coll", "b 4; MPI_Recv 7 recv,p0; c 7; MPI_Barrier 2 coll")
	waits := matched.Waits[1]
	got := []any{waits.End, waits.Causes, waits.Kinds, waits.Residuals.Values(), matched.HubInputs}
	want := []any{
		[]uint32{1, 2, 2},
		[]timeline.Point{{Thread: 0, Call: 0}, {Thread: match.HubThread, Call: 0}},
		[]graph.EdgeKind{graph.MessageEdge, graph.CollectiveEdge},
		[]int64{1 * mpitest.Second, 2 * mpitest.Second, 0},
		[]timeline.Point{{Thread: 0, Call: 1}, {Thread: 1, Call: 1}},
	}
	if !reflect.DeepEqual(got, want) || waits.Bytes != nil {
		t.Errorf("got %v and the bytes %v, want %v", got, waits.Bytes, want)
	}
}

// Rank 1's receives are 2 and 3 early, and rank 2's is 4. One more send and one more receive have no other end.
func TestViolationsAndUnmatchedEndsAreCounted(t *testing.T) {
	matched := matchScript(t,
		"a 3; MPI_Send 0 send,p1; a 2; MPI_Send 0 send,p1; MPI_Send 0 send,p2; MPI_Send 0 send,p2",
		"MPI_Recv 1 recv,p0; MPI_Recv 1 recv,p0",
		"MPI_Recv 1 recv,p0; MPI_Recv 1 recv,p1")
	if want := (clocks.Violations{Count: 3, Worst: 4 * mpitest.Second, WorstThread: 5 * mpitest.Second}); matched.Violations != want {
		t.Errorf("got %+v, want %+v", matched.Violations, want)
	}
	if want := (match.Counts{Messages: 3, UnmatchedSends: 1, UnmatchedReceives: 1}); matched.Counts != want {
		t.Errorf("got %+v, want %+v", matched.Counts, want)
	}
}

// So many messages are linked in several parts. The k-th receive must still wait for the k-th send.
func TestALongExchange(t *testing.T) {
	const messages = 10_000
	matched := matchScript(t, strings.Repeat("a 1; MPI_Send 0 send,p1;", messages), strings.Repeat("MPI_Recv 1 recv,p0;", messages))
	var want []timeline.Point
	for call := range uint32(messages) {
		want = append(want, timeline.Point{Thread: 0, Call: call})
	}
	if !slices.Equal(matched.Waits[1].Causes, want) {
		t.Errorf("the %d causes are not the sends in their order", len(matched.Waits[1].Causes))
	}
}
