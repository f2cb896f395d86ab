package reportdata

import (
	"context"
	"math"
	"slices"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// maxSizingPairs limits the tasks and edges, times the processors, of a schedule that is made only to see what more processors gain.
// It is a judgement: about a second for each.
const maxSizingPairs = 50_000_000

// mostJobsToSearch is up to how many tasks a search is so quick that it may run again for each number of processors. It is a judgement.
const mostJobsToSearch = 8

// Sizing is a number of processors, and a makespan that was reached on it.
type Sizing struct {
	Processors int
	Makespan   float64
	// IsEnough is set if no further ones gain WorthMoreProcessors. Otherwise they may, and that is not known.
	IsEnough bool
}

// IsSized reports whether SizingOf may have anything to look for, given so many schedules.
func IsSized(run *trace.Run, schedules int) bool {
	return schedules > 1 || replay.TraitsOf(run).SharesCores
}

// SizingOf says how many processors are worth having, which may be more than any of the schedules has. It is nil if
// nothing is known. A run that shares cores is sized by its engine, as in advice, unless schedules gain by more processors than that.
// Any other is sized only among several schedules. Nothing is known if the context has ended.
func SizingOf(ctx context.Context, run *trace.Run, all []Scheduled, scheduler sched.Options) *Sizing {
	workload, _ := run.Workload()
	isByEngine := replay.TraitsOf(run).SharesCores && all[0].Baseline != nil
	switch {
	case len(workload.Jobs) == 0 || ctx.Err() != nil:
		return nil
	case isByEngine && !transform.IsMoldable(workload):
		s := newSizer(ctx, run, all, scheduler)
		if sizing := sizingByEngine(ctx, run, Enough(all)); sizing == nil || !s.refutes(sizing) && ctx.Err() == nil {
			return sizing
		}
		return s.sizing()
	case len(all) > 1:
		return newSizer(ctx, run, all, scheduler).sizing()
	}
	return nil
}

func sizingByEngine(ctx context.Context, run *trace.Run, chosen Scheduled) *Sizing {
	unlimited := replay.BottlenecksOf(run).UnlimitedCores
	cores, makespan := replay.EnoughCores(ctx, run, unlimited)
	if cores == 0 {
		return nil
	}

	// A good schedule may need fewer cores than the engine's order does.
	count := len(chosen.Platform.Processors)
	workload, _ := run.Workload()
	if count < cores && count >= replay.WidestJob(workload) && isNear(chosen.Makespan, unlimited) {
		return &Sizing{Processors: count, Makespan: chosen.Makespan, IsEnough: true}
	}
	return &Sizing{Processors: cores, Makespan: makespan, IsEnough: true}
}

// sizer schedules a run on further numbers of equal processors.
type sizer struct {
	ctx       context.Context
	run       *trace.Run
	workload  *taskgraph.Workload
	scheduler sched.Options
	all       []Scheduled
	makespans map[int]float64 // by the number of processors

	// ample is all of its cores for each task at once, so that no further one can be used. Moldable tasks have no such number.
	ample int
	// mostTried is the most processors that maxSizingPairs allows.
	mostTried int
}

func newSizer(ctx context.Context, run *trace.Run, all []Scheduled, scheduler sched.Options) *sizer {
	s := &sizer{ctx: ctx, run: run, workload: transform.Untimed(run), scheduler: scheduler, all: all, makespans: map[int]float64{}}
	for _, known := range all {
		s.makespans[len(known.Platform.Processors)] = known.Reached()
	}
	for _, job := range s.workload.Jobs {
		s.ample += max(job.Cores, 1)
	}
	s.mostTried = min(sched.MaxProcessors, maxSizingPairs/(len(s.workload.Jobs)+len(s.workload.Dependencies)))
	if s.canTryAmple() && len(s.workload.Jobs) > mostJobsToSearch {
		s.scheduler = sched.Options{Algorithm: "heft"} // a search would take its time limit for each number
	}
	return s
}

func (s *sizer) canTryAmple() bool {
	isSequential := slices.Contains(sched.Algorithms(sched.Sequential), s.scheduler.Algorithm)
	return isSequential && !transform.IsMoldable(s.workload) && s.all[0].Transfers == nil && s.ample <= s.mostTried
}

// shortest returns the least makespan on any number of processors that was asked for, or on ample ones.
func (s *sizer) shortest() float64 {
	shortest := failed
	if s.canTryAmple() {
		shortest = s.makespanOn(s.ample)
	}
	for _, known := range s.all {
		shortest = min(shortest, known.Reached())
	}
	return shortest
}

// refutes reports whether a schedule on more processors than are said to be enough is notably shorter.
func (s *sizer) refutes(sizing *Sizing) bool {
	shortest := s.shortest()
	if isNear(sizing.Makespan, shortest) {
		return false
	}
	return sizing.Processors > s.mostTried || !isNear(s.makespanOn(sizing.Processors), shortest)
}

func (s *sizer) sizing() *Sizing {
	chosen := Enough(s.all)
	largest := 0
	for _, known := range s.all {
		largest = max(largest, len(known.Platform.Processors))
	}
	if !s.canTryAmple() {
		return s.onTwice(largest)
	}
	if s.makespanOn(s.ample) == failed {
		return nil
	}

	shortest := s.shortest()
	most := max(s.ample, largest)
	if isNear(chosen.Makespan, shortest) {
		most = len(chosen.Platform.Processors)
	}
	isEnough := func(count int) bool { return isNear(s.makespanOn(count), shortest) }
	widest := replay.WidestJob(s.workload)
	count, isFound := numeric.FirstEnough(widest, max(widest, most), isEnough)
	if !isFound || s.ctx.Err() != nil {
		return nil
	}
	return &Sizing{Processors: count, Makespan: s.makespanOn(count), IsEnough: true}
}

// onTwice tries one larger number, where there is no telling how many could be used.
func (s *sizer) onTwice(largest int) *Sizing {
	count := min(2*largest, s.mostTried)
	if count <= largest || s.makespanOn(count) == failed {
		return nil
	}
	return &Sizing{Processors: count, Makespan: s.makespanOn(count)}
}

// failed is the makespan where there is no schedule, as for tasks that have times for fewer processors.
var failed = math.Inf(1)

func (s *sizer) makespanOn(count int) float64 {
	if makespan, isKnown := s.makespans[count]; isKnown {
		return makespan
	}
	if s.ctx.Err() != nil {
		return failed
	}
	platform := sched.Uniform(count)
	for i := range platform.Processors {
		platform.Processors[i].Bandwidth = s.all[0].Platform.Processors[0].Bandwidth
	}

	s.makespans[count] = failed
	schedule, _, err := transform.Rescheduling{Platform: platform, Scheduler: s.scheduler}.Schedule(s.ctx, s.run)
	if err == nil {
		s.makespans[count] = schedule.Makespan
	}
	return s.makespans[count]
}
