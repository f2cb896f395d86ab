package replay

import (
	"context"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/base/parallel"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// WorthMoreCores is the share by which a run must be longer than with any number of cores, for more to be worth having.
// It is a judgement.
const WorthMoreCores = 0.05

// mostJobsToSize is the largest run for which EnoughCores looks for the number. It is a judgement of how long a user would wait
// for a side remark, which takes some twenty replays.
const mostJobsToSize = 100_000

// mostJobsToSizeFinely is the largest for which it is exact to one core. It is a judgement too.
const mostJobsToSizeFinely = 20_000

// EnoughCores is CoreSizer.Enough, but it gives 0 for a run that is very large. A small one takes too little time to be stopped.
func EnoughCores(ctx context.Context, run *trace.Run, unlimited float64) (cores int, makespan float64) {
	workload, _ := run.Workload()
	if len(workload.Jobs) <= mostJobsToSizeFinely {
		ctx = context.WithoutCancel(ctx)
	}
	if len(workload.Jobs) > mostJobsToSize || ctx.Err() != nil {
		return 0, 0
	}
	return NewCoreSizer(run).Enough(ctx, unlimited)
}

// CoreSizer plays a run's engine on one host with any number of cores. The run's tasks must share cores.
type CoreSizer struct {
	// Widest is the fewest cores on which every task has all that it asks for.
	Widest int

	rules     *queueing.Rules
	system    *queueing.System
	durations []float64
	makespans map[int]float64 // by cores
}

// NewCoreSizer plays nothing yet.
func NewCoreSizer(run *trace.Run) *CoreSizer {
	workload, _ := run.Workload()
	rules := queueing.Unlimited(len(workload.Jobs), queuesOf(run))
	return &CoreSizer{
		Widest:    WidestJob(workload),
		rules:     rules,
		system:    queueing.OfWorkload(workload, rules),
		durations: queueing.Durations(workload),
		makespans: map[int]float64{},
	}
}

// on shares the claims of the rules, which have one host already.
func (s *CoreSizer) on(cores int) *queueing.System {
	rules := *s.rules
	rules.Hosts = []queueing.Host{{Cores: cores}}
	return s.system.Under(&rules)
}

// MakespanOn plays each number only once.
func (s *CoreSizer) MakespanOn(cores int) float64 {
	if _, isKnown := s.makespans[cores]; !isKnown {
		s.makespans[cores] = s.on(cores).Makespan(s.durations)
	}
	return s.makespans[cores]
}

// PlayAll plays several numbers side by side, so that MakespanOn knows them. It fails only if the context ends.
func (s *CoreSizer) PlayAll(ctx context.Context, counts []int) error {
	makespans := make([]float64, len(counts))
	err := parallel.ForEach(ctx, len(counts), nil, func(_ context.Context, i int) error {
		makespans[i] = s.makespans[counts[i]]
		if makespans[i] == 0 {
			makespans[i] = s.on(counts[i]).Makespan(s.durations)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, cores := range counts {
		s.makespans[cores] = makespans[i]
	}
	return nil
}

// IsCoarse reports whether the run is so large that each replay counts.
func (s *CoreSizer) IsCoarse() bool { return len(s.durations) > mostJobsToSizeFinely }

// Enough returns a number of cores on which the engine comes within WorthMoreCores of the makespan that it has
// with unlimited ones, and the makespan there. One core less does not, or is too few for the widest task.
// If it IsCoarse, that holds for a percent less. The number is 0 if there is none, or if the context ends.
func (s *CoreSizer) Enough(ctx context.Context, unlimited float64) (cores int, makespan float64) {
	longest := (1 + WorthMoreCores) * unlimited
	isEnough := func(cores int) bool { return ctx.Err() != nil || s.MakespanOn(cores) <= longest }
	var isFound bool
	if s.IsCoarse() {
		cores, isFound = enoughToAPercent(max(s.Widest, s.coresToHoldAllIn(longest)), isEnough)
	} else {
		cores, isFound = numeric.FirstEnough(s.Widest, queueing.MaxCores, isEnough)
	}
	if !isFound || ctx.Err() != nil {
		return 0, 0
	}
	return cores, s.MakespanOn(cores)
}

// enoughToAPercent doubles the cores until they are enough, and then halves the gap to those that are too few.
func enoughToAPercent(least int, isEnough func(cores int) bool) (enough int, isFound bool) {
	tooFew := least - 1
	enough = min(2*least, queueing.MaxCores)
	for !isEnough(enough) {
		if enough == queueing.MaxCores {
			return 0, false
		}
		tooFew = enough
		enough = min(2*enough, queueing.MaxCores)
	}
	for enough-tooFew > max(1, enough/100) {
		if middle := (tooFew + enough) / 2; isEnough(middle) {
			enough = middle
		} else {
			tooFew = middle
		}
	}
	return enough, true
}

// coresToHoldAllIn returns how many would be busy throughout a makespan. No fewer can reach it.
func (s *CoreSizer) coresToHoldAllIn(makespan float64) int {
	system := s.on(queueing.MaxCores)
	work := 0.0
	for job, duration := range s.durations {
		work += (duration - s.rules.Claims[job].Unheld) * float64(system.CoresOf(int32(job)))
	}
	return int(numeric.Ratio(work, makespan-s.rules.Unexplained))
}

// WidestJob returns the most cores that one job holds, which is at least 1.
func WidestJob(workload *taskgraph.Workload) int {
	widest := 1
	for i := range workload.Jobs {
		widest = max(widest, workload.Jobs[i].Cores)
	}
	return widest
}
