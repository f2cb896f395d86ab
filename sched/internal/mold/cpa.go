package mold

// Critical Path and Area, from Radulescu and van Gemund, "A Low-Cost Approach towards Mixed Task and Data Parallel
// Scheduling", and two variants of it. Those follow the usual descriptions, and were not checked against their papers.
//
// No schedule is shorter than its critical path, or than its area spread over all processors. More processors for a task
// lower the first and raise the second, so CPA looks for where the two meet:
//
//  1. Give each task one processor.
//  2. Stop if the critical path is no longer than the area over the processors.
//  3. Add a processor to the critical task whose time per processor falls most by it, and go on with step 2.
//
// Each round passes the whole graph, so a path of thousands of tasks would take quadratic time. There step 3 serves
// several tasks at once.

import (
	"context"
	"math"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// CPA is the algorithm as outlined above.
func CPA(ctx context.Context, p *core.Problem, _ uint64) core.Result {
	return mapped(ctx, p, allocateCPA)
}

// HCPA is Heterogeneous CPA, from N'Takpé and Suter, in its form of 2007. With more processors than tasks, CPA makes tasks
// so wide that they cannot run side by side. So this counts fewer processors in step 2, and stops sooner. The form of 2006
// does not, and on one cluster is CPA.
func HCPA(ctx context.Context, p *core.Problem, _ uint64) core.Result {
	return mapped(ctx, p, allocateHCPA)
}

// MCPA is Modified CPA, from Bansal, Kumar and Singh, "An Improved Two-Step Algorithm for Task and Data Parallel Scheduling
// in Distributed Memory Machines". The tasks of a precedence level can run side by side if they fit. So in step 3 a level
// gets no more than all processors together.
func MCPA(ctx context.Context, p *core.Problem, _ uint64) core.Result {
	return mapped(ctx, p, allocateMCPA)
}

// An allocator is the first step of a heuristic. If the context ends, it returns what it has.
type allocator func(context.Context, *dag) *allocation

func mapped(ctx context.Context, p *core.Problem, allocate allocator) core.Result {
	g := newDAG(p)
	return g.newMapper().schedule(allocate(ctx, g))
}

func allocateCPA(ctx context.Context, g *dag) *allocation {
	return grow(ctx, g, growthLimits{areaDivisor: float64(g.processors)})
}

func allocateHCPA(ctx context.Context, g *dag) *allocation {
	processors := float64(g.processors)
	return grow(ctx, g, growthLimits{areaDivisor: min(processors, math.Sqrt(float64(g.tasks)*processors))})
}

func allocateMCPA(ctx context.Context, g *dag) *allocation {
	return grow(ctx, g, growthLimits{areaDivisor: float64(g.processors), levelsMustFit: true})
}

// growthLimits is what the three differ in.
type growthLimits struct {
	areaDivisor   float64
	levelsMustFit bool
}

// growth is an allocation that gains one processor at a time.
type growth struct {
	*dag
	growthLimits
	allocation *allocation

	// These say by task what one more processor would do.
	nextTime, gain []float64

	levelOf     []int   // by task: its precedence level
	usedByLevel []int32 // the processors that its tasks have together
}

// Both are judgements.
const (
	stepsBetweenContextChecks = 16
	// criticalTasksPerChoice is for how many critical tasks one gets a processor in a round. The papers' graphs have far fewer in all.
	criticalTasksPerChoice = 256
	// leastShareOfBestGain keeps the tasks that are served together close to those that single steps would choose next.
	leastShareOfBestGain = 0.5
)

func grow(ctx context.Context, g *dag, limits growthLimits) *allocation {
	growth := newGrowth(g, limits)
	a := growth.allocation
	paths := newLongestPaths(g, a.time)

	for step := 0; step%stepsBetweenContextChecks != 0 || ctx.Err() == nil; step++ {
		length, critical := paths.critical()
		task := growth.mostGaining(critical)
		if task == noTask || length <= a.area/limits.areaDivisor*(1+core.Rounding) {
			break
		}
		if len(critical) > criticalTasksPerChoice {
			growth.addToEachPart(critical)
			paths.updateAll()
		} else {
			growth.addProcessor(task)
			paths.update(task)
		}
	}
	return a
}

func newGrowth(d *dag, limits growthLimits) *growth {
	levelOf, levels := d.PrecedenceLevels()
	g := &growth{
		dag:          d,
		growthLimits: limits,
		allocation:   d.smallestAllocation(),
		nextTime:     make([]float64, d.tasks),
		gain:         make([]float64, d.tasks),
		levelOf:      levelOf,
		usedByLevel:  make([]int32, levels),
	}
	for task, count := range g.allocation.count {
		g.weighNextProcessor(task)
		g.usedByLevel[levelOf[task]] += count
	}
	return g
}

const noTask = -1

// mostGaining returns the task that gains most by one more processor, or noTask if none gains. Ties go to the lower number.
func (g *growth) mostGaining(tasks []int32) int {
	best, most := noTask, 0.0
	for _, task := range tasks {
		gain := g.gain[task]
		isBetter := gain > most || gain == most && int(task) < best
		if isBetter && (!g.levelsMustFit || g.usedByLevel[g.levelOf[task]] < g.processors) {
			best = int(task)
			most = gain
		}
	}
	return best
}

// addToEachPart gives a processor to the task that gains most in each part of a long list, unless it gains far less than the best of all.
func (g *growth) addToEachPart(critical []int32) {
	least := leastShareOfBestGain * g.gain[g.mostGaining(critical)]
	for part := range slices.Chunk(critical, criticalTasksPerChoice) {
		if task := g.mostGaining(part); task != noTask && g.gain[task] >= least {
			g.addProcessor(task)
		}
	}
}

func (g *growth) addProcessor(task int) {
	g.allocation.set(task, g.allocation.count[task]+1, g.nextTime[task])
	g.usedByLevel[g.levelOf[task]]++
	g.weighNextProcessor(task)
}

func (g *growth) weighNextProcessor(task int) {
	count := g.allocation.count[task]
	if int(count) >= g.Shapes[task].MaxCount {
		g.gain[task] = 0
		return
	}
	g.nextTime[task] = g.time(task, count+1)
	g.gain[task] = g.allocation.time[task]/float64(count) - g.nextTime[task]/float64(count+1)
}
