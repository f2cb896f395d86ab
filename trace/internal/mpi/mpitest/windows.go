package mpitest

import (
	"strings"

	"github.com/pathtune/pathtune/internal/otf2"
)

// windowRecords are on the window c, which has all ranks, or with c1 those of upperComm. Their target is p.
// A transfer has its displacement as t, and an epoch its group, in which each rank is a bit.
var windowRecords = map[string]otf2.Event{
	"fence":     {Kind: otf2.WindowCollectiveEnd},
	"epoch":     {Kind: otf2.WindowGroupSync},
	"exclusive": {Kind: otf2.WindowRequestLock},
	"shared":    {Kind: otf2.WindowRequestLock, IsShared: true},
	"release":   {Kind: otf2.WindowReleaseLock},
	"sync":      {Kind: otf2.WindowSync},
	"put":       {Kind: otf2.WindowPut},
	"get":       {Kind: otf2.WindowGet},
	"add":       {Kind: otf2.WindowAtomic, Atomic: otf2.FetchAndAdd},
	"compare":   {Kind: otf2.WindowAtomic, Atomic: otf2.CompareAndSwap},
	"completed": {Kind: otf2.WindowDoneRemote},
}

// firstBitGroup is the id of the group with no bits.
const firstBitGroup = 16

// withWindowFields returns the events that a record stands for.
func withWindowFields(record string, event otf2.Event) []otf2.Event {
	name, _, _ := strings.Cut(record, ",")
	event.IsShared = windowRecords[name].IsShared
	event.Atomic = windowRecords[name].Atomic
	switch event.Kind {
	case otf2.WindowGroupSync:
		event.Serial = otf2.SyncsProcesses
		event.Tag += firstBitGroup
	case otf2.WindowAtomic, otf2.WindowGet, otf2.WindowPut:
		event.Received = event.Bytes / 2
		displacement := otf2.Event{Kind: otf2.ParameterValue, Time: event.Time, Parameter: otf2.Displacement, Serial: uint64(event.Tag)}
		return []otf2.Event{displacement, event}
	}
	return []otf2.Event{event}
}

func addWindows(definitions *otf2.Definitions, ranks int) {
	definitions.Windows = []otf2.Window{{ID: 0, Comm: 0}, {ID: upperComm, Comm: upperComm}}
	for bits := range uint32(1) << ranks {
		group := otf2.Group{ID: firstBitGroup + bits, Type: otf2.GroupCommRanks, Paradigm: otf2.ParadigmMPI}
		for rank := range uint64(ranks) {
			if bits>>rank&1 != 0 {
				group.Members = append(group.Members, rank)
			}
		}
		definitions.Groups = append(definitions.Groups, group)
	}
}
