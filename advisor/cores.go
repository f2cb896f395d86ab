package advisor

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// TypeCores is how many cores the moldable tasks of one type get.
type TypeCores struct {
	Type  string
	Tasks int
	// Now is their median before, and the other three are those of the new schedule.
	Now, Least, Median, Most int
	// ForEngine is one number for all of them that does best if a workflow's engine keeps choosing the order, or else 0.
	ForEngine int

	jobs []int
	time float64
}

func isMoldable(w *taskgraph.Workload) bool {
	return slices.ContainsFunc(w.Jobs, func(job taskgraph.Job) bool { return job.Scaling != nil })
}

// rigid returns the workload with every job held to its present cores.
func rigid(w *taskgraph.Workload) *taskgraph.Workload {
	w = w.WithJobs(slices.Clone(w.Jobs))
	for i := range w.Jobs {
		w.Jobs[i].Scaling = nil
	}
	return w
}

// coresByType compares two runs of the same jobs. The types with most time come first.
func coresByType(before, after *trace.Run) []TypeCores {
	now, _ := before.Workload()
	then, _ := after.Workload()
	var types []TypeCores
	index := map[string]int{}
	for i, job := range now.Jobs {
		if kind := now.TypeOf(i); job.Scaling != nil {
			if _, known := index[kind]; !known {
				index[kind], types = len(types), append(types, TypeCores{Type: kind})
			}
			t := &types[index[kind]]
			t.jobs, t.time = append(t.jobs, i), t.time+job.Time()
		}
	}
	for i := range types {
		t := &types[i]
		sorted := func(w *taskgraph.Workload) []int {
			cores := make([]int, len(t.jobs))
			for i, job := range t.jobs {
				cores[i] = max(w.Jobs[job].Cores, 1)
			}
			slices.Sort(cores)
			return cores
		}
		cores, n := sorted(then), len(t.jobs)
		t.Tasks, t.Now, t.Least, t.Median, t.Most = n, sorted(now)[n/2], cores[0], cores[n/2], cores[n-1]
	}
	slices.SortFunc(types, func(a, b TypeCores) int { return cmp.Or(cmp.Compare(b.time, a.time), cmp.Compare(a.Type, b.Type)) })
	return types
}

// chooseForEngine sets ForEngine, one type after another, and returns the makespan. An engine takes no schedule,
// but it does take a number of cores for each step. A type keeps its cores unless others gain half a percent.
func chooseForEngine(ctx context.Context, w *taskgraph.Workload, run *trace.Run, types []TypeCores) float64 {
	const worthwhile, mostWork, fewestDeals = 0.995, 4_000_000, 16 // work is tasks dealt
	trial, dealsLeft, widest := w.WithJobs(slices.Clone(w.Jobs)), max(fewestDeals, mostWork/len(w.Jobs)), 0
	for _, host := range replay.TraitsOf(run).Hosts {
		widest = max(widest, host.Cores)
	}
	deal := func() float64 {
		dealsLeft--
		return replay.MakespanOnHosts(run, trial)
	}
	give := func(t *TypeCores, cores int) {
		for _, job := range t.jobs {
			if trial.Jobs[job] = w.Jobs[job]; cores > 0 {
				trial.Jobs[job] = w.OnCores(job, min(cores, cmp.Or(w.Jobs[job].Scaling.MaxCores, cores), cmp.Or(replay.HostOf(run, job).Cores, cores)))
			}
		}
	}
	best := deal()
	for isBetter := true; isBetter; {
		isBetter = false
		for i := range types {
			t := &types[i]
			for _, cores := range coreCounts(min(widest, cmp.Or(w.Jobs[t.jobs[0]].Scaling.MaxCores, widest)), t.Median) {
				if dealsLeft <= 0 || ctx.Err() != nil {
					break
				}
				give(t, cores)
				if makespan := deal(); makespan < worthwhile*best {
					best, t.ForEngine, isBetter = makespan, cores, true
				}
			}
			give(t, t.ForEngine)
		}
	}
	for i := range types {
		types[i].ForEngine = cmp.Or(types[i].ForEngine, types[i].Now)
	}
	return best
}

// coreCounts returns those worth trying: 1, 2, 3, 4, 6, 8, 12 and so on, the most, and a hint.
func coreCounts(most, hint int) []int {
	counts := []int{1, min(hint, most), most}
	for power := 2; power < most; power *= 2 {
		counts = append(counts, power, min(power+power/2, most))
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}
