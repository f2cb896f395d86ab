package trace_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// sampled writes ranks whose main calls MPI_Barrier after each stretch. A stretch is its seconds and a letter for each sample,
// or "z" for a sleep in main. Contexts have local numbers, as Score-P's have.
func sampled(t *testing.T, ranks ...string) *trace.Run {
	t.Helper()
	const second, shift = 1e6, 100
	names, dir := []string{"main", "MPI_Barrier", "f", "g", "nanosleep"}, t.TempDir()
	archive, err := otf2.Create(dir, false)
	check(t, err)
	defs, local := otf2.WorldOf(len(ranks), second), otf2.LocalDefinitions{Contexts: otf2.Mapping{Sparse: map[uint32]uint32{}}}
	for id := range uint32(len(names)) {
		defs.Regions, local.Contexts.Sparse[id+shift] = append(defs.Regions, otf2.Region{ID: id, Name: names[id]}), id
		defs.Contexts = append(defs.Contexts, otf2.Context{ID: id, Region: id})
	}
	defs.Contexts[0].Parent, defs.IsSampled = otf2.Undefined, true
	for rank, text := range ranks {
		out, err := archive.Location(uint64(rank), local)
		check(t, err)
		now := uint64(0)
		write := func(kind otf2.Kind, name string) {
			out.Write(otf2.Event{Kind: kind, Time: now, Context: uint32(slices.Index(names, name)) + shift})
		}
		for stretch := range strings.SplitSeq("0;"+text, ";") {
			seconds, letters := 0.0, ""
			_, _ = fmt.Sscan(stretch, &seconds, &letters)
			for _, letter := range strings.TrimPrefix(letters, "z") {
				write(otf2.ContextSample, string(letter))
			}
			if letters == "z" {
				write(otf2.ContextEnter, "nanosleep")
			}
			if now += uint64(seconds * second); letters == "z" {
				write(otf2.ContextLeave, "nanosleep")
			}
			write(otf2.ContextEnter, "MPI_Barrier")
			write(otf2.ContextSample, "g")
			write(otf2.ContextLeave, "MPI_Barrier")
		}
		check(t, out.Close())
	}
	check(t, archive.Finish(defs))
	return read(t, dir, trace.Options{})
}

func TestTimeIsDividedAmongSamples(t *testing.T) {
	for text, want := range map[string]string{
		"8 fffg":         "map[f:6 g:2]",
		"8":              "map[main:8]",
		"8 z":            "map[main:8]",
		"8 f; 8; 8; 8 g": "map[f:16 g:16]",
		"1 f; 1; 64 ggg": "map[f:2 g:64]",
	} {
		times := totals(sampled(t, text), taskgraph.ByFunction)
		for name, time := range times {
			times[name] = math.Round(time*1e4) / 1e4
		}
		if got := fmt.Sprint(times); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestSamplesArePooledOnlyWhereStretchesAreAlike(t *testing.T) {
	// One sample cannot show that a stretch is all f, so each is half f, and half the run goes.
	if got := without(t, sampled(t, "8 f; 8 g", "8 g; 8 f"), "f"); math.Abs(got-8) > 1e-4 {
		t.Errorf("with single samples: got %v", got)
	}
	// Here they show that, and one rank is always in g.
	if got := without(t, sampled(t, "8 ffff; 8 gggg", "8 gggg; 8 ffff"), "f"); math.Abs(got-16) > 1e-4 {
		t.Errorf("with pure stretches: got %v", got)
	}
}

func TestFewSamples(t *testing.T) {
	for samples, want := range map[int]string{9: "few_samples unreliable", 100: "few_samples", 500: ""} {
		if got := codes(sampled(t, "8 "+strings.Repeat("f", samples))); got != want {
			t.Errorf("%d samples: got %q", samples, got)
		}
	}
}
