package decode_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/trace/internal/mpi/decode"
	"github.com/pathtune/pathtune/trace/internal/mpi/mpitest"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

func inSeconds(ticks []int64) []int64 {
	for i := range ticks {
		ticks[i] /= mpitest.Second
	}
	return ticks
}

func TestOnlyCallsThatCommunicateAreSteps(t *testing.T) {
	run := mpitest.Decode(t, "a 2; MPI_Comm_rank 1; MPI_Isend 1 isend,p1,t5,b70000; b 3; MPI_Wait 2 sent; c 1", "")
	rank := run.Threads[0]
	entries := inSeconds(rank.Entries.Values())
	exits := inSeconds(rank.Exits.Values())
	if !slices.Equal(entries, []int64{3, 7, 10}) || !slices.Equal(exits, []int64{4, 9, 10}) {
		t.Errorf("got the entries %v and the exits %v", entries, exits)
	}

	channel := rank.Channels[timeline.Envelope{Peer: 1, Tag: 5}]
	want := []timeline.Send{{Start: 0, Done: 1, Mode: timeline.Rendezvous}}
	if !slices.Equal(channel.Sends.Values(), want) || channel.BytesSent != 70000 || channel.Sizes.Len() != 0 {
		t.Errorf("got %+v", channel)
	}
}

// The thread sends at 2 and at 8, and the rank at 6. The send at 4 is cancelled.
func TestARankTakesOverTheSendsOfItsThreads(t *testing.T) {
	source := mpitest.Open(t, mpitest.Script(t,
		"a 4; MPI_Isend 0 isend,p1,b40; MPI_Wait 0 cancel; a 2; MPI_Send 0 send,p1,b60; a 4"+
			"| b 2; MPI_Send 0 send,p1,b20; b 6; MPI_Send 0 send,p1,b80", ""))
	source.MessageSizes = true
	run, err := decode.SoundPart(t.Context(), source)
	mpitest.Must(t, err)

	rank := run.Threads[0]
	channel := rank.Channels[timeline.Envelope{Peer: 1}]
	var starts []int64
	for _, send := range channel.Sends.Values() {
		starts = append(starts, run.Entry(rank.Point(send.Start))/mpitest.Second)
	}
	if !slices.Equal(starts, []int64{2, 6, 8}) || !slices.Equal(channel.Sizes.Values(), []uint64{20, 60, 80}) {
		t.Errorf("got sends at %v, of %v bytes", starts, channel.Sizes.Values())
	}
}

// Whatever the events of a rank and its thread are, the later stages must be able to rely on the timeline.
func FuzzEvents(f *testing.F) {
	anchor := mpitest.Script(f,
		"MPI_Init 1; . 0 fork team; MPI_Irecv 0 post,r1; MPI_Test 1; barrier 2; . 0 disband join; MPI_Barrier 1 coll; MPI_Finalize 0"+
			"| @1; . 0 team; critical 1 lock,s1 unlock,s1; MPI_Wait 1 irecv,p1,r1; barrier 1; . 0 disband",
		"MPI_Init 1; MPI_Send 0 send,p0; MPI_Barrier 4 coll; MPI_Finalize 0")
	source := mpitest.Open(f, anchor)
	rankPath := filepath.Join(filepath.Dir(anchor), "traces", "0.evt")
	threadPath := filepath.Join(filepath.Dir(anchor), "traces", "4294967296.evt")
	rankSeed, err := os.ReadFile(rankPath)
	mpitest.Must(f, err)
	threadSeed, err := os.ReadFile(threadPath)
	mpitest.Must(f, err)

	f.Add(rankSeed, threadSeed)
	f.Add(rankSeed[:len(rankSeed)*3/4], threadSeed)
	f.Fuzz(func(t *testing.T, rank, thread []byte) {
		testenv.Overwrite(t, rankPath, rank)
		testenv.Overwrite(t, threadPath, thread)
		run, err := decode.SoundPart(t.Context(), source)
		if err != nil {
			return
		}
		for _, decoded := range run.Threads {
			checkSteps(t, decoded)
		}
		checkCalls(t, run.Threads[0])
	})
}

func checkSteps(t *testing.T, thread *timeline.Thread) {
	if thread.Steps() == 0 || thread.Exits.Len() != thread.Steps() {
		t.Fatalf("got %d entries and %d exits", thread.Steps(), thread.Exits.Len())
	}
	latest := thread.Start
	for call := range thread.Steps() {
		if thread.Entry(call) < latest || thread.Exit(call) < thread.Entry(call) {
			t.Fatalf("call %d lasts from %d to %d, after %d", call, thread.Entry(call), thread.Exit(call), latest)
		}
		latest = thread.Exit(call)
	}
}

func checkCalls(t *testing.T, rank *timeline.Thread) {
	var steps uint32
	for _, thread := range rank.WithFurther() {
		steps += thread.Steps()
	}
	var named []uint32
	for _, channel := range rank.Channels {
		for _, send := range channel.Sends.Values() {
			named = append(named, send.Start)
		}
		for _, receive := range channel.Receives.Values() {
			named = append(named, receive.Posted, receive.Done)
		}
	}
	for _, list := range rank.Collectives {
		for _, part := range list {
			named = append(named, part.Start, part.Done)
		}
	}
	if slices.ContainsFunc(named, func(call uint32) bool { return call >= steps }) {
		t.Fatalf("the records name the calls %v, of %d", named, steps)
	}
}
