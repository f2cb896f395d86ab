package mold

import (
	"cmp"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/taskgraph"
)

var emts10 = core.Evolution{Parents: 10, Offspring: 100, Generations: 10, Mutation: 0.33, Shrink: 0.2, ShrinkSpread: 5, GrowSpread: 5, Delta: 0.9}

// problemOf takes a generated workload, whose jobs are in topological order.
func problemOf(w *taskgraph.Workload, model taskgraph.TimeModel, processors int) *core.Problem {
	n := len(w.Jobs)
	p := &core.Problem{
		Work: make([]float64, n), Preds: make([][]core.Edge, n), Succs: make([][]core.Edge, n), Evolution: emts10,
		Speed: slices.Repeat([]float64{3.1e9}, processors), Bandwidth: slices.Repeat([]float64{math.Inf(1)}, processors),
	}
	for _, job := range w.Jobs {
		p.Shapes = append(p.Shapes, core.Shape{Scaling: &taskgraph.Scaling{Model: model, Alpha: job.Scaling.Alpha}, Scalable: job.Time(), MinCount: 1, MaxCount: processors})
	}
	for _, d := range w.Dependencies {
		p.Preds[d.To], p.Succs[d.From] = append(p.Preds[d.To], core.Edge{Task: d.From, Volume: d.Bytes}), append(p.Succs[d.From], core.Edge{Task: d.To, Volume: d.Bytes})
	}
	return p
}

// shapeAt goes through the paper's widths, regularities and densities.
func shapeAt(i, tasks, jump int) synth.DAGGEN {
	return synth.DAGGEN{Tasks: tasks, Width: 0.2 + 0.3*float64(i%3), Regularity: 0.2 + 0.6*float64(i/3%2), Density: 0.2 + 0.6*float64(i/6%2), Jump: jump}
}

// sample goes through the kinds of graph, the models and the platforms.
func sample(seed uint64) *core.Problem {
	costs, i := synth.Costs{Seed: 1_000_000 + seed}, int(seed)
	w := costs.Strassen()
	switch i % 6 {
	case 1:
		w, _ = costs.FFT(2 << (i / 24 % 4))
	case 2, 3, 4, 5:
		w, _ = costs.Random(shapeAt(i/24, []int{20, 50, 100}[i/72%3], []int{0, 1, 2, 4}[i%6-2]))
	}
	return problemOf(w, []taskgraph.TimeModel{taskgraph.Amdahl, taskgraph.Model2}[i/6%2], []int{20, 120}[i/12%2])
}

// plainLevels works the longest paths out anew.
func plainLevels(p *core.Problem, count []int32) (time, level []float64) {
	time, level = make([]float64, p.Tasks()), make([]float64, p.Tasks())
	for task := p.Tasks() - 1; task >= 0; task-- {
		for _, edge := range p.Succs[task] {
			level[task] = max(level[task], level[edge.Task])
		}
		time[task] = p.Shapes[task].Time(int(count[task])) / p.Speed[0]
		level[task] += time[task]
	}
	return time, level
}

// plainCPA follows the definition, with nothing kept from step to step.
func plainCPA(p *core.Problem, divisor float64, byLevel bool) []int32 {
	count := slices.Repeat([]int32{1}, p.Tasks())
	depth, _ := p.PrecedenceLevels()
	for {
		time, level := plainLevels(p, count)
		top, used, area := make([]float64, p.Tasks()), map[int]int{}, 0.0
		for task := range count {
			for _, edge := range p.Preds[task] {
				top[task] = max(top[task], top[edge.Task]+time[edge.Task])
			}
			area, used[depth[task]] = area+time[task]*float64(count[task]), used[depth[task]]+int(count[task])
		}
		best, most, length := -1, 0.0, slices.Max(level)
		for task, c := range count {
			gain := time[task]/float64(c) - p.Shapes[task].Time(int(c)+1)/p.Speed[0]/float64(c+1)
			if top[task]+level[task] >= length*(1-1e-12) && int(c) < p.Processors() && gain > most && (!byLevel || used[depth[task]] < p.Processors()) {
				best, most = task, gain
			}
		}
		if best < 0 || length <= area/divisor*(1+1e-12) {
			return count
		}
		count[best]++
	}
}

func plainMakespan(p *core.Problem, count []int32) float64 {
	time, level := plainLevels(p, count)
	order, free, finish := make([]int, p.Tasks()), make([]float64, p.Processors()), make([]float64, p.Tasks())
	for task := range order {
		order[task] = task
	}
	slices.SortStableFunc(order, func(a, b int) int {
		if math.Abs(level[a]-level[b]) < 1e-12*level[a] {
			return 0
		}
		return cmp.Compare(level[b], level[a])
	})
	for _, task := range order {
		slices.Sort(free)
		start := free[count[task]-1]
		for _, edge := range p.Preds[task] {
			start = max(start, finish[edge.Task])
		}
		finish[task] = start + time[task]
		for i := range count[task] {
			free[i] = finish[task]
		}
	}
	return slices.Max(finish)
}

