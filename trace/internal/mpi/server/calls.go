package server

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// In place of a rank, a call may deal with nobody or with several.
const (
	nobody  int32 = catalog.NoRank
	several int32 = nobody - 1
)

// call is what one call of a rank has to do with other ranks.
type call struct {
	site timeline.SiteID
	// turnsTo is whom it sends to, or posts a receive from that is one of a choice. It happens as the call is entered.
	turnsTo int32
	// hearsFrom is whom it completes a receive from.
	hearsFrom int32
	// isFence is set for a collective or one-sided call, which no job can be moved across.
	isFence bool
	// These are as in timeline.Service.
	isVainPoll, endsService bool
}

// involvesOnly reports whether a call may be part of serving a client.
func (c call) involvesOnly(client int32) bool {
	return !c.isFence && isNoOther(c.turnsTo, client) && isNoOther(c.hearsFrom, client)
}

func isNoOther(peer, client int32) bool { return peer == nobody || peer == client }

func addPeer(peer *int32, more int32) {
	if isNoOther(*peer, more) {
		*peer = more
	} else {
		*peer = several
	}
}

// callsOf goes by the rank's numbers, so one thread's calls follow another's. It leaves out the messages to and from helpers.
func callsOf(rank *timeline.Thread, helpers []int32) (calls []call) {
	for _, thread := range rank.WithFurther() {
		calls = append(calls, ownCallsOf(thread)...)
	}
	// What never completes goes into a spare entry.
	at := func(number uint32) *call {
		if int(number) < len(calls) {
			return &calls[number]
		}
		return &call{}
	}

	for _, channel := range rank.Channels {
		if slices.Contains(helpers, channel.Peer) {
			continue
		}
		for i := range channel.Sends.Len() {
			addPeer(&at(channel.Sends.At(i).Start).turnsTo, channel.Peer)
		}
		for i := range channel.Receives.Len() {
			receive := channel.Receives.At(i)
			addPeer(&at(receive.Done).hearsFrom, channel.Peer)
			choice, isChosen := rank.Choices[receive.Order]
			if isChosen && !choice.IsWildcard && receive.Posted < choice.Call {
				addPeer(&at(receive.Posted).turnsTo, channel.Peer)
			}
		}
	}
	for _, list := range rank.Collectives {
		for _, part := range list {
			at(part.Start).isFence = true
			at(part.Done).isFence = true
		}
	}
	for _, part := range rank.Unrecorded {
		at(part.Start).isFence = true
		at(part.Done).isFence = true
	}
	return calls
}

// ownCallsOf knows nothing of other ranks yet. The thread's end is a fence, so no job reaches into the next thread.
func ownCallsOf(thread *timeline.Thread) []call {
	calls := make([]call, thread.Steps())
	for number, site := range thread.Work.Calls() {
		isFence := site == timeline.NoSite || number == thread.Steps()-1 || thread.Sites[site].Function.Role == graph.OneSided
		calls[number] = call{site: site, turnsTo: nobody, hearsFrom: nobody, isFence: isFence}
	}
	for _, number := range thread.Service.VainPolls {
		calls[number].isVainPoll = true
	}
	for _, number := range thread.Service.Ends {
		calls[number].endsService = true
	}
	return calls
}
