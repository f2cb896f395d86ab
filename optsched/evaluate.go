package optsched

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// limits are the paper's bounds on the share that may come off a task.
var limits = [...]float64{0.10, 0.15, 0.20, 0.25}

// mainLimit is the index of the limit at which the paper looks closer, 15%.
const mainLimit = 1

// optimalScheduler stands in for the optimal schedules that came with the original test bench.
const optimalScheduler = "exact"

var schedulers = []string{"hlfet", "ish", "mcp", "etf", "dls", "last", "heft", "cpop", optimalScheduler}

// defaultTimeLimit proves all but one of the 9,600 optimal schedules of the paper's subset (docs/benchmarks.md).
const defaultTimeLimit = time.Second

// Options adjust Evaluate. The zero value is the paper's evaluation.
type Options struct {
	// Processors are the numbers of equal processors to schedule on. The default is 2 and 4.
	Processors []int
	// TimeLimit bounds each search for an optimal schedule, and each loop of tuning and rescheduling. The default is a second.
	TimeLimit time.Duration
	// Seed is for the schedulers that draw random numbers.
	Seed uint64
}

// Case is one schedule of a graph, with what tuning gains on it.
type Case struct {
	Processors int `json:"processors"`
	// Scheduler is the name of an algorithm of package sched.
	Scheduler string  `json:"scheduler"`
	Makespan  float64 `json:"makespan"`
	// Proved is set if no schedule is shorter.
	Proved bool `json:"proved"`

	// PathTasks is the number of tasks on the critical path.
	PathTasks int `json:"path_tasks"`
	// TaskShare is the share of the critical path that is spent in tasks. The rest is the delay of edges.
	TaskShare float64 `json:"task_share"`
	// Tied is set if there are several critical paths.
	Tied bool `json:"tied"`

	// Gains are those of the path method, where up to 10, 15, 20 and 25% may come off each task.
	// The fields that follow are all for 15%.
	Gains [4]float64 `json:"gains"`
	// Recommended is the number of tasks that the path method tunes.
	Recommended int `json:"recommended"`
	// AtLimit is the number of those that it tunes as far as is allowed.
	AtLimit int `json:"at_limit"`
	// ExactGain is the most that tuning can gain on this schedule.
	ExactGain float64 `json:"exact_gain"`
	// LoopGain is what tuning and rescheduling gain in turn, with the same scheduler.
	LoopGain float64 `json:"loop_gain"`
}

// Evaluate schedules a graph with eight heuristics and with the exact search, on each number of processors, and returns
// a Case for each schedule. If the context ends first, it returns the context's error.
func Evaluate(ctx context.Context, run *trace.Run, options Options) ([]Case, error) {
	if len(options.Processors) == 0 {
		options.Processors = []int{2, 4}
	}
	timeLimit := cmp.Or(options.TimeLimit, defaultTimeLimit)

	var cases []Case
	for _, processors := range options.Processors {
		if processors < 1 || processors > sched.MaxProcessors {
			return nil, fmt.Errorf("a number of processors is from 1 to %d, and not %d", sched.MaxProcessors, processors)
		}
		for _, scheduler := range schedulers {
			scheduling := advisor.Rescheduling{
				Platform:  sched.Uniform(processors),
				Scheduler: sched.Options{Algorithm: scheduler, Seed: options.Seed},
			}
			evaluated, err := evaluateCase(ctx, run, scheduling, timeLimit)
			if err != nil {
				return nil, err
			}
			cases = append(cases, evaluated)
		}
	}

	// A search that is cut short returns its best so far and no error, and that must not pass for a result.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return cases, nil
}

func evaluateCase(ctx context.Context, run *trace.Run, scheduling advisor.Rescheduling, timeLimit time.Duration) (Case, error) {
	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	schedule, placed, err := advisor.Reschedule(limited, run, scheduling)
	if err != nil {
		return Case{}, err
	}
	// The paper's limits hold for every task, whatever a graph's file says.
	placed.Limits = nil

	result := Case{
		Processors: len(scheduling.Platform.Processors),
		Scheduler:  scheduling.Scheduler.Algorithm,
		Proved:     schedule.Optimal,
	}
	result.measureCriticalPath(placed)
	if err := result.measurePathMethod(ctx, placed); err != nil {
		return Case{}, err
	}
	result.LoopGain, err = loopGain(ctx, placed, scheduling, timeLimit)
	return result, err
}

func (c *Case) measureCriticalPath(placed *trace.Run) {
	path := advisor.FindCriticalPath(placed, advisor.PathOptions{})
	c.Makespan = path.Makespan
	c.PathTasks = len(path.Tasks)
	c.Tied = path.Paths.Count > 1
	if path.Makespan > 0 {
		c.TaskShare = 1 - path.Delay/path.Makespan
	}
}

func (c *Case) measurePathMethod(ctx context.Context, placed *trace.Run) error {
	for i, limit := range limits {
		plan, err := advisor.Advise(ctx, placed, tuningEveryTask(advisor.PathMethod, limit))
		if err != nil {
			return err
		}
		c.Gains[i] = plan.Gain()
		if i != mainLimit {
			continue
		}

		c.ExactGain = advisor.Prediction{Makespan: plan.Makespan, Predicted: plan.Floor}.Gain()
		c.Recommended = len(plan.Recommendations)
		for _, task := range plan.Recommendations {
			if task.Improvement >= task.Limit {
				c.AtLimit++
			}
		}
	}
	return nil
}

func loopGain(ctx context.Context, placed *trace.Run, scheduling advisor.Rescheduling, timeLimit time.Duration) (float64, error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	plan, err := advisor.AdviseAndReschedule(ctx, placed, tuningEveryTask(advisor.ExactMethod, limits[mainLimit]), scheduling)
	if err != nil {
		return 0, err
	}
	return plan.Gain(), nil
}

// tuningEveryTask lets any number of tasks be tuned, each on its own, as in the paper.
func tuningEveryTask(method advisor.Method, limit float64) advisor.Options {
	return advisor.Options{By: taskgraph.ByTask, Method: method, MaxImprovement: limit, Solver: lp.Auto()}
}
