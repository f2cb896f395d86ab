package advisor

import (
	"slices"

	"github.com/pathtune/pathtune/internal/optimize"
	"github.com/pathtune/pathtune/taskgraph"
)

// PathSteps is how PathMethod came to its plan.
type PathSteps struct {
	Rounds []Round
	// Targets has each type that may be tuned on the critical path, if that is unique and there was one round.
	Targets []Target
	// Separate has the critical paths that were solved on their own.
	Separate []SeparatePath
	// Exact is the makespan that ExactMethod reaches under the same options, or nil if the search ended before it was known.
	Exact *float64
}

// Round is one application of PathMethod.
type Round struct {
	// Paths is the number of critical paths when it began, and NewTasks are their tasks that had not been critical before.
	Paths    PathCount
	NewTasks []taskgraph.Task
	// Joined are the types that it freed.
	Joined   []string
	Makespan float64
}

// Target is a type on the critical path under PathMethod. Its time there is to become Critical * (1 - Improvement).
type Target struct {
	Candidate
	// StoppedBy is the outside edge that would become longer than the path if more came off, at the plan's times.
	// It is nil if something else stops the type, such as its limit.
	StoppedBy *OutsideEdge
}

// SeparatePath is one of several critical paths, with the length that it can reach on its own.
type SeparatePath struct {
	Tasks   []taskgraph.Task
	Reaches float64
}

func (s *search) describeSteps(steps *optimize.PathSteps) *PathSteps {
	if steps == nil {
		return nil
	}
	return &PathSteps{
		Rounds:   convert(steps.Rounds, s.describeRound),
		Targets:  convert(steps.Targets, s.describeTarget),
		Separate: convert(steps.Separate, func(path optimize.SeparatePath) SeparatePath { return SeparatePath(path) }),
		Exact:    steps.Exact,
	}
}

func (s *search) describeRound(round optimize.Round) Round {
	return Round{
		Paths:    PathCount(round.Paths),
		NewTasks: round.NewTasks,
		Joined:   convert(round.Freed, s.Types().Name),
		Makespan: round.Makespan,
	}
}

func (s *search) describeTarget(target optimize.Target) Target {
	return Target{Candidate: s.candidate(target.Change), StoppedBy: (*OutsideEdge)(target.StoppedBy)}
}

// speakOfRuns makes steps that were found on a mean graph speak of the runs themselves, which begin at the given offsets.
func (s *PathSteps) speakOfRuns(offsets []taskgraph.Task) {
	isJoint := func(task taskgraph.Task) bool { return slices.Contains(offsets, task) }
	for i, round := range s.Rounds {
		s.Rounds[i].NewTasks = slices.DeleteFunc(round.NewTasks, isJoint)
	}
	for i, path := range s.Separate {
		s.Separate[i].Tasks = slices.DeleteFunc(path.Tasks, isJoint)
	}

	for i, target := range s.Targets {
		if target.StoppedBy == nil {
			continue
		}
		edge := *target.StoppedBy // several targets may share it
		if isJoint(edge.From) {
			edge.From = 0
		}
		if isJoint(edge.To) {
			edge.To = 0
		}
		// An outside edge lies within one run, which was shrunk to its share of the mean.
		edge.Weight *= float64(len(offsets))
		edge.Slack *= float64(len(offsets))
		s.Targets[i].StoppedBy = &edge
	}
}
