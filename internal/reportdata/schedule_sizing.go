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

// Sizing is a number of processors, and a makespan that was reached on it.
type Sizing struct {
	Processors int
	Makespan   float64
	// IsEnough is set if no further ones gain WorthMoreProcessors. Otherwise they may, and that is not known.
	IsEnough bool
}

// SizingOf says how many processors are worth having, which may be more than any of the schedules has. It is nil if
// nothing is known. A run that shares cores is sized by its engine, as in advice, and any other only among several schedules.
func SizingOf(ctx context.Context, run *trace.Run, all []Scheduled, scheduler sched.Options) *Sizing {
	workload, _ := run.Workload()
	isByEngine := replay.TraitsOf(run).SharesCores && all[0].Baseline != nil
	switch {
	case len(workload.Jobs) == 0:
		return nil
	case isByEngine && !transform.IsMoldable(workload):
		return sizingByEngine(run, Enough(all))
	case len(all) > 1:
		return newSizer(ctx, run, all, scheduler).sizing()
	}
	return nil
}

func sizingByEngine(run *trace.Run, chosen Scheduled) *Sizing {
	unlimited := replay.BottlenecksOf(run).UnlimitedCores
	cores, makespan := replay.EnoughCores(run, unlimited)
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
}

func newSizer(ctx context.Context, run *trace.Run, all []Scheduled, scheduler sched.Options) *sizer {
	s := &sizer{ctx: ctx, run: run, workload: transform.Untimed(run), scheduler: scheduler, all: all, makespans: map[int]float64{}}
	for _, known := range all {
		s.makespans[len(known.Platform.Processors)] = known.Makespan
	}
	return s
}

func (s *sizer) sizing() *Sizing {
	chosen := Enough(s.all)
	largest := 0
	for count := range s.makespans {
		largest = max(largest, count)
	}
	// With all of its cores for each task at once, no further one can be used. Moldable tasks have no such number.
	ample := 0
	for _, job := range s.workload.Jobs {
		ample += max(job.Cores, 1)
	}
	mostTried := min(sched.MaxProcessors, maxSizingPairs/(len(s.workload.Jobs)+len(s.workload.Dependencies)))

	isSequential := slices.Contains(sched.Algorithms(sched.Sequential), s.scheduler.Algorithm)
	if !isSequential || transform.IsMoldable(s.workload) || chosen.Transfers != nil || ample > mostTried {
		return s.onTwice(largest, mostTried)
	}

	s.scheduler = sched.Options{Algorithm: "heft"} // a search would take its time limit for each number
	shortest := s.makespanOn(ample)
	if shortest == failed {
		return nil
	}
	for _, known := range s.all {
		shortest = min(shortest, known.Makespan)
	}
	most := max(ample, largest)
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
func (s *sizer) onTwice(largest, mostTried int) *Sizing {
	count := min(2*largest, mostTried)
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
