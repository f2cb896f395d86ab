package advisor

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/replay/crews"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Scenario is a change to a run. Limits do not apply to it.
type Scenario struct {
	By           taskgraph.By
	Improvements []Improvement
	// Balance names functions to even out over the processors that run them, and processors to bring down to the mean.
	Balance []string
	// Network is the share to take off the time of communication.
	Network float64
	// Launches is the share to take off the calls that launch work on a GPU and off their latency, and Copies that off its copies.
	Launches, Copies float64
	// Straggler is the share to take off what the rank that others wait for most needs beyond the median of those.
	Straggler float64
	Moves     []Move
	// Threads is another number for each process's OpenMP team or thread pool, or for the largest stages of its pipeline.
	// Workers is another number of ranks that take jobs from a master or a counter; without such ranks, of threads that
	// take jobs. With 0, the number stays. Neither goes with Moves, and neither models cores or memory bandwidth.
	Threads, Workers int
}

// Improvement takes a share, from 0 to 1, off the time of the named type. Here and wherever a name is taken, it may be
// the full one, the short one that the commands print, or a glob for several. A name beats a glob, and a longer glob a shorter one.
type Improvement struct {
	Type  string
	Share float64
}

// Move puts a task on another processor, named or counted from 0. It joins that one's order by its present start.
type Move struct {
	Task, Processor string
}

// WhatIf predicts the run under a scenario. An unknown or repeated name is a *NameError.
func WhatIf(run *trace.Run, scenario Scenario) (*Prediction, error) {
	improved := convert(scenario.Improvements, func(improvement Improvement) string { return improvement.Type })
	splitBy := scenario.By
	if len(scenario.Balance) > 0 { // Only a function can be balanced, so a loop must become one.
		splitBy = taskgraph.ByFunction
	}
	run = transform.SplitOff(run, splitBy, slices.Concat(improved, scenario.Balance))
	changed, straggler, err := scenario.graphOf(run)
	if err != nil {
		return nil, withNameError(err)
	}
	types := changed.Types(scenario.By)
	changes, err := scenario.changesTo(naming.NewFinder(run, types, scenario.By))
	if err != nil {
		return nil, withNameError(err)
	}

	model, resized, err := scenario.modelOf(run, types, changes.Shares(types))
	if err != nil {
		return nil, err
	}
	makespan := run.Graph.Makespan()
	prediction := diagnose.Predict(model, optimize.NewPredictor(model, makespan), makespan, changes)
	result := newPrediction(prediction, append(diagnose.Warnings(run), prediction.Doubts...))
	hidden.Of(&result).Resized = resized
	hidden.Of(&result).Straggler = straggler
	if resized != nil {
		result.Range = rangeOverChunks(model, changes.Shares(types), result.Predicted)
	} else if len(scenario.Moves) == 0 {
		result.Range = rangeOf(replay.EndsOf(run, types), changes.Shares(types), result.Predicted)
	}
	return &result, nil
}

// modelOf also says which crews have other sizes, if the scenario asks for that.
func (s Scenario) modelOf(run *trace.Run, types *taskgraph.Types, x replay.Shares) (replay.Model, *crews.Summary, error) {
	counts := crews.Counts{Threads: s.Threads, Workers: s.Workers}
	switch resizes := counts != (crews.Counts{}); {
	case resizes && len(s.Moves) > 0:
		return nil, nil, errors.New("a move is about one fixed order, so it does not go with other numbers of threads or workers")
	case resizes:
		return replay.Resized(run, types, counts, x)
	case len(s.Moves) > 0: // a move is about one fixed order
		return replay.InFixedOrder(run, types), nil, nil
	}
	return replay.ModelOf(run, types), nil, nil
}

// graphOf returns the run's graph with all of the scenario but its improvements, and the straggler's name if that is changed.
func (s Scenario) graphOf(run *trace.Run) (g *taskgraph.Graph, straggler string, err error) {
	g, err = transform.Moved(run, convert(s.Moves, func(move Move) transform.Move { return transform.Move(move) }))
	if err != nil {
		return nil, "", err
	}
	if counted := rundata.Of(run).GPU; s.Straggler > 0 && counted != nil && counted.AbsentRanks > 0 {
		return nil, "", errors.New("the straggler may be among the ranks that the input lacks; give a folder with the file of each rank")
	}
	g, straggler, err = transform.WithoutStraggler(g, s.Straggler)
	if err != nil {
		return nil, "", err
	}
	g, err = transform.WithFasterGPU(g, s.Launches, s.Copies)
	if err != nil {
		return nil, "", err
	}
	g, err = transform.Rearranged(run, g, s.Balance, s.Network)
	return g, straggler, err
}

func (s Scenario) changesTo(finder naming.Finder) (optimize.Changes, error) {
	names := convert(s.Improvements, func(improvement Improvement) string { return improvement.Type })
	improvementOf, err := finder.Assign(names, "improved")
	if err != nil {
		return nil, err
	}
	for _, improvement := range s.Improvements {
		if !numeric.IsShare(improvement.Share) {
			return nil, fmt.Errorf("the improvement %v of %q is not a share from 0 to 1", improvement.Share, improvement.Type)
		}
	}

	var changes optimize.Changes
	for k, i := range improvementOf {
		changes = append(changes, optimize.Change{Type: k, Share: s.Improvements[i].Share})
	}
	changes.Sort()
	return changes, nil
}