func TestAgainstPlainDefinitions(t *testing.T) {
	for seed := range uint64(72) {
		p := sample(seed)
		g, size := newGraph(p), float64(p.Processors())
		for i, want := range [][]int32{plainCPA(p, size, false), plainCPA(p, min(size, math.Sqrt(size*float64(g.n))), false), plainCPA(p, size, true)} {
			a := []allocator{(*dag).cpa, (*dag).hcpa, (*dag).mcpa}[i](g, t.Context())
			if !slices.Equal(a.count, want) {
				t.Fatalf("seed %d, heuristic %d: got %v, want %v", seed, i, a.count, want)
			}
			m, want := g.newMapper(), plainMakespan(p, a.count)
			if got := m.makespan(a, core.Infinite); math.Abs(got-want) > 1e-9*want || m.schedule(a).Makespan != got {
				t.Fatalf("seed %d, heuristic %d: the mapper gives %v and the schedule %v, want %v", seed, i, got, m.schedule(a).Makespan, want)
			}
			if got, want := m.backfilled(a).Makespan, m.backfill(a, core.Infinite, make([]float64, g.n)); got > want*(1+1e-12) {
				t.Fatalf("seed %d, heuristic %d: backfilling promises %v and gives %v", seed, i, want, got)
			}
		}
	}
}

func TestNeitherRejectionNorWorkersChangeTheResult(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	improved := 0
	for seed := range uint64(36) {
		g, settings := newGraph(sample(7*seed)), emts10
		settings.Workers, settings.Generations, settings.Offspring, settings.Parents = 1, 4, 30, 1+int(seed%6)
		want := g.evolve(t.Context(), settings, seed, false)
		for _, settings.Workers = range []int{1, 3} {
			if got := g.evolve(t.Context(), settings, seed, true); !slices.Equal(got.count, want.count) || got.makespan != want.makespan {
				t.Fatalf("seed %d on %d workers: got %v, want %v", seed, settings.Workers, got.makespan, want.makespan)
			}
		}
		best := core.Infinite
		for _, start := range starts {
			best = min(best, plainMakespan(g.Problem, start(g, t.Context()).count))
		}
		if got := plainMakespan(g.Problem, want.count); got > best*(1+1e-9) {
			t.Errorf("seed %d: EMTS takes %v, and one of its starts %v", seed, got, best)
		} else if got < best*(1-1e-9) {
			improved++
		}
	}
	if improved < 18 {
		t.Errorf("EMTS improved only %d of 36", improved)
	}
}

// |X| of a normal X with a deviation of 5 is below 1 in 15.85% of all cases, and its whole part has a mean of 3.503.
func TestTheMutation(t *testing.T) {
	const draws = 100_000
	e, random := &evolution{dag: &dag{n: 100}, Evolution: emts10}, rand.New(rand.NewPCG(1, 1))
	table, shrunk, ones, sum := newSteps(emts10), 0.0, 0.0, 0.0
	for range draws {
		step := table.at(random.Uint32())
		if sum += math.Abs(float64(step)); step < 0 {
			shrunk++
		}
		if step*step == 1 {
			ones++
		}
	}
	if math.Abs(shrunk/draws-0.2) > 0.005 || math.Abs(ones/draws-0.1585) > 0.005 || math.Abs(sum/draws-4.503) > 0.04 {
		t.Errorf("%v shrink, %v by one, and by %v on average", shrunk/draws, ones/draws, sum/draws)
	}
	for e.generation = range 10 {
		if got, want := e.genesToMutate(), []int{33, 29, 26, 23, 19, 16, 13, 9, 6, 3}[e.generation]; got != want {
			t.Errorf("generation %d changes %d genes, want %d", e.generation, got, want)
		}
	}
}

func TestMappingAllocatesNothing(t *testing.T) {
	g := newGraph(sample(5))
	m, a, start := g.newMapper(), g.mcpa(t.Context()), make([]float64, g.n)
	if count := testing.AllocsPerRun(10, func() { m.makespan(a, core.Infinite); m.backfill(a, core.Infinite, start) }); count > 0 {
		t.Errorf("%v allocations", count)
	}
}

// BenchmarkEMTS10 has its three forms take turns on the paper's 36 shapes of irregular graph with 100 tasks, on Grelon.
func BenchmarkEMTS10(b *testing.B) {
	for _, model := range []taskgraph.TimeModel{taskgraph.Amdahl, taskgraph.Model2} {
		var problems []*core.Problem
		for i := range 36 {
			w, _ := synth.Costs{Seed: uint64(i)}.Random(shapeAt(i, 100, 1<<(i/12)))
			problems = append(problems, problemOf(w, model, 120))
		}
		b.Run(string(model), func(b *testing.B) {
			times := make([][3][]float64, len(problems))
			for b.Loop() {
				for i, p := range problems {
					for form := range times[i] {
						settings, began := emts10, time.Now()
						settings.Workers = max(1, form)
						g := newGraph(p)
						g.evolved(b.Context(), g.evolve(b.Context(), settings, 1, form > 0))
						times[i][form] = append(times[i][form], 1000*time.Since(began).Seconds())
					}
				}
			}
			median := func(form int) (mean float64) { // over the rounds, and of those the mean over the graphs
				for _, forms := range times {
					mean += slices.Sorted(slices.Values(forms[form]))[len(forms[form])/2] / float64(len(times))
				}
				return mean
			}
			for form, unit := range []string{"ms-without-rejection", "ms-one-core", "ms-two-cores"} {
				b.ReportMetric(median(form), unit)
			}
			b.ReportMetric(median(0)/median(1), "x-by-rejection")
			b.ReportMetric(median(1)/median(2), "x-by-two-cores")
		})
	}
}

// The paper says that under Model 2 the heuristics stop at 4 to 8 processors.
func TestModel2StopsTheHeuristicsEarly(t *testing.T) {
	w, _ := synth.Costs{}.Random(shapeAt(0, 100, 1))
	g := newGraph(problemOf(w, taskgraph.Model2, 120))
	if most := slices.Max(slices.Concat(g.mcpa(t.Context()).count, g.hcpa(t.Context()).count)); most != 8 {
		t.Errorf("a task got %d processors", most)
	}
}
