package mpitest

import (
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/trace"
)

// sampledFunctions are all called from the first.
var sampledFunctions = []string{"main", "MPI_Barrier", "f", "g", "nanosleep"}

// localShift gives the calling contexts local numbers, as Score-P's have.
const localShift = 100

// Sampled reads a run whose ranks call MPI_Barrier after each stretch. A stretch is its seconds, and then f or g for each of
// its samples, or z for a sleep in main: "8 ffg; 2 z".
func Sampled(t testing.TB, ranks ...string) *trace.Run {
	t.Helper()
	definitions := otf2.WorldOf(len(ranks), Second)
	definitions.IsSampled = true
	local := otf2.LocalDefinitions{Contexts: otf2.Mapping{Sparse: map[uint32]uint32{}}}
	for id := range uint32(len(sampledFunctions)) {
		definitions.Regions = append(definitions.Regions, otf2.Region{ID: id, Name: sampledFunctions[id]})
		definitions.Contexts = append(definitions.Contexts, otf2.Context{ID: id, Region: id})
		local.Contexts.Sparse[id+localShift] = id
	}
	definitions.Contexts[0].Parent = otf2.Undefined

	folder := t.TempDir()
	archive, err := otf2.Create(folder, false)
	Must(t, err)
	for rank, text := range ranks {
		out, err := archive.Location(uint64(rank), local)
		Must(t, err)
		for _, event := range sampledEvents(t, text) {
			out.Write(event)
		}
		Must(t, out.Close())
	}
	Must(t, archive.Finish(definitions))
	return Read(t, anchorIn(folder), trace.Options{})
}

func sampledEvents(t testing.TB, text string) (events []otf2.Event) {
	var now uint64
	add := func(kind otf2.Kind, function string) {
		events = append(events, otf2.Event{Kind: kind, Time: now, Context: uint32(slices.Index(sampledFunctions, function)) + localShift})
	}

	for stretch := range strings.SplitSeq("0;"+text, ";") {
		seconds, letters, _ := strings.Cut(strings.TrimSpace(stretch), " ")
		if letters == "z" {
			add(otf2.ContextEnter, "nanosleep")
			now += ticksOf(t, seconds)
			add(otf2.ContextLeave, "nanosleep")
		} else {
			for _, letter := range letters {
				add(otf2.ContextSample, string(letter))
			}
			now += ticksOf(t, seconds)
		}
		add(otf2.ContextEnter, "MPI_Barrier")
		add(otf2.ContextSample, "g") // within a call, it must count for nothing
		add(otf2.ContextLeave, "MPI_Barrier")
	}
	return events
}
