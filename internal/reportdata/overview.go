package reportdata

import (
	"context"
	"encoding/json"
	"time"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

const (
	// maxModelBytes, with the page's own limit on a timeline, keeps a report under the 5 MB that docs/report.md promises.
	maxModelBytes = 2_000_000
	// maxTypeCount is up to how many types the best gain is searched for. It is a judgement: few users would tune more.
	maxTypeCount = 8
)

// Overview is all that the page of the report command shows of a run.
type Overview struct {
	Plan *advisor.Plan
	// Before is the run as it is. Subject is what the plan's shares refer to, which differs only if the plan has a new schedule.
	Before  *trace.Run
	Subject *trace.Run
	// Types are those of the Subject, and Planned has the plan's share for each.
	Types   *taskgraph.Types
	Planned replay.Shares

	Leaders []Leader
	// Step is the percent between the samples of the leaders.
	Step             int
	AreCurvesSampled bool

	// PortableModel is the Subject for the page to replay. If it is too large for that, there is a Bound instead.
	PortableModel json.RawMessage
	Bound         *Bound

	// HasRanges is set if threads deal their work in an unknown way. PortableEnds is nil if they are too large for the page.
	HasRanges    bool
	PortableEnds json.RawMessage

	GainByCount *advisor.GainByCount
	// Rescheduled is the plan with a new schedule. It is nil where there can be none, or IsTooLargeToReschedule.
	Rescheduled            *advisor.Plan
	IsTooLargeToReschedule bool

	by         taskgraph.By
	model      replay.Model // of the Subject
	keepsOrder bool         // that model's trait
}

// NewOverview looks at a run that a plan was made for. Its searches end with the context.
// Without a rescheduling, it tries no other schedule.
func NewOverview(
	ctx context.Context, run *trace.Run, options advisor.Options, plan *advisor.Plan, rescheduling *advisor.Rescheduling,
) (*Overview, error) {
	o := &Overview{Plan: plan, Before: run, Subject: run, by: options.By}
	if plan.Loop != nil {
		o.Before = plan.Loop.Before
		o.Subject = plan.Loop.Run
		o.Rescheduled = plan
	}
	o.Types = o.Subject.Graph.Types(options.By)
	o.model = replay.ModelOf(o.Subject, o.Types)
	o.keepsOrder = o.model.Traits().KeepsOrder

	o.chooseLeaders(hidden.Of(plan).LimitByType)

	var err error
	o.GainByCount, err = findGainByCount(ctx, o.Subject, options)
	if err != nil {
		return nil, err
	}
	if plan.Loop == nil && rescheduling != nil {
		o.tryRescheduling(ctx, options, *rescheduling)
	}

	o.findExactCurves(ctx)
	o.PortableModel = replay.Portable(o.model, o.leadingTypes(), maxModelBytes)
	if o.AreCurvesSampled || o.PortableModel == nil {
		o.sampleLeaders()
	}
	if o.PortableModel == nil {
		o.findBound()
	}
	o.findRanges()
	return o, nil
}

// findGainByCount leaves half of the time for the other searches.
func findGainByCount(ctx context.Context, run *trace.Run, options advisor.Options) (*advisor.GainByCount, error) {
	if deadline, isLimited := ctx.Deadline(); isLimited {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer stop()
	}
	return advisor.FindGainByCount(ctx, run, advisor.Options{
		By:             options.By,
		Top:            maxTypeCount,
		MaxImprovement: options.MaxImprovement,
		Limits:         options.Limits,
		Solver:         options.Solver,
		NoDefaults:     true,
	})
}

// HasNewSchedule reports whether the plan comes with another schedule than the one in hand.
func (o *Overview) HasNewSchedule() bool { return o.Subject != o.Before }

// Makespan returns the length of the Subject before any tuning.
func (o *Overview) Makespan() float64 { return o.Subject.Graph.Makespan() }

// TimetableNow replays the run as it is.
func (o *Overview) TimetableNow() *replay.Timetable {
	if o.HasNewSchedule() {
		return replay.ModelOf(o.Before, o.Before.Graph.Types(o.by)).Timetable(nil)
	}
	return o.model.Timetable(nil)
}

// TimetableWithPlan replays the run as the plan leaves it.
func (o *Overview) TimetableWithPlan() *replay.Timetable { return o.model.Timetable(o.Planned) }
