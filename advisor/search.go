package advisor

import (
	"cmp"
	"errors"
	"slices"

	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// leaderCount is how many of the largest types a plan shows beside its own, for those who would have gone by a profile.
const leaderCount = 5

// modelFunc makes the model of a run, as replay.ModelOf does.
type modelFunc func(*trace.Run, *taskgraph.Types) replay.Model

// search is a run that is ready to be searched. Its methods put names on the numbers that package optimize returns.
type search struct {
	*optimize.Problem
	run *trace.Run
	// usualLimit is that of a type without one of its own.
	usualLimit float64
	model      replay.Model
	// ends is nil for a run whose pattern is known.
	ends *replay.Ends
	// warnings are those about the options.
	warnings []trace.Warning
}

func newSearch(run *trace.Run, options Options, modelOf modelFunc) (*search, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	run = options.withLimitedParts(run)
	types := run.Graph.Types(options.By)
	if err := checkDivision(types); err != nil {
		return nil, err
	}
	resolved, warnings, err := options.costsOf(run, types)
	if err != nil {
		return nil, err
	}
	model := modelOf(run, types)
	problem := optimize.NewProblem(model, resolved, options.Solver)
	s := &search{Problem: problem, run: run, usualLimit: options.MaxImprovement, model: model, warnings: warnings}
	s.ends = replay.EndsOf(run, types)
	return s, nil
}

// lacking says what a run needs for the divisions that leave all other code fixed.
var lacking = map[taskgraph.By]string{
	taskgraph.ByKernel:     "the run has no kernels to choose from; those are in a trace of a GPU, from Score-P or PyTorch",
	taskgraph.ByOperator:   "the run has no operators to choose from; those are in a trace of PyTorch",
	taskgraph.ByAnnotation: "the run has no annotations to choose from; in PyTorch, record_function makes those",
}

// checkDivision keeps "nothing gains" from being the answer where there was nothing to choose.
func checkDivision(types *taskgraph.Types) error {
	fault, leavesCodeFixed := lacking[types.By()]
	if !leavesCodeFixed {
		return nil
	}
	for k := range types.Len() {
		if types.Function(k).Kind == taskgraph.Code {
			return nil
		}
	}
	return errors.New(fault)
}

// describe fills in what follows from a plan's changes.
func (s *search) describe(plan *Plan, changes optimize.Changes) {
	prediction := diagnose.Predict(s.model, s.Problem, s.Makespan(), changes)
	plan.Prediction = newPrediction(prediction, prediction.Doubts)
	plan.Range = s.rangeAt(changes...)
	plan.Floor = s.Floor()
	plan.FloorRange = s.rangeAtLimits()
	plan.Effort = s.Effort(changes...)
	var planned []int
	plan.Recommendations, planned = s.recommendations(changes)
	hidden.Of(plan).Explanation = diagnose.Explain(s.run, s.model, changes, planned, s.usualLimit)
	plan.Leaders, plan.CodeTime = s.leaders()
	hidden.Of(plan).LimitByType = s.Limits()
}

func (s *search) candidate(change optimize.Change) Candidate {
	return Candidate{
		Usage:       Usage(diagnose.UsageOf(s.Types(), change.Type, s.CriticalTime(change.Type))),
		Improvement: change.Share,
		Limit:       s.Limits()[change.Type],
		Effort:      s.Effort(change),
	}
}

// recommendations come in order of the time that they take off the critical path. The first few types come by number too.
func (s *search) recommendations(changes optimize.Changes) (_ []Candidate, firstTypes []int) {
	type recommendation struct {
		change optimize.Change
		Candidate
	}
	list := convert(changes, func(change optimize.Change) recommendation {
		return recommendation{change: change, Candidate: s.candidate(change)}
	})
	slices.SortFunc(list, func(a, b recommendation) int {
		if bySaving := cmp.Compare(b.Critical*b.Improvement, a.Critical*a.Improvement); bySaving != 0 {
			return bySaving
		}
		return diagnose.ByCriticalTime(diagnose.Usage(a.Usage), diagnose.Usage(b.Usage))
	})

	candidates := slices.Grow([]Candidate(nil), len(list)) // a plan by task can have a million
	for i, r := range list {
		if i < diagnose.MostGainsAlone || s.IsOffPath(r.change.Type) {
			r.GainAlone = new(s.GainAlone(r.change))
		}
		if i < diagnose.MostGainsAlone {
			r.RangeAlone = s.rangeAt(r.change)
			firstTypes = append(firstTypes, r.change.Type)
		}
		candidates = append(candidates, r.Candidate)
	}
	return candidates, firstTypes
}

// leaders returns the types of code with most time, each at its limit, and the time of all code.
// There may be millions of types, so they are not all sorted.
func (s *search) leaders() (leaders []Candidate, codeTime float64) {
	types := s.Types()
	var largest []int
	for k := range types.Len() {
		total := types.Total(k)
		if total <= 0 || types.Function(k).Kind != taskgraph.Code {
			continue
		}
		codeTime += total

		place := len(largest)
		for place > 0 && types.Total(largest[place-1]) < total {
			place--
		}
		if place < leaderCount {
			largest = slices.Insert(largest, place, k)
			largest = largest[:min(len(largest), leaderCount)]
		}
	}

	for _, k := range largest {
		atLimit := optimize.Change{Type: k, Share: s.Limits()[k]}
		leader := s.candidate(atLimit)
		leader.GainAlone = new(s.GainAlone(atLimit))
		leader.RangeAlone = s.rangeAt(atLimit)
		leaders = append(leaders, leader)
	}
	return leaders, codeTime
}
