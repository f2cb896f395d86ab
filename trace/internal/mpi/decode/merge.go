package decode

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// mergeThreads gives a rank's first thread, which comes first in the list, the messages and collectives of all.
// MPI matches those of a process, whichever thread makes the call.
func mergeThreads(run *timeline.Run, threads []*communication) {
	var calls, receives uint32
	for _, noted := range threads {
		noted.thread.FirstCall = calls
		noted.firstReceive = receives
		renumber(noted)
		calls += noted.thread.Steps()
		receives += noted.messages.receives
	}

	for _, noted := range threads {
		for _, end := range noted.foreignEnds {
			completeOnStarter(threads, &end.event, noted.thread.FirstCall+end.call)
		}
	}

	rank := threads[0].thread
	for _, further := range rank.Further {
		moveCommunication(rank, further)
	}
	sortByEntry(run, rank)
	if slices.ContainsFunc(threads, func(noted *communication) bool { return noted.messages.hasCancelled }) {
		dropCancelled(rank)
	}
	// A receive that looked lost may have ended on another thread.
	rank.FirstLostReceive = timeline.NoCall
}

// renumber gives a thread's calls and receives the numbers that they have in its rank.
func renumber(noted *communication) {
	thread := noted.thread
	shift := func(first, second *uint32) {
		*first += thread.FirstCall
		if *second != timeline.NoCall {
			*second += thread.FirstCall
		}
	}

	for _, channel := range thread.Channels {
		for i := range channel.Sends.Len() {
			send := channel.Sends.At(i)
			shift(&send.Start, &send.Done)
		}
		for i := range channel.Receives.Len() {
			receive := channel.Receives.At(i)
			shift(&receive.Posted, &receive.Done)
			receive.Order += noted.firstReceive
		}
	}
	for _, list := range thread.Collectives {
		for i := range list {
			shift(&list[i].Start, &list[i].Done)
		}
	}
	for i := range thread.Unrecorded {
		shift(&thread.Unrecorded[i].Start, &thread.Unrecorded[i].Done)
	}

	probes := make(map[uint32]uint32, len(thread.Probes))
	for order, probe := range thread.Probes {
		probes[noted.firstReceive+order] = thread.FirstCall + probe
	}
	thread.Probes = probes

	choices := make(map[uint32]timeline.Choice, len(thread.Choices))
	for order, choice := range thread.Choices {
		choice.Call += thread.FirstCall
		choices[noted.firstReceive+order] = choice
	}
	thread.Choices = choices
}

// completeOnStarter ends a request on the thread that started it.
func completeOnStarter(threads []*communication, event *otf2.Event, call uint32) {
	for _, starter := range threads {
		started := starter.requests.take(event.Request)
		if started.kind == unknownRequest {
			continue
		}
		started.call += starter.thread.FirstCall
		if started.kind == receiveRequest {
			started.order += starter.firstReceive
		}
		starter.complete(event, started, call)
		return
	}
	threads[0].complete(event, request{}, call)
}

func moveCommunication(rank, further *timeline.Thread) {
	for envelope, from := range further.Channels {
		to := ensureChannel(rank, envelope)
		to.Sends.AddAll(&from.Sends)
		to.Sizes.AddAll(&from.Sizes)
		to.Receives.AddAll(&from.Receives)
		to.BytesSent += from.BytesSent
	}
	for comm, list := range further.Collectives {
		rank.Collectives[comm] = append(rank.Collectives[comm], list...)
	}
	maps.Copy(rank.Probes, further.Probes)
	maps.Copy(rank.Choices, further.Choices)
	rank.Unrecorded = append(rank.Unrecorded, further.Unrecorded...)
	further.Communication = timeline.Communication{Volumes: further.Volumes}
}

// sortByEntry takes the order in which the threads entered their calls for the order in which MPI saw them.
func sortByEntry(run *timeline.Run, rank *timeline.Thread) {
	byEntry := func(a, b uint32) int { return cmp.Compare(run.Entry(rank.Point(a)), run.Entry(rank.Point(b))) }

	for _, channel := range rank.Channels {
		positions := make([]uint32, channel.Sends.Len())
		for i := range positions {
			positions[i] = uint32(i)
		}
		slices.SortStableFunc(positions, func(a, b uint32) int { return byEntry(channel.Sends.At(a).Start, channel.Sends.At(b).Start) })
		channel.KeepSends(positions)

		channel.Receives.Sort(func(a, b timeline.Receive) int {
			return cmp.Or(byEntry(a.Posted, b.Posted), cmp.Compare(a.Order, b.Order))
		})
	}
	for _, list := range rank.Collectives {
		slices.SortStableFunc(list, func(a, b timeline.Participation) int { return byEntry(a.Start, b.Start) })
	}
	slices.SortStableFunc(rank.Unrecorded, func(a, b timeline.UnrecordedCollective) int { return byEntry(a.Start, b.Start) })
}
