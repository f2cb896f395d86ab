package reportdata

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/base/timelimit"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

const (
	// maxModelBytes, with the page's own limit on a timeline, keeps a report under the 5 MB that docs/report.md promises.
	maxModelBytes = 2_000_000
	// maxTypeCount is up to how many types the best gain is searched for. It is a judgement: few users would tune more.
	maxTypeCount = 8
	// maxTasksToSearchQueues is the largest run with queues for which that is done. It takes as long as a plan for each number.
	maxTasksToSearchQueues = 2000
	// maxTasksToSearchSingly is the same where each task is a type. Among more, too many choices are nearly as good.
	maxTasksToSearchSingly = 200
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
	// RestOfPlan has the plan's types that are no leaders. They share one slider.
	RestOfPlan []int
	// Step is the percent between the samples of the leaders.
	Step             int
	AreCurvesSampled bool
	// LacksCurves is set if the context ended before they were fine enough to say where tuning stops paying.
	LacksCurves bool

	// PortableModel is the Subject for the page to replay. If it is too large for that, there is a Bound instead.
	PortableModel json.RawMessage
	Bound         *Bound

	// HasRanges is set if threads deal their work in an unknown way. PortableEnds is nil if they are too large for the page.
	HasRanges    bool
	PortableEnds json.RawMessage

	// Code is nil for a run that is no program.
	Code *Code
	// Cores is nil unless the run's tasks share cores.
	Cores *CoreCurve

	GainByCount *advisor.GainByCount
	// Rescheduled is the plan with a new schedule. It is nil where there can be none, or IsTooLargeToReschedule.
	Rescheduled            *advisor.Plan
	IsTooLargeToReschedule bool

	by         taskgraph.By
	model      replay.Model // of the Subject
	keepsOrder bool         // that model's trait
	courses    func() (Course, *Course)
}

// NewOverview looks at a run that a plan was made for. Once the context ends, its charts turn out coarser or are left out.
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

	var sizing sync.WaitGroup
	defer sizing.Wait()
	sizing.Go(func() { o.Cores = coreCurveOf(ctx, o.Before) }) // It has a simulator of its own, and may take as long as all the rest.
	o.chooseLeaders(ctx, hidden.Of(plan).LimitByType)

	var err error
	o.GainByCount, err = o.findGainByCount(ctx, options)
	if err != nil {
		return nil, err
	}
	if plan.Loop == nil && rescheduling != nil && ctx.Err() == nil {
		o.tryRescheduling(ctx, options, *rescheduling)
	}

	o.findExactCurves(ctx)
	o.PortableModel = replay.Portable(o.model, o.typesWithSliders(), maxModelBytes)
	if o.AreCurvesSampled || o.PortableModel == nil {
		o.sampleLeaders(ctx)
	}
	if o.PortableModel == nil {
		o.findBound(ctx)
	}
	o.findRanges(ctx)
	o.Code = o.findCode(ctx, options.MaxImprovement)
	o.courses = sync.OnceValues(o.findCourses)
	if ctx.Err() == nil {
		o.courses() // while the cores are still being sized
	}
	return o, nil
}

// findGainByCount leaves half of the time for the other searches.
func (o *Overview) findGainByCount(ctx context.Context, options advisor.Options) (*advisor.GainByCount, error) {
	tasks := o.Subject.Graph.Len()
	isTooLarge := !o.keepsOrder && tasks > maxTasksToSearchQueues || o.by == taskgraph.ByTask && tasks > maxTasksToSearchSingly
	if isTooLarge || ctx.Err() != nil {
		return o.gainByLeaders(ctx), nil
	}
	ctx, stop := timelimit.Share(ctx, 0.5)
	defer stop()
	return advisor.FindGainByCount(ctx, o.Subject, advisor.Options{
		By:             options.By,
		Top:            maxTypeCount,
		MaxImprovement: options.MaxImprovement,
		Limits:         options.Limits,
		Solver:         options.Solver,
		NoDefaults:     true,
	})
}

// gainByLeaders stands in for that search. It adds one leader after another: first those of the plan, each by its gain alone.
func (o *Overview) gainByLeaders(ctx context.Context) *advisor.GainByCount {
	byGain := func(a, b Leader) int { return cmp.Compare(b.Gain, a.Gain) }
	leaders := slices.Clone(o.Leaders)
	planned := min(len(leaders), len(o.Plan.Recommendations))
	slices.SortStableFunc(leaders[:planned], byGain)
	slices.SortStableFunc(leaders[planned:], byGain)

	gains := &advisor.GainByCount{Makespan: o.Makespan(), Model: o.Plan.Model, Floor: o.Plan.Floor}
	best := advisor.Choice{Predicted: o.Makespan()}
	shares := make([]float64, o.Types.Len())
	var names []string
	for _, leader := range leaders[:min(len(leaders), maxTypeCount)] {
		if ctx.Err() != nil {
			break
		}
		shares[leader.Type] = leader.Limit
		names = append(names, o.Types.Name(leader.Type))
		if predicted := o.model.Makespan(shares); predicted < best.Predicted {
			best = advisor.Choice{Types: slices.Sorted(slices.Values(names)), Predicted: predicted}
		}
		gains.Choices = append(gains.Choices, best)
	}
	return gains
}

// HasNewSchedule reports whether the plan comes with another schedule than the one in hand.
func (o *Overview) HasNewSchedule() bool { return o.Subject != o.Before }

// Makespan returns the length of the Subject before any tuning.
func (o *Overview) Makespan() float64 { return o.Subject.Graph.Makespan() }

// Courses replays the run as it is, and as the plan leaves it. The second is nil if the plan gains nothing.
func (o *Overview) Courses() (now Course, withPlan *Course) { return o.courses() }

func (o *Overview) findCourses() (now Course, withPlan *Course) {
	var finding sync.WaitGroup
	if o.Plan.Predicted < o.Plan.Makespan {
		table := o.model.Timetable(o.Planned)
		finding.Go(func() { withPlan = new(newCourse(o.Subject, table)) })
	}
	if o.HasNewSchedule() {
		now = CourseOf(o.Before, o.by)
	} else {
		now = newCourse(o.Subject, o.model.Timetable(nil))
	}
	finding.Wait()
	return now, withPlan
}
