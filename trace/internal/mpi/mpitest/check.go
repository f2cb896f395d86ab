package mpitest

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/decode"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// Must ends the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Read takes an input through the whole reader.
func Read(t testing.TB, path string, options trace.Options) *trace.Run {
	t.Helper()
	run, err := trace.Read(t.Context(), path, options)
	Must(t, err)
	return run
}

// Open returns an archive as the first stage takes it, with the default options.
func Open(t testing.TB, anchor string) decode.Source {
	t.Helper()
	archive, err := otf2.Open(anchor)
	Must(t, err)
	definitions, err := catalog.New(archive.Definitions)
	Must(t, err)
	return decode.Source{Archive: archive, Catalog: definitions, Options: decode.Options{EagerLimit: trace.DefaultEagerLimit}}
}

// Decode takes a Script through the first stage.
func Decode(t testing.TB, ranks ...string) *timeline.Run {
	t.Helper()
	run, err := decode.SoundPart(t.Context(), Open(t, Script(t, ranks...)))
	Must(t, err)
	return run
}

// Times has seconds by name.
type Times = map[string]float64

// Rule is a Script, with what it must give.
type Rule struct {
	Ranks []string
	// IsRecording makes it a Recording.
	IsRecording bool
	// Want has the makespan for when the functions in each key, between spaces, take no time.
	Want Times
	// Dealt is the same for a replay through the run's queues, where Want is for its recorded order.
	Dealt Times
	// Warnings is as Codes gives them.
	Warnings string
}

// CheckRules also holds each run to replay in its measured time, unless its clocks are at fault.
func CheckRules(t *testing.T, rules map[string]Rule) {
	const rounding = 1e-9
	for name, rule := range rules {
		t.Run(name, func(t *testing.T) {
			write := Script
			if rule.IsRecording {
				write = Recording
			}
			run := Read(t, write(t, rule.Ranks...), trace.Options{})
			if Codes(run) != rule.Warnings {
				t.Errorf("got warnings %v, want %q", run.Warnings, rule.Warnings)
			}
			replayed := Without(t, run)
			if math.Abs(replayed-run.Measured) > rounding && !warning.Has(run.Warnings, warning.ClockViolations) {
				t.Errorf("the replay takes %v, and the run %v", replayed, run.Measured)
			}
			for removed, want := range rule.Want {
				if got := Without(t, run, strings.Fields(removed)...); math.Abs(got-want) > rounding {
					t.Errorf("without %q: got %v, want %v", removed, got, want)
				}
			}
			for removed, want := range rule.Dealt {
				if got := DealtWithout(t, run, strings.Fields(removed)...); math.Abs(got-want) > rounding {
					t.Errorf("dealt anew without %q: got %v, want %v", removed, got, want)
				}
			}
		})
	}
}

// Without returns the makespan in the recorded order, for when the named functions take no time.
func Without(t testing.TB, run *trace.Run, names ...string) float64 {
	t.Helper()
	types := run.Graph.Types(taskgraph.ByFunction)
	return types.NewSweeper().Sweep(allOf(t, types, names))
}

// DealtWithout is Without as the run's model predicts it. It fails if the queues end in a deadlock.
func DealtWithout(t testing.TB, run *trace.Run, names ...string) float64 {
	t.Helper()
	types := run.Graph.Types(taskgraph.ByFunction)
	model := replay.ModelOf(run, types)
	shares := allOf(t, types, names)
	if model.DisturbedMakespan(shares, 0) < 0 {
		t.Errorf("without %v the queues end in a deadlock", names)
	}
	return model.Makespan(shares)
}

// allOf returns the shares that take all time off the named functions.
func allOf(t testing.TB, types *taskgraph.Types, names []string) []float64 {
	t.Helper()
	shares := make([]float64, types.Len())
	found := 0
	for k := range shares {
		if slices.Contains(names, types.Name(k)) && types.Function(k).Kind == taskgraph.Code {
			shares[k] = 1
			found++
		}
	}
	if found != len(names) {
		t.Fatalf("not all of %v are code", names)
	}
	return shares
}

// Totals returns the time of each type that has any.
func Totals(run *trace.Run, by taskgraph.By) Times {
	types := run.Graph.Types(by)
	totals := Times{}
	for k := range types.Len() {
		if types.Total(k) > 0 {
			totals[types.Name(k)] = types.Total(k)
		}
	}
	return totals
}

// Codes returns those of a run's warnings, between spaces.
func Codes(run *trace.Run) string {
	var codes []string
	for _, found := range run.Warnings {
		codes = append(codes, found.Code)
	}
	return strings.Join(codes, " ")
}
