package advisor

import (
	"cmp"
	"errors"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Balance is how evenly a run spreads its work, and what evening it out would gain.
type Balance struct {
	Makespan float64
	// DataParallel is set if most processors spend about the same time in the same functions as the critical path does,
	// so that there are many near-identical critical paths. Alike is how many processors resemble each other.
	DataParallel bool
	Alike        int
	// The POP efficiencies, each from 0 to 1. Their product is the share of all processor time that is spent in code.
	LoadBalance, Serialisation, Transfer float64
	// Functions come in order of gain, and Processors in order of the waiting that they cause.
	Functions  []UnevenFunction
	Processors []LateProcessor
	// Serial has the functions that one processor runs alone and that are much of the critical path, the longest there first.
	// They have no Gain, since the trace does not show where the others could run them.
	Serial   []UnevenFunction
	Warnings []trace.Warning
}

// UnevenFunction is a function with more time on the critical path than on an average processor that runs it.
type UnevenFunction struct {
	Function       taskgraph.Function
	Critical, Mean float64
	// Heaviest is the processor with the most time in it, and Most that time.
	Heaviest string
	Most     float64
	// Gain is from giving every processor that runs it the same time in it.
	Gain float64
}

// LateProcessor is a processor that others wait for.
type LateProcessor struct {
	Name string
	// Code is its time in code, and Waiting the time that the others together wait directly for it.
	Code, Waiting float64
	// Gain is from bringing it down to the mean in each function.
	Gain float64
}

// FindImbalance looks at the ten functions and the five processors that are furthest out of balance.
func FindImbalance(run *trace.Run) (*Balance, error) {
	const functions, processors = 10, 5
	a := newAnalysis(run.Graph)
	waiting := a.waitingCaused()
	l := a.mainLoads()
	b := a.balance(l, functions, false)
	if b == nil {
		return nil, errors.New("balance needs code that is placed on processors, and this input has none")
	}
	b.Warnings = warningsOf(run)
	for _, p := range largest(len(waiting), processors, func(p int) float64 { return waiting[p] }) {
		gain := a.gainFrom(func(times []float64) { l.relieve(p, times) })
		b.Processors = append(b.Processors, LateProcessor{Name: run.Graph.Processors()[p], Code: l.code[p], Waiting: waiting[p], Gain: gain})
	}
	return b, nil
}

// largest returns up to count of the indices below size whose values are above 0, the largest first.
func largest(size, count int, value func(int) float64) []int {
	var indices []int
	for i := range size {
		if value(i) > 0 {
			indices = append(indices, i)
		}
	}
	slices.SortStableFunc(indices, func(i, j int) int { return cmp.Compare(value(j), value(i)) })
	return indices[:min(count, len(indices))]
}

// mainFunctions returns the functions of code with the most time, as many as fit a table by processor.
func mainFunctions(g *taskgraph.Graph) []int {
	const mostCells = 1 << 22
	types := g.Types(taskgraph.ByFunction)
	return largest(types.Len(), mostCells/max(len(g.Processors()), 64), func(f int) float64 {
		if types.Function(f).Kind != taskgraph.Code {
			return 0
		}
		return types.Total(f)
	})
}

func (a *analysis) mainLoads() *loads { return newLoads(a.g, a.work.Time, mainFunctions(a.g)) }

func (a *analysis) gainFrom(rearrange func(times []float64)) float64 {
	a.times = append(a.times[:0], a.work.Time...)
	rearrange(a.times)
	return a.gainAt(a.replay(a.edges, a.times, nil))
}

// balance returns nil for a run without placed code. As a side remark, it does so for any that is not data-parallel,
// and leaves out small imbalances.
func (a *analysis) balance(l *loads, functions int, isSideRemark bool) *Balance {
	if len(l.code) == 0 || slices.Max(l.code) == 0 {
		return nil
	}
	calls := a.g.Calls()
	critical := make([]float64, len(calls.Functions))
	criticalCode, criticalCommon := 0.0, 0.0
	for site, time := range a.critical {
		if critical[calls.Sites[site].Function] += time; calls.FunctionAt(site).Kind == taskgraph.Code {
			criticalCode += time
		}
	}
	for _, f := range l.functions {
		if f.isCommon() {
			criticalCommon += critical[f.function]
		}
	}
	b := &Balance{Makespan: a.makespan, Alike: l.countAlike()}
	b.DataParallel = b.Alike >= 2 && 4*b.Alike >= 3*len(l.code) && 2*criticalCommon >= criticalCode
	if isSideRemark && !b.DataParallel {
		return nil
	}
	most, length, ideal := slices.Max(l.code), a.makespan, a.idealMakespan()
	if phase := a.phaseTime(); phase != nil { // the rest of the run is no inefficiency of the phase
		length, ideal = max(most, *phase), max(most, *phase-(length-ideal))
	}
	b.LoadBalance, b.Serialisation, b.Transfer = mean(l.code)/most, min(1, most/ideal), ideal/length

	describe := func(f load) UnevenFunction {
		return UnevenFunction{
			Function: calls.Functions[f.function], Critical: critical[f.function], Mean: f.mean, Heaviest: a.g.Processors()[f.heaviest], Most: f.time[f.heaviest],
		}
	}
	threshold := relativeTolerance * a.makespan
	if isSideRemark {
		threshold = noteworthyGain * a.makespan
	}
	for _, slot := range largest(len(l.functions), functions, func(slot int) float64 {
		if f := l.functions[slot]; f.runners > 1 {
			return critical[f.function] - f.mean - threshold
		}
		return 0
	}) {
		uneven := describe(l.functions[slot])
		uneven.Gain = a.gainFrom(func(times []float64) { l.evenOut(int32(slot), times) })
		b.Functions = append(b.Functions, uneven)
	}
	for _, slot := range largest(len(l.functions), functions, func(slot int) float64 { return critical[l.functions[slot].function] - noteworthyGain*length }) {
		if f := l.functions[slot]; f.runners == 1 && len(l.code) > 1 {
			b.Serial = append(b.Serial, describe(f))
		}
	}
	slices.SortStableFunc(b.Functions, func(a, b UnevenFunction) int { return cmp.Compare(b.Gain, a.Gain) })
	return b
}

// mean adds in order. gonum's does not, so its last digit may differ by machine.
func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

// isCommon reports whether three quarters of the processors run the function.
func (f *load) isCommon() bool { return 4*f.runners >= 3*len(f.time) }

// countAlike counts the processors that have at least half the mean load, and four fifths of it in common functions.
func (l *loads) countAlike() (alike int) {
	common := make([]float64, len(l.code))
	for _, f := range l.functions {
		for p, time := range f.time {
			if f.isCommon() {
				common[p] += time
			}
		}
	}
	average := mean(l.code)
	for p, code := range l.code {
		if code >= average/2 && common[p] >= 0.8*code {
			alike++
		}
	}
	return alike
}

// waitingCaused blames each wait on the processor that ended it, if that was within the phase.
func (a *analysis) waitingCaused() []float64 {
	finish := make([]float64, len(a.edges.Processor))
	graph.Sweep(a.edges, a.work, slices.Repeat([]float64{1}, len(a.work.Total)), finish)
	caused, free := make([]float64, len(a.g.Processors())), make([]float64, len(a.g.Processors()))
	blamed := slices.Clone(a.edges.Processor) // a task on no processor passes the blame on
	for task := int32(1); task < a.edges.Sink(); task++ {
		edge, start := graph.LatestEdge(a.edges, a.work, finish, task)
		culprit, p := blamed[a.edges.From[edge]], a.edges.Processor[task]
		if p == graph.NoProcessor {
			blamed[task] = culprit
			continue
		}
		if culprit != graph.NoProcessor && culprit != p {
			caused[culprit] += start - free[p]
		}
		if a.isOutsidePhase(task) {
			blamed[task] = graph.NoProcessor
		}
		free[p] = finish[task]
	}
	return caused
}
