package mold

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/coretest"
	"github.com/pathtune/pathtune/taskgraph"
)

// form is a way to run EMTS. All should have the same result.
type form struct {
	workers      int
	rejectsEarly bool
}

func (f form) evolve(ctx context.Context, g *dag, seed uint64) *allocation {
	e := newEvolution(g, seed)
	e.Workers = f.workers
	e.rejectsEarly = f.rejectsEarly
	return e.run(ctx)
}

func TestNeitherRejectionNorWorkersChangeTheResult(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	cases, improved := 0, 0
	testenv.Check(t, 36, func(t *rapid.T) {
		p := drawPaperProblem(t)
		p.Evolution.Generations = 4
		p.Evolution.Offspring = 30
		p.Evolution.Parents = coretest.DrawEvenly(t, 1, 6, "parents")
		p.Evolution.StartFromCPA = rapid.Bool().Draw(t, "from CPA")
		g, seed := newDAG(p), rapid.Uint64().Draw(t, "seed")

		want := form{workers: 1}.evolve(t.Context(), g, seed)
		for _, f := range []form{{workers: 1, rejectsEarly: true}, {workers: 3, rejectsEarly: true}} {
			if got := f.evolve(t.Context(), g, seed); !slices.Equal(got.count, want.count) || got.makespan != want.makespan {
				t.Fatalf("%+v: got %v, want %v", f, got.makespan, want.makespan)
			}
		}

		bestStart := core.Infinite
		for _, allocate := range startingAllocators(p.Evolution) {
			bestStart = min(bestStart, plainMakespan(p, allocate(t.Context(), g).count))
		}
		got := plainMakespan(p, want.count)
		if got > bestStart*(1+1e-9) {
			t.Fatalf("EMTS takes %v, and one of its starts %v", got, bestStart)
		}
		cases++
		if got < bestStart*(1-1e-9) {
			improved++
		}
	})
	if improved < cases/2 {
		t.Errorf("EMTS improved only %d of %d", improved, cases)
	}
}

// |X| of a normal X with a deviation of 5 is below 1 in 15.85% of all cases, and its whole part has a mean of 3.503.
func TestTheStepsOfAMutation(t *testing.T) {
	const draws = 100_000
	table, random := newStepTable(emts10), rand.New(rand.NewPCG(1, 1))
	var shrunk, byOne, sum float64
	for range draws {
		step := float64(table.draw(random.Uint32()))
		sum += math.Abs(step)
		if step < 0 {
			shrunk++
		}
		if math.Abs(step) == 1 {
			byOne++
		}
	}
	if math.Abs(shrunk/draws-0.2) > 0.005 || math.Abs(byOne/draws-0.1585) > 0.005 || math.Abs(sum/draws-4.503) > 0.04 {
		t.Errorf("%v shrink, %v by one, and by %v on average", shrunk/draws, byOne/draws, sum/draws)
	}
}

func TestFewerTasksMutateInEachGeneration(t *testing.T) {
	for generation, want := range []int{33, 29, 26, 23, 19, 16, 13, 9, 6, 3} {
		e := &evolution{dag: &dag{tasks: 100}, Evolution: emts10, generation: generation}
		if got := e.tasksToMutate(); got != want {
			t.Errorf("generation %d changes %d tasks, want %d", generation, got, want)
		}
	}
}

// BenchmarkEMTS10 has three forms take turns on the paper's 36 shapes of irregular graph with 100 tasks, on Grelon.
func BenchmarkEMTS10(b *testing.B) {
	for _, model := range paperModels {
		var problems []*core.Problem
		for i := range 3 * paperShapes {
			w := irregular(synth.Costs{Seed: uint64(i)}, i, 100, 1<<(i/paperShapes))
			problems = append(problems, problemOf(w, model, grelon))
		}
		b.Run(string(model), func(b *testing.B) {
			ms := millisecondsOf(b, problems, form{workers: 1}, form{workers: 1, rejectsEarly: true}, form{workers: 2, rejectsEarly: true})
			b.ReportMetric(ms[0], "ms-without-rejection")
			b.ReportMetric(ms[1], "ms-one-core")
			b.ReportMetric(ms[2], "ms-two-cores")
			b.ReportMetric(ms[0]/ms[1], "x-by-rejection")
			b.ReportMetric(ms[1]/ms[2], "x-by-two-cores")
		})
	}
}

// millisecondsOf takes for each form the median over the rounds, and of those the mean over the problems.
func millisecondsOf(b *testing.B, problems []*core.Problem, forms ...form) []float64 {
	rounds := make([][]float64, len(problems)*len(forms))
	for b.Loop() {
		for i := range rounds {
			began := time.Now()
			g := newDAG(problems[i/len(forms)])
			scheduleWinner(b.Context(), g, forms[i%len(forms)].evolve(b.Context(), g, 1))
			rounds[i] = append(rounds[i], 1000*time.Since(began).Seconds())
		}
	}

	means := make([]float64, len(forms))
	for i, times := range rounds {
		slices.Sort(times)
		means[i%len(forms)] += times[len(times)/2] / float64(len(problems))
	}
	return means
}

// Without a generation, the winner is the best start. On this graph that is HCPA's, unless CPA takes its place.
func TestEMTSStartsFromEitherHCPA(t *testing.T) {
	p := problemOf(irregular(synth.Costs{}, 0, 20, 4), taskgraph.Amdahl, grelon)
	p.Evolution.Generations = 0
	processors := float64(p.Processors())
	of2007 := plainMakespan(p, plainCPA(p, math.Sqrt(processors*float64(p.Tasks())), false))
	of2006 := plainMakespan(p, plainCPA(p, processors, false))

	if got := EMTS(t.Context(), p, 1).Makespan; math.Abs(got-of2007) > 1e-9*of2007 {
		t.Errorf("got %v, want %v", got, of2007)
	}
	p.Evolution.StartFromCPA = true
	if got := EMTS(t.Context(), p, 1).Makespan; got <= of2007*(1+1e-9) || got > of2006*(1+1e-9) {
		t.Errorf("from CPA: got %v, want more than %v and at most %v", got, of2007, of2006)
	}
}
