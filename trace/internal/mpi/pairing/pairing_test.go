package pairing_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
	"github.com/pathtune/pathtune/trace/internal/mpi/pairing"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// Both ends of the i-th message are at second i, so the times tell whether a pair is right. The receiver's record lacks
// some that follow each other, and all others can be told by their place from the front or from the back.
func TestMessagesAroundAGap(t *testing.T) {
	testenv.Check(t, 50, func(draw *rapid.T) {
		before := rapid.IntRange(0, 5).Draw(draw, "before")
		lost := rapid.IntRange(0, 5).Draw(draw, "lost")
		after := rapid.IntRange(0, 5).Draw(draw, "after")
		const receive = "MPI_Recv 0 recv,p0; a 1;"
		run := mpitest.Decode(t,
			strings.Repeat("MPI_Send 0 send,p1; a 1;", before+lost+after),
			strings.Repeat(receive, before)+fmt.Sprintf(". %d off; . 0 on;", lost)+strings.Repeat(receive, after))

		messages := pairing.Between(run, 0, 1, timeline.Envelope{})
		if int(messages.Len()) != before+after {
			draw.Fatalf("got %d messages", messages.Len())
		}
		for k := range messages.Len() {
			sent := run.Threads[0].Entry(messages.Send(k).Start)
			if received := run.Threads[1].Entry(messages.Receive(k).Done); sent != received {
				draw.Fatalf("message %d is sent at %d and received at %d", k, sent, received)
			}
		}
	})
}

// Communicator 1 has the ranks 3 and 2. Rank 0 never comes to the second barrier of the world.
func TestInstancesGoByCommunicatorAndOrder(t *testing.T) {
	const world = "MPI_Barrier 0 coll;"
	const upper = "MPI_Barrier 0 coll,c1;"
	run := mpitest.Decode(t, world, world+world, upper+world+world, world+upper+world)

	var got []string
	skipped := pairing.EachInstance(run, func(instance pairing.Instance) {
		var calls []timeline.Point
		for _, member := range instance.Members {
			calls = append(calls, member.Arrival())
		}
		got = append(got, fmt.Sprint(instance.Comm.ID, calls, instance.IsWhole))
	})
	want := []string{"0 [{0 0} {1 0} {2 1} {3 0}] true", "0 [{1 1} {2 2} {3 2}] false", "1 [{3 1} {2 0}] true"}
	if !slices.Equal(got, want) || skipped != 0 {
		t.Errorf("got %q, and %d skipped", got, skipped)
	}
}
