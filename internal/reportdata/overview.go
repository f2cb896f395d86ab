// Package reportdata works out what a report shows beside the plan.
package reportdata

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

const (
	usualLeaders = 7 // as many as there are colours
	mostLeaders  = 12
	// mostModelBytes, and the page's own limit on a timeline, keep a report under 5 MB.
	mostModelBytes = 2_000_000
)

// Overview is a run, looked at from all sides.
type Overview struct {
	Plan *advisor.Plan
	// Before is the run as it is. Subject is what the plan's shares refer to, which differs only if the plan has a new schedule.
	Before, Subject *trace.Run
	Replay          replay.Model // of Subject
	Types           *taskgraph.Types
	// Planned is the plan as a share by type.
	Planned []float64

	Leaders []Leader
	// Step is the percent between the samples of the leaders.
	Step             int
	AreCurvesSampled bool
	// Model is the run for the page to play. If it is too large for that, there is a Bound.
	Model json.RawMessage
	Bound *Bound

	Ladder *advisor.Ladder
	// Rescheduled is the plan with a new schedule. It is nil where there can be none, or IsTooLargeToReschedule.
	Rescheduled            *advisor.Plan
	IsTooLargeToReschedule bool
}

// Leader is one of the types that matter most.
type Leader struct {
	Type                  int
	Limit                 float64
	Total, Critical, Gain float64 // the gain is that at its limit, alone
	// Samples has the makespan at every Step from 0 to 100%, where the curves or a Bound need that. Curve has the same, or the exact corners.
	Samples []float64
	Curve   []advisor.CurvePoint
}

// NewOverview looks at a run that a plan was made for. Its searches end with the context. Without r it tries no other schedule.
func NewOverview(ctx context.Context, run *trace.Run, options advisor.Options, plan *advisor.Plan, r *advisor.Rescheduling) (*Overview, error) {
	s := &Overview{Plan: plan, Before: run, Subject: run}
	if plan.Loop != nil {
		s.Before, s.Subject, s.Rescheduled = plan.Loop.Before, plan.Loop.Run, plan
	}
	s.Types = s.Subject.Graph.Types(options.By)
	limits, err := advisor.LimitsByType(s.Subject, s.Types, options)
	if err != nil {
		return nil, err
	}
	s.Replay = replay.ModelOf(s.Subject, s.Types)
	s.chooseLeaders(limits)
	if err := s.climb(ctx, options); err != nil {
		return nil, err
	}
	if plan.Loop == nil && r != nil {
		s.reschedule(ctx, options, *r)
	}
	s.findCurves(ctx, options.By)
	s.Model = replay.Portable(s.Replay, s.leadingTypes(), mostModelBytes)
	if s.AreCurvesSampled || s.Model == nil {
		s.sample()
	}
	if s.Model == nil {
		s.findBound()
	}
	return s, nil
}

// chooseLeaders takes the plan's types, and then in turn those with most time on the critical path and in the profile.
func (s *Overview) chooseLeaders(limits []float64) {
	const negligible = 0.001
	critical, byName := make([]float64, s.Types.Len()), map[string]int{}
	for _, part := range s.Types.CriticalPath().Times {
		critical[part.Type] = part.Time
	}
	for _, r := range s.Plan.Recommendations {
		byName[r.Type] = 0
	}
	var code, chosen []int
	for k := range s.Types.Len() {
		if s.Types.Function(k).Kind != taskgraph.Code {
			continue
		}
		if _, isPlanned := byName[s.Types.Name(k)]; isPlanned {
			byName[s.Types.Name(k)] = k
		}
		if s.Types.Total(k) > negligible*s.Plan.CodeTime || critical[k] > negligible*s.Plan.Makespan {
			code = append(code, k)
		}
	}
	s.Planned = make([]float64, s.Types.Len())
	for _, r := range s.Plan.Recommendations {
		s.Planned[byName[r.Type]], chosen = r.Improvement, append(chosen, byName[r.Type])
	}
	byTotal := slices.SortedStableFunc(slices.Values(code), func(a, b int) int { return cmp.Compare(s.Types.Total(b), s.Types.Total(a)) })
	byCritical := slices.SortedStableFunc(slices.Values(byTotal), func(a, b int) int { return cmp.Compare(critical[b], critical[a]) })
	for i := 0; len(chosen) < usualLeaders && i < 2*len(code); i++ {
		if k := [...][]int{byTotal, byCritical}[i%2][i/2]; !slices.Contains(chosen, k) {
			chosen = append(chosen, k)
		}
	}
	for _, k := range chosen[:min(len(chosen), mostLeaders)] {
		leader := Leader{Type: k, Limit: limits[k], Total: s.Types.Total(k), Critical: critical[k]}
		leader.Gain = s.gainAt(s.alone(leader, leader.Limit))
		s.Leaders = append(s.Leaders, leader)
	}
}

// Unchanged returns the timetable of Before.
func (s *Overview) Unchanged(by taskgraph.By) *replay.Timetable {
	if s.Before == s.Subject {
		return s.Replay.Timetable(nil)
	}
	return replay.ModelOf(s.Before, s.Before.Graph.Types(by)).Timetable(nil)
}

func (s *Overview) leadingTypes() (types []int) {
	for _, leader := range s.Leaders {
		types = append(types, leader.Type)
	}
	return types
}

// climb leaves half of the time for the other searches.
func (s *Overview) climb(ctx context.Context, options advisor.Options) (err error) {
	const rungs = 8
	if deadline, isLimited := ctx.Deadline(); isLimited {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer stop()
	}
	s.Ladder, err = advisor.GainLadder(ctx, s.Subject, advisor.Options{By: options.By, Top: rungs, MaxImprovement: options.MaxImprovement, Limits: options.Limits, Solver: options.Solver, NoDefaults: true})
	return err
}

// reschedule is a side remark, and so is left out for a run that the scheduler refuses.
func (s *Overview) reschedule(ctx context.Context, options advisor.Options, r advisor.Rescheduling) {
	const mostTasks = 10_000
	if g := s.Before.Graph; s.Before.Pinned || len(g.Processors()) < 2 {
		return
	} else if s.IsTooLargeToReschedule = g.Len() > mostTasks; s.IsTooLargeToReschedule {
		return
	}
	if plan, err := advisor.AdviseAndReschedule(ctx, s.Before, options, r); err == nil {
		s.Rescheduled = plan
	}
}
