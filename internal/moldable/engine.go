package moldable

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// The search for an engine's cores has a budget of work and not of time, so that the same input gives the same answer.
// All three are judgements.
const (
	// worthwhile is the share of the makespan that must be left at most, for a type to change its cores.
	worthwhile = 0.995
	// replayWork is the number of tasks that all replays together may have.
	replayWork = 4_000_000
	// fewestReplays is how many even the largest run gets.
	fewestReplays = 16
)

// engineSearch tries other cores for one type after another.
type engineSearch struct {
	ctx         context.Context
	run         *trace.Run
	original    *taskgraph.Workload
	trial       *taskgraph.Workload
	replaysLeft int
	best        float64
}

// ChooseForEngine sets ForEngine in what CompareCores returned for the run, and returns the makespan with those cores.
// An engine takes no schedule, but it does take a number of cores for each step. The run must have hosts, and the
// workload is its own or a tuned copy.
func ChooseForEngine(ctx context.Context, run *trace.Run, workload *taskgraph.Workload, types []TypeCores) float64 {
	s := &engineSearch{
		ctx:         ctx,
		run:         run,
		original:    workload,
		trial:       workload.WithJobs(slices.Clone(workload.Jobs)),
		replaysLeft: max(fewestReplays, replayWork/len(workload.Jobs)),
	}
	s.best = s.replayTrial()

	own, _ := run.Workload()
	groups := groupsOf(own)
	for isBetter := true; isBetter; {
		isBetter = false
		for i, g := range groups {
			isBetter = s.improve(&types[i], g.jobs) || isBetter
		}
	}

	for i := range types {
		types[i].ForEngine = cmp.Or(types[i].ForEngine, types[i].Now)
	}
	return s.best
}

func (s *engineSearch) replayTrial() float64 {
	s.replaysLeft--
	return replay.MakespanOnHosts(s.run, s.trial)
}

// improve leaves the trial with the best cores for the jobs of one type, and reports whether they are new.
func (s *engineSearch) improve(t *TypeCores, jobs []int) (isBetter bool) {
	most := within(transform.CoresOfLargestHost(s.run), s.original.Jobs[jobs[0]].Scaling.MaxCores)
	for _, cores := range CountsWorthTrying(most, t.Median) {
		if s.replaysLeft <= 0 || s.ctx.Err() != nil {
			break
		}
		s.give(jobs, cores)
		if makespan := s.replayTrial(); makespan < worthwhile*s.best {
			s.best = makespan
			t.ForEngine = cores
			isBetter = true
		}
	}
	s.give(jobs, t.ForEngine)
	return isBetter
}

// give sets the cores of some jobs in the trial, as far as each can use them. With 0 they get their own back.
func (s *engineSearch) give(jobs []int, cores int) {
	for _, job := range jobs {
		s.trial.Jobs[job] = s.original.Jobs[job]
		if cores > 0 {
			usable := within(cores, s.original.Jobs[job].Scaling.MaxCores)
			s.trial.Jobs[job] = s.original.OnCores(job, within(usable, replay.HostOf(s.run, job).Cores))
		}
	}
}

// within takes a limit of 0 for none.
func within(cores, limit int) int { return min(cores, cmp.Or(limit, cores)) }

// CountsWorthTrying returns 1, 2, 3, 4, 6, 8, 12 and so on, the most, and a hint.
func CountsWorthTrying(most, hint int) []int {
	counts := []int{1, min(hint, most), most}
	for power := 2; power < most; power *= 2 {
		counts = append(counts, power, min(power+power/2, most))
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}
