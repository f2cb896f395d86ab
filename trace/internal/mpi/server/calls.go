package server

import (
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// In place of a rank, a call may deal with nobody or with several.
const (
	nobody  int32 = catalog.NoRank
	several int32 = nobody - 1
)

// call is what one call of a rank's first thread has to do with other ranks.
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

func callsOf(rank *timeline.Thread) []call {
	calls := make([]call, rank.Steps())
	for number, step := range rank.Work.All() {
		isFence := step.Call == timeline.NoSite || rank.Sites[step.Call].Function.Role == graph.OneSided
		calls[number] = call{site: step.Call, turnsTo: nobody, hearsFrom: nobody, isFence: isFence}
	}
	// What further threads do goes into a spare entry.
	at := func(number uint32) *call {
		if int(number) < len(calls) {
			return &calls[number]
		}
		return &call{}
	}

	for _, channel := range rank.Channels {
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
	for _, number := range rank.Service.VainPolls {
		at(number).isVainPoll = true
	}
	for _, number := range rank.Service.Ends {
		at(number).endsService = true
	}
	return calls
}
