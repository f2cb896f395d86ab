package mold

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pathtune/pathtune/internal/bench/synth"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/taskgraph"
)

// The plain functions follow the definitions, and keep nothing from step to step.

func plainTime(p *core.Problem, task int, count int32) float64 {
	return p.Shapes[task].Time(int(count)) / p.Speed[0]
}

func plainEstimates(p *core.Problem, counts []int32) (e core.Estimates) {
	for task, count := range counts {
		e.Cost = append(e.Cost, plainTime(p, task, count))
	}
	return e
}

func plainCPA(p *core.Problem, areaDivisor float64, levelsMustFit bool) []int32 {
	counts := slices.Repeat([]int32{1}, p.Tasks())
	levelOf, levels := p.PrecedenceLevels()
	for {
		times := plainEstimates(p, counts)
		top, bottom := p.TopLevels(times), p.BottomLevels(times)
		length := slices.Max(bottom)
		area, usedByLevel := 0.0, make([]int, levels)
		for task, count := range counts {
			area += times.Cost[task] * float64(count)
			usedByLevel[levelOf[task]] += int(count)
		}

		best, most := -1, 0.0
		for task, count := range counts {
			gain := times.Cost[task]/float64(count) - plainTime(p, task, count+1)/float64(count+1)
			isCritical := top[task]+bottom[task] >= length*(1-1e-12)
			mayGrow := int(count) < p.Processors() && (!levelsMustFit || usedByLevel[levelOf[task]] < p.Processors())
			if isCritical && mayGrow && gain > most {
				best, most = task, gain
			}
		}
		if best < 0 || length <= area/areaDivisor*(1+1e-12) {
			return counts
		}
		counts[best]++
	}
}

func plainMakespan(p *core.Problem, counts []int32) float64 {
	times := plainEstimates(p, counts)
	bottom := p.BottomLevels(times)
	order := core.Sequence(p.Tasks())
	slices.SortStableFunc(order, func(a, b int) int {
		if math.Abs(bottom[a]-bottom[b]) < 1e-12*bottom[a] {
			return 0
		}
		return cmp.Compare(bottom[b], bottom[a])
	})

	free, finish := make([]float64, p.Processors()), make([]float64, p.Tasks())
	for _, task := range order {
		slices.Sort(free)
		start := free[counts[task]-1]
		for _, edge := range p.Preds[task] {
			start = max(start, finish[edge.Task])
		}
		finish[task] = start + times.Cost[task]
		for i := range counts[task] {
			free[i] = finish[task]
		}
	}
	return slices.Max(finish)
}

func TestAgainstPlainDefinitions(t *testing.T) {
	testenv.Check(t, 72, func(t *rapid.T) {
		p := drawPaperProblem(t)
		g := newDAG(p)
		size := float64(p.Processors())
		for _, c := range []struct {
			name     string
			allocate allocator
			want     []int32
		}{
			{"cpa", allocateCPA, plainCPA(p, size, false)},
			{"hcpa", allocateHCPA, plainCPA(p, min(size, math.Sqrt(size*float64(p.Tasks()))), false)},
			{"mcpa", allocateMCPA, plainCPA(p, size, true)},
		} {
			a := c.allocate(t.Context(), g)
			if !slices.Equal(a.count, c.want) {
				t.Fatalf("%s: got %v, want %v", c.name, a.count, c.want)
			}
			checkMappings(t, g, a)
		}
	})
}

func checkMappings(t *rapid.T, g *dag, a *allocation) {
	m := g.newMapper()
	want := plainMakespan(g.Problem, a.count)
	counted, assigned := m.makespan(a, core.Infinite), m.schedule(a).Makespan
	if math.Abs(counted-want) > 1e-9*want || assigned != counted {
		t.Fatalf("the mapper gives %v and the schedule %v, want %v", counted, assigned, want)
	}

	promised := m.backfill(a, core.Infinite, make([]float64, g.tasks))
	if got := m.backfilledSchedule(a).Makespan; got > promised*(1+1e-12) {
		t.Fatalf("backfilling promises %v and gives %v", promised, got)
	}
}

func TestMappingAllocatesNothing(t *testing.T) {
	g := newDAG(problemOf(irregular(synth.Costs{}, 0, 20, 4), taskgraph.Amdahl, chti))
	m, a, starts := g.newMapper(), allocateMCPA(t.Context(), g), make([]float64, g.tasks)
	count := testing.AllocsPerRun(10, func() {
		m.makespan(a, core.Infinite)
		m.backfill(a, core.Infinite, starts)
	})
	if count > 0 {
		t.Errorf("%v allocations", count)
	}
}

// The paper says that under Model 2 the heuristics stop at 4 to 8 processors.
func TestModel2StopsTheHeuristicsEarly(t *testing.T) {
	g := newDAG(problemOf(irregular(synth.Costs{}, 0, 100, 1), taskgraph.Model2, grelon))
	counts := slices.Concat(allocateMCPA(t.Context(), g).count, allocateHCPA(t.Context(), g).count)
	if most := slices.Max(counts); most != 8 {
		t.Errorf("a task got %d processors", most)
	}
}
