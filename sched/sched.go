// Package sched places a workload's tasks on a platform's processors.
//
// [Run] makes a [Schedule] with one of the [Algorithms], [Validate] checks any schedule,
// and [Schedule.Placed] turns it into what compiles to a graph for the advisor.
package sched

import (
	"context"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/exact"
	"github.com/pathtune/pathtune/sched/internal/list"
	"github.com/pathtune/pathtune/sched/internal/search"
	"github.com/pathtune/pathtune/taskgraph"
)

// algorithms is the one place to add a family to. The first is the default.
var algorithms = slices.Concat([]core.Named{{Name: "best", Run: search.Best}, {Name: "exact", Run: exact.Solve}}, list.All)

// Algorithms returns the names that Options.Algorithm takes, the default first.
func Algorithms() []string {
	names := make([]string, len(algorithms))
	for i, a := range algorithms {
		names[i] = a.Name
	}
	return names
}

// Options adjust Run. The zero value gives the defaults.
type Options struct {
	Algorithm string
	Seed      uint64
}

// Schedule says where and when each job of a workload runs.
type Schedule struct {
	// Slots has one for each of the workload's Jobs.
	Slots    []Slot
	Makespan float64
	// LowerBound is a length that no schedule on that platform can beat, and Optimal is set if this one meets it.
	LowerBound float64
	Optimal    bool
}

// Slot is a job's place. The job holds all of its Processors, which index the platform's, and the first handles its edges.
type Slot struct {
	Processors    []int
	Start, Finish float64
}

// Run schedules a workload. If the context ends first, it returns the best complete schedule that it can give at once.
func Run(ctx context.Context, workload *taskgraph.Workload, platform Platform, options Options) (*Schedule, error) {
	index := max(0, slices.Index(Algorithms(), options.Algorithm))
	if options.Algorithm != "" && algorithms[index].Name != options.Algorithm {
		return nil, fmt.Errorf("there is no algorithm %q", options.Algorithm)
	}
	p, jobs, err := newProblem(workload, platform)
	if err != nil {
		return nil, err
	}
	if len(jobs) == 0 {
		return &Schedule{Optimal: true}, nil
	}
	result := algorithms[index].Run(ctx, p, options.Seed)
	if result.LowerBound == 0 {
		result.LowerBound = p.LowerBound()
	}
	s := &Schedule{Slots: make([]Slot, len(jobs)), Makespan: result.Makespan, LowerBound: result.LowerBound, Optimal: result.IsProved()}
	if s.Optimal {
		s.LowerBound = s.Makespan
	}
	for task, job := range jobs {
		start := result.Start[task]
		s.Slots[job] = Slot{Processors: result.Processor[task : task+1 : task+1], Start: start, Finish: start + p.Cost(task, result.Processor[task])}
	}
	if err := Validate(workload, platform, s); err != nil {
		return nil, fmt.Errorf("%s made a faulty schedule: %w", algorithms[index].Name, err)
	}
	return s, nil
}
