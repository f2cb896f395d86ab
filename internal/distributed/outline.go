package distributed

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// summary is what the first process needs to know of a stretch.
type summary struct {
	Events                          int64
	Tasks, Dependencies, OrderEdges int
	Crossing                        int
	Measured, SamplePeriod          float64
	Messages                        trace.Messages
	CPUTimes                        []trace.CPUTime
	Warnings                        []trace.Warning
	Unmodelled                      replay.Unmodelled

	Processors []string
	Locations  []graph.Location
	Critical   graph.Critical
	Totals     []float64 // by key
}

// checkOrder refuses a stretch whose makespan is not that of a sweep.
func checkOrder(stretch *trace.Run) error {
	traits := replay.TraitsOf(stretch)
	if !traits.KeepsOrder || traits.HasPossibleWaits || len(rundata.Of(stretch).Unrecognised) > 0 {
		return errors.New("the trace cannot be shared among processes, since its ranks or threads seem to deal their work as they go; " +
			"read it in one process")
	}
	return nil
}

func summaryOf(stretch *trace.Run) summary {
	arrays := graph.Of(stretch.Graph)
	return summary{
		Events:       stretch.Events,
		Tasks:        stretch.Graph.Len(),
		Dependencies: arrays.Edges.Dependencies,
		OrderEdges:   arrays.Edges.OrderEdges,
		Crossing:     rundata.Of(stretch).Crossing,
		Measured:     stretch.Measured,
		SamplePeriod: stretch.SamplePeriod,
		Messages:     stretch.Messages,
		CPUTimes:     stretch.CPUTimes,
		Warnings:     stretch.Warnings,
		Unmodelled:   replay.UnmodelledOf(stretch),
		Processors:   arrays.Processors,
		Locations:    arrays.Locations,
		Critical:     *arrays.Critical(),
		Totals:       arrays.Work.Total,
	}
}

// outlineRun takes the replies to a request to read.
func (s *Session) outlineRun(replies []reply) (*trace.Run, error) {
	g, err := s.outlineGraph(s.stretch.Graph.Calls(), replies)
	if err != nil {
		return nil, err
	}
	run := &trace.Run{Format: s.stretch.Format, Graph: g, Pinned: true, Unit: s.stretch.Unit}
	rundata.Of(run).LacksCallPaths = rundata.Of(s.stretch).LacksCallPaths
	for _, each := range replies {
		part := each.Summary
		run.Events += part.Events
		run.Measured += part.Measured
		run.Messages.Matched += part.Messages.Matched
		run.Messages.Unmatched += part.Messages.Unmatched
		run.SamplePeriod = max(run.SamplePeriod, part.SamplePeriod)
	}
	run.CPUTimes = joinCPUTimes(replies)
	run.Warnings = append(joinWarnings(replies), noteOnCuts(replies, run.Events))
	return run, nil
}

// stretches stand behind an outline. They are a graph.Stretches, a diagnose.Asker and a replay.Explainer.
type stretches struct {
	session    *Session
	tasks      int
	unmodelled []replay.UnmodelledPart
	// unchanged stands in for a sweep that has failed, after which the session's results are void.
	unchanged *graph.Critical
}

// besideThePath shrinks the outline's second task, so that it is never critical.
const besideThePath = 1e-12

