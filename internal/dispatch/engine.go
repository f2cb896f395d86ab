// Package dispatch models who hands out work: a workflow's engine, which starts each ready job as soon as there is room for it,
// and a task farm's master.
//
// The report's sliders repeat both in internal/report/html/web, and a test holds the two together.
package dispatch

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// MaxCores is the most that all pools together may have.
const MaxCores = 1 << 16

// Rules say how much an engine runs at once, and what goes first.
type Rules struct {
	Pools  []Pool
	Quotas []Quota
	// Claims has one for each job.
	Claims []Claim
}

// Pool is a machine, or several among which the engine chooses freely. With 0 Cores it has room for everything.
type Pool struct {
	Name  string
	Cores int
}

// Quota is the most jobs of one type that run at once, whatever cores are free. Those jobs are all of one pool.
type Quota struct {
	Name string
	Jobs int
}

// Claim is what a job asks of the engine.
type Claim struct {
	Pool  int32
	Quota int32 // or taskgraph.None
	// Rank orders the jobs that wait, the lowest first. Of equals, the one that was ready first goes first.
	Rank int32
	// Patience is how long the job waits in all while there is room for it. It holds no core meanwhile.
	Patience float64
	// Unheld is the part of the job's fixed time that stands for that patience, and so is not spent on its cores.
	Unheld float64
}

// Unlimited returns rules under which so many jobs never wait for room.
func Unlimited(jobs int) *Rules {
	return &Rules{Pools: []Pool{{}}, Claims: slices.Repeat([]Claim{{Quota: taskgraph.None}}, jobs)}
}

// Cores returns those of all pools that have a limit.
func (r *Rules) Cores() (cores int) {
	for _, pool := range r.Pools {
		cores += pool.Cores
	}
	return cores
}

// Check reports more cores than the limit.
func (r *Rules) Check() error {
	for _, pool := range r.Pools {
		if pool.Cores > MaxCores || r.Cores() > MaxCores {
			return fmt.Errorf("the run has more than the limit of %d cores", MaxCores)
		}
	}
	return nil
}

// Greedy returns the rules without patience.
func (r *Rules) Greedy() *Rules {
	greedy := &Rules{Pools: r.Pools, Quotas: r.Quotas, Claims: make([]Claim, len(r.Claims))}
	for job, claim := range r.Claims {
		greedy.Claims[job] = Claim{Pool: claim.Pool, Quota: claim.Quota, Rank: claim.Rank}
	}
	return greedy
}

// Merged returns the rules with one pool for all jobs.
func (r *Rules) Merged(cores int) *Rules {
	merged := &Rules{Pools: []Pool{{Cores: cores}}, Quotas: r.Quotas, Claims: slices.Clone(r.Claims)}
	for job := range merged.Claims {
		merged.Claims[job].Pool = 0
	}
	return merged
}

// Engine is a workload under rules. A job without work only joins others, and takes no room. Delays are not modelled.
type Engine struct {
	*Rules
	Before, After graph.Groups // by job: those that it depends on, and those that depend on it
	// Held is how many cores each job takes: 0 for a join, and at most all of its pool.
	Held []int32
}

// NewEngine takes a workload that has been checked.
func NewEngine(w *taskgraph.Workload, rules *Rules) *Engine {
	from, to := func(i int) int { return w.Dependencies[i].From }, func(i int) int { return w.Dependencies[i].To }
	e := &Engine{
		Rules: rules, Held: make([]int32, len(w.Jobs)),
		Before: graph.GroupBy(len(w.Jobs), len(w.Dependencies), to).Mapped(from),
		After:  graph.GroupBy(len(w.Jobs), len(w.Dependencies), from).Mapped(to),
	}
	for i, job := range w.Jobs {
		if len(job.Work) > 0 {
			e.Held[i] = int32(min(max(job.Cores, 1), rules.Pools[rules.Claims[i].Pool].Cores))
		}
	}
	return e
}

// Under returns the engine with other rules, which must give each job as many cores.
func (e *Engine) Under(rules *Rules) *Engine {
	other := *e
	other.Rules = rules
	return &other
}

// Timetable says when each job holds its cores.
type Timetable struct {
	Start, Finish []float64 // by job
	// Order has the jobs as they start, each after all that it depends on.
	Order    []int32
	Makespan float64
}

// LatestOf returns when the last of some jobs ends, or 0.
func (t *Timetable) LatestOf(jobs []int32) (finish float64) {
	for _, job := range jobs {
		finish = max(finish, t.Finish[job])
	}
	return finish
}

// Durations returns the time of each of a workload's jobs.
func Durations(w *taskgraph.Workload) []float64 {
	durations := make([]float64, len(w.Jobs))
	for i, job := range w.Jobs {
		durations[i] = job.Time()
	}
	return durations
}

// TasksByJob is the inverse of Graph.Job.
func TasksByJob(g *taskgraph.Graph) []taskgraph.Task {
	tasks := make([]taskgraph.Task, g.Len())
	for t := range g.Tasks() {
		tasks[g.Job(t)] = t
	}
	return tasks
}
