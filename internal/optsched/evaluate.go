package optsched

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/parallel"
	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/lp"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// The paper's limits, and the index of the one at which it looks closer.
var limits = [...]float64{0.10, 0.15, 0.20, 0.25}

const (
	closerLimit = 1
	optimal     = "exact"
)

var schedulers = []string{"hlfet", "ish", "mcp", "etf", "dls", "last", "heft", "cpop", optimal}

// Settings must be the same for all shards of one evaluation.
type Settings struct {
	Graphs      int     `json:"graphs"`
	Fingerprint string  `json:"fingerprint"` // of the graphs' names
	Seed        uint64  `json:"seed"`
	Processors  []int   `json:"processors"`
	MaxTasks    int     `json:"max_tasks"`
	Seconds     float64 `json:"time_limit"` // for each optimal schedule, and each loop
}

// Record is what one graph gave. It has no cases if the graph is too large.
type Record struct {
	Index int    `json:"index"`
	Graph string `json:"graph"`
	Cases []Case `json:"cases"`
}

// Case is one schedule of a graph.
type Case struct {
	Processors int     `json:"processors"`
	Scheduler  string  `json:"scheduler"`
	Makespan   float64 `json:"makespan"`
	Proved     bool    `json:"proved"`
	PathTasks  int     `json:"path_tasks"`
	TaskShare  float64 `json:"task_share"` // of the critical path, the rest being edges
	Tied       bool    `json:"tied"`
	// Gains has the path method's at each limit. The rest is at 15%.
	Gains       [len(limits)]float64 `json:"gains"`
	Recommended int                  `json:"recommended"`
	AtLimit     int                  `json:"at_limit"`
	ExactGain   float64              `json:"exact_gain"`
	LoopGain    float64              `json:"loop_gain"`
}

// Evaluate runs the graphs with the given indices on all cores, and hands each record to keep, possibly from several goroutines.
func Evaluate(ctx context.Context, inputs []bench.Input, indices []int, settings Settings, progress func(int, int64), keep func(Record) error) error {
	return parallel.ForEach(ctx, len(indices), progress, func(ctx context.Context, i int) error {
		input := inputs[indices[i]]
		run, err := input.Read()
		if err != nil {
			return err
		}
		record := Record{Index: indices[i], Graph: input.Name}
		for _, processors := range settings.Processors {
			for j := 0; j < len(schedulers) && run.Graph.Len() <= settings.MaxTasks; j++ {
				c, err := evaluate(ctx, run, processors, schedulers[j], settings)
				if err != nil {
					return fmt.Errorf("%s: %w", input.Name, err)
				}
				record.Cases = append(record.Cases, c)
			}
		}
		if err := ctx.Err(); err != nil { // its searches were cut short
			return err
		}
		return keep(record)
	})
}

func evaluate(ctx context.Context, run *trace.Run, processors int, scheduler string, settings Settings) (Case, error) {
	timeLimit := time.Duration(settings.Seconds * float64(time.Second))
	r := advisor.Rescheduling{Platform: sched.Uniform(processors), Scheduler: sched.Options{Algorithm: scheduler, Seed: settings.Seed}}
	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	schedule, placed, err := advisor.Reschedule(limited, run, r)
	if err != nil {
		return Case{}, err
	}
	placed.Limits = nil
	path := advisor.FindCriticalPath(placed, advisor.PathOptions{})
	c := Case{Processors: processors, Scheduler: scheduler, Makespan: path.Makespan, Proved: schedule.Optimal, PathTasks: len(path.Tasks), Tied: path.Paths.Count > 1}
	if path.Makespan > 0 {
		c.TaskShare = 1 - path.Delay/path.Makespan
	}
	options := advisor.Options{By: taskgraph.ByTask, Method: advisor.PathMethod, Solver: lp.Auto()}
	for i, limit := range limits {
		options.MaxImprovement = limit
		plan, err := advisor.Advise(ctx, placed, options)
		if err != nil {
			return c, err
		}
		if c.Gains[i] = plan.Gain(); i == closerLimit {
			c.Recommended, c.ExactGain = len(plan.Recommendations), advisor.Prediction{Makespan: plan.Makespan, Predicted: plan.Floor}.Gain()
			c.AtLimit = len(slices.DeleteFunc(plan.Recommendations, func(r advisor.Candidate) bool { return r.Improvement < r.Limit }))
		}
	}
	options.Method, options.MaxImprovement = advisor.ExactMethod, limits[closerLimit]
	limited, cancel = context.WithTimeout(ctx, timeLimit)
	defer cancel()
	plan, err := advisor.AdviseAndReschedule(limited, placed, options, r)
	if err != nil {
		return c, err
	}
	c.LoopGain = plan.Gain()
	return c, nil
}