// outlineGraph has one task for the critical path. The other has all time of each call path, in proportion, so that code which is
// off that path has lines too.
func (s *Session) outlineGraph(calls taskgraph.CallTree, replies []reply) (*taskgraph.Graph, error) {
	behind := &stretches{session: s, unchanged: sumOf(replies, func(r reply) graph.Critical { return r.Summary.Critical })}
	arrays := graph.Arrays{Stretches: behind}
	totals := make([]float64, graph.KeyCount(len(calls.Sites)))
	var dependencies, orderEdges int
	for i, each := range replies {
		part := each.Summary
		floats.Add(totals, part.Totals)
		addProcessors(&arrays, part)
		behind.addUnmodelled(part)

		// At a cut, each rank has a task without work, and no edge from the task before.
		tasksAtCut := min(i, 1) * countRanks(part)
		behind.tasks += part.Tasks - tasksAtCut
		dependencies += part.Dependencies
		orderEdges += part.OrderEdges
	}

	arrays.Edges = graph.NewEdges(len(arrays.Processors), 2, 0)
	arrays.Work = graph.NewWork(len(calls.Sites), 2, 2*len(totals))
	for _, times := range [][]float64{behind.unchanged.Times, floats.ScaleTo(slices.Clone(totals), besideThePath, totals)} {
		arrays.Edges.Begin(graph.NoProcessor)
		for key, time := range times {
			if time > 0 {
				arrays.Work.Spend(graph.Key(key), time)
			}
		}
		arrays.Work.EndTask()
	}
	arrays.Edges.Finish()
	arrays.Work.EndTask()

	arrays.Work.Total = totals
	arrays.Edges.Dependencies = dependencies
	arrays.Edges.OrderEdges = orderEdges
	return graph.Assemble[taskgraph.Graph](calls, arrays)
}

func countRanks(part summary) int {
	return len(slices.DeleteFunc(slices.Clone(part.Locations), graph.Location.HasParent))
}

// addProcessors allows for threads that only some stretches have. The ranks come first in all.
func addProcessors(arrays *graph.Arrays, part summary) {
	isKnown := map[string]bool{}
	for _, name := range arrays.Processors {
		isKnown[name] = true
	}
	for i, name := range part.Processors {
		if !isKnown[name] {
			arrays.Processors = append(arrays.Processors, name)
			arrays.Locations = append(arrays.Locations, part.Locations[i])
		}
	}
}

// sumOf goes in the order of the stretches, so that the same processes give the same bits.
func sumOf(replies []reply, pathOf func(reply) graph.Critical) *graph.Critical {
	whole := &graph.Critical{Times: make([]float64, len(pathOf(replies[0]).Times))}
	for _, each := range replies {
		part := pathOf(each)
		whole.Makespan += part.Makespan
		whole.Delay += part.Delay
		floats.Add(whole.Times, part.Times)
	}
	return whole
}

func (s *stretches) addUnmodelled(part summary) {
	for _, unexplained := range part.Unmodelled.Parts {
		unexplained.Share *= numeric.Ratio(part.Critical.Makespan, s.unchanged.Makespan)
		s.unmodelled = append(s.unmodelled, unexplained)
	}
}

func (s *stretches) Tasks() int                          { return s.tasks }
func (s *stretches) Unmodelled() []replay.UnmodelledPart { return s.unmodelled }

func (s *stretches) Longest(scale []float64) *graph.Critical {
	replies, err := s.session.ask(context.Background(), request{Kind: sweep, Scale: scale})
	if err != nil {
		return s.unchanged
	}
	return sumOf(replies, func(r reply) graph.Critical { return r.Critical })
}

func (s *stretches) Look(question diagnose.Question) (answers []diagnose.Answer) {
	replies, _ := s.session.ask(context.Background(), request{Kind: look, Question: question}) // The session keeps the failure.
	for _, each := range replies {
		answers = append(answers, each.Answer)
	}
	return answers
}

// noteOnCuts says how the run was divided, and what that costs.
func noteOnCuts(replies []reply, events int64) trace.Warning {
	crossing := 0
	var most int64
	for _, each := range replies {
		crossing += each.Summary.Crossing
		most = max(most, each.Summary.Events)
	}
	crossed := "no message crosses a cut"
	if crossing > 0 {
		crossed = fmt.Sprintf("%s under way at the cuts, and a send's wait for one of those counts as fixed time",
			units.Count(crossing, "message"))
	}
	return warning.SharedAmongProcesses.New(crossing, "%d processes share the trace, the largest stretch with %s of its events; %s; "+
		"balance and locks are not looked at", len(replies), units.Percent(numeric.Ratio(float64(most), float64(events))), crossed)
}
