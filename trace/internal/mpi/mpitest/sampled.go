package mpitest

import (
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/trace"
)

// sampledContext is a call path. A letter stands for a sample in it.
type sampledContext struct {
	letter   rune
	function string
	caller   uint32 // its index
	line     int
}

// These are the contexts that are entered and left.
const (
	barrierContext = 1
	sleepContext   = 2
)

// sampledContexts has f and g without lines, f in its lines 10 and 20 as a and b, malloc below a as m, and g in its lines
// 101 to 126 as A to Z.
func sampledContexts() []sampledContext {
	contexts := []sampledContext{
		{function: "main", caller: otf2.Undefined},
		barrierContext: {function: "MPI_Barrier"},
		sleepContext:   {function: "nanosleep"},
		{letter: 'a', function: "f", line: 10},
		{letter: 'm', function: "malloc", caller: 3},
		{letter: 'b', function: "f", line: 20},
		{letter: 'f', function: "f"},
		{letter: 'g', function: "g"},
	}
	for letter := 'A'; letter <= 'Z'; letter++ {
		contexts = append(contexts, sampledContext{letter: letter, function: "g", line: 101 + int(letter-'A')})
	}
	return contexts
}

// localShift gives the calling contexts local numbers, as Score-P's have.
const localShift = 100

// Sampled reads a run whose ranks call MPI_Barrier after each stretch. A stretch is its seconds, and then a letter for each of
// its samples, or z for a sleep in main: "8 ffg; 2 z".
func Sampled(t testing.TB, ranks ...string) *trace.Run {
	t.Helper()
	definitions := otf2.WorldOf(len(ranks), Second)
	definitions.IsSampled = true
	local := otf2.LocalDefinitions{Contexts: otf2.Mapping{Sparse: map[uint32]uint32{}}}
	for i, context := range sampledContexts() {
		id := uint32(i)
		region := otf2.Region{ID: id, Name: context.function}
		if context.function == "malloc" {
			region.Build.Object = "/usr/lib/libc.so.6"
		}
		at := source.Position{Line: source.Line{File: "app.c", Number: context.line}}
		definitions.Regions = append(definitions.Regions, region)
		definitions.Contexts = append(definitions.Contexts, otf2.Context{ID: id, Region: id, Parent: context.caller, At: at})
		local.Contexts.Sparse[id+localShift] = id
	}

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
	add := func(kind otf2.Kind, context int) {
		events = append(events, otf2.Event{Kind: kind, Time: now, Context: uint32(context) + localShift})
	}
	contexts := sampledContexts()
	sample := func(letter rune) {
		add(otf2.ContextSample, slices.IndexFunc(contexts, func(context sampledContext) bool { return context.letter == letter }))
	}

	for stretch := range strings.SplitSeq("0;"+text, ";") {
		seconds, letters, _ := strings.Cut(strings.TrimSpace(stretch), " ")
		if letters == "z" {
			add(otf2.ContextEnter, sleepContext)
			now += ticksOf(t, seconds)
			add(otf2.ContextLeave, sleepContext)
		} else {
			for _, letter := range letters {
				sample(letter)
			}
			now += ticksOf(t, seconds)
		}
		add(otf2.ContextEnter, barrierContext)
		sample('g') // within a call, it must count for nothing
		add(otf2.ContextLeave, barrierContext)
	}
	return events
}
