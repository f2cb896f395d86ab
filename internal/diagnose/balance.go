package diagnose

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// How many FindImbalance lists. Each costs a replay.
const (
	unevenFunctions = 10
	lateProcessors  = 5
)

// Balance is how evenly a run spreads its work, and what evening it out would gain.
type Balance struct {
	Makespan     float64
	DataParallel bool
	Alike        int
	// The efficiencies are those of the POP Centre of Excellence.
	LoadBalance, Serialisation, Transfer float64

	Functions  []UnevenFunction
	Processors []LateProcessor
	Serial     []UnevenFunction
}

// UnevenFunction is a function with more time on the critical path than on an average processor that runs it.
type UnevenFunction struct {
	Function       taskgraph.Function
	Critical, Mean float64
	Heaviest       string
	Most           float64
	Gain           float64
}

// FindImbalance looks at the functions and the processors that are furthest out of balance.
func FindImbalance(run *trace.Run) (*Balance, error) {
	a := newAnalysis(run.Graph)
	s := a.newSpread(a.mainLoads(), replay.VariationsOf(run))
	if s == nil {
		return nil, transform.ErrNothingToBalance
	}
	balance := s.balance(a.newNetwork(run), unevenFunctions, numeric.TimeTolerance)
	balance.Processors = s.lateProcessors()
	return balance, nil
}

// balanceBesidePlan leaves out small imbalances and dealt work, and returns nil unless the run is data-parallel.
func (a *analysis) balanceBesidePlan(loads *transform.Loads, n *network, variations *replay.Variations) *Balance {
	s := a.newSpread(loads, variations)
	if s == nil || !s.isDataParallel() {
		return nil
	}
	s.isLeftOut = variations.SelfBalancing()
	return s.balance(n, functionsBesidePlan, noteworthyGain)
}

func (a *analysis) mainLoads() *transform.Loads { return transform.MainLoads(a.graph, a.work.Time) }

// spread holds the processors' loads against the critical path.
type spread struct {
	*analysis
	loads              *transform.Loads
	criticalByFunction []float64
	criticalCode       float64
	alike              int
	// variations is nil if the run keeps its order.
	variations *replay.Variations
	isLeftOut  map[int]bool // by function
}

// gainFrom is that of the analysis, but through the run's queues if it has any, as whatif predicts it.
func (s *spread) gainFrom(rearrange func(times []float64)) float64 {
	if s.variations != nil {
		times := slices.Clone(s.work.Time)
		rearrange(times)
		if makespan, isComplete := s.variations.MakespanWith(times); isComplete {
			return s.gainAt(makespan)
		}
	}
	return s.analysis.gainFrom(rearrange)
}

// newSpread returns nil for a run without code on processors.
func (a *analysis) newSpread(loads *transform.Loads, variations *replay.Variations) *spread {
	if len(loads.Code) == 0 || slices.Max(loads.Code) == 0 {
		return nil
	}

	calls := a.graph.Calls()
	s := &spread{analysis: a, loads: loads, criticalByFunction: make([]float64, len(calls.Functions)), alike: countAlike(loads)}
	s.variations = variations
	for site, time := range a.criticalTime {
		s.criticalByFunction[calls.Sites[site].Function] += time
		if calls.FunctionAt(site).Kind == taskgraph.Code {
			s.criticalCode += time
		}
	}
	return s
}

// balance lists up to so many functions whose imbalance is over a share of the run.
func (s *spread) balance(n *network, functions int, leastShare float64) *Balance {
	heaviest := slices.Max(s.loads.Code)
	length := s.makespan
	ideal := n.idealMakespan()
	if phase := s.phaseTime(); phase != nil { // the rest of the run is no inefficiency of the phase
		lostToNetwork := length - ideal
		length = max(heaviest, *phase)
		ideal = max(heaviest, *phase-lostToNetwork)
	}

	peers := s.loadsOfPeers()
	return &Balance{
		Makespan:      s.makespan,
		DataParallel:  s.isDataParallel(),
		Alike:         s.alike,
		LoadBalance:   numeric.Mean(peers) / slices.Max(peers),
		Serialisation: min(1, heaviest/ideal),
		Transfer:      ideal / length,
		Functions:     s.unevenFunctions(functions, leastShare*s.makespan),
		Serial:        s.serialFunctions(functions, noteworthyGain*length),
	}
}

// loadsOfPeers returns the loads that could be even. A host and a GPU cannot take each other's work, so with streams those are
// the ranks' sums on the side that has the heaviest processor.
func (s *spread) loadsOfPeers() (loads []float64) {
	arrays := graph.Of(s.graph)
	if !arrays.HasStreams() {
		return s.loads.Code
	}
	isStream := func(processor int) bool { return arrays.Locations[processor].Kind == graph.Stream }
	heaviest := slices.Index(s.loads.Code, slices.Max(s.loads.Code))
	byRank := make([]float64, len(s.loads.Code))
	for processor, time := range s.loads.Code {
		if isStream(processor) == isStream(heaviest) {
			byRank[arrays.RankOf(processor)] += time
		}
	}
	for _, rank := range arrays.Ranks() {
		loads = append(loads, byRank[rank])
	}
	return loads
}

// unevenFunctions picks those whose critical time lies furthest above their mean, and returns them in order of gain.
func (s *spread) unevenFunctions(count int, leastExcess float64) []UnevenFunction {
	excessOf := func(slot int) float64 {
		load := s.loads.Functions[slot]
		if load.Runners < 2 || s.isLeftOut[load.Function] {
			return 0
		}
		return s.criticalByFunction[load.Function] - load.Mean - leastExcess
	}

	var functions []UnevenFunction
	for _, slot := range numeric.Largest(len(s.loads.Functions), count, excessOf) {
		uneven := s.describe(s.loads.Functions[slot])
		uneven.Gain = s.gainFrom(func(times []float64) { s.loads.EvenOut(slot, times) })
		functions = append(functions, uneven)
	}
	slices.SortStableFunc(functions, func(a, b UnevenFunction) int { return cmp.Compare(b.Gain, a.Gain) })
	return functions
}

// serialFunctions returns, of the functions that lead the critical path, those that one processor runs alone.
func (s *spread) serialFunctions(count int, leastTime float64) []UnevenFunction {
	excessOf := func(slot int) float64 { return s.criticalByFunction[s.loads.Functions[slot].Function] - leastTime }

	var functions []UnevenFunction
	for _, slot := range numeric.Largest(len(s.loads.Functions), count, excessOf) {
		if load := s.loads.Functions[slot]; load.Runners == 1 && len(s.loads.Code) > 1 {
			functions = append(functions, s.describe(load))
		}
	}
	return functions
}

func (s *spread) describe(load transform.Load) UnevenFunction {
	return UnevenFunction{
		Function: s.graph.Calls().Functions[load.Function],
		Critical: s.criticalByFunction[load.Function],
		Mean:     load.Mean,
		Heaviest: s.graph.Processors()[load.Heaviest],
		Most:     load.Time[load.Heaviest],
	}
}
