package sched

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/taskgraph"
)

// Options adjust Run. The zero value gives the defaults.
type Options struct {
	Algorithm string
	Seed      uint64
	// Evolution, if not nil, replaces the algorithm's Preset.
	Evolution *Evolution
}

// Schedule says where and when each job of a workload runs.
type Schedule struct {
	// Slots has one for each of the workload's Jobs.
	Slots    []Slot
	Makespan float64
	// LowerBound is a length that no schedule on that platform can beat, and Optimal is set if this one meets it.
	// For a Sequential algorithm other than best, both speak of schedules that give each job one processor.
	LowerBound float64
	Optimal    bool
	// Layers is nil unless the schedule is that of anticipated.
	Layers []Layer
	// Transfers is nil unless a master sends the input files. Then it has all of them, in order.
	Transfers []Transfer
}

// Layer is some jobs that do not depend on each other, and that all end before those of the next layer start.
type Layer struct {
	Jobs []int
	// Migratable is how many of them could leave the first node, and Migrated how many did.
	Migratable, Migrated int
	Start, Finish        float64
	// Bound is how many times its optimum the layer takes at most, or 0 where the conditions for that do not hold.
	Bound float64
}

// Slot is a job's place. The job holds all of its Processors, which index the platform's, and the first handles its edges.
type Slot struct {
	Processors    []int
	Start, Finish float64
}

// Run schedules a workload. If the context ends first, it returns the best complete schedule that it can give at once.
func Run(ctx context.Context, workload *taskgraph.Workload, platform Platform, options Options) (*Schedule, error) {
	if err := platform.Check(); err != nil {
		return nil, err
	}
	if platform.hasNetwork() {
		return nil, errors.New("the platform's hubs, nodes' latencies and switch delay are modelled only for placing the ranks of MPI programs")
	}
	var s *Schedule
	var err error
	if SendsFiles(workload, options.Algorithm) {
		s, err = sendFiles(ctx, workload, platform, options.Algorithm)
	} else if s, err = withEdges(ctx, workload, platform, options); err == nil && platform.Nodes != nil && cmp.Or(options.Algorithm, Algorithms()[0]) == Algorithms()[0] {
		s = onSimplerPlatforms(ctx, workload, platform, options, s)
	}
	if err != nil {
		return nil, err
	}
	if err := Validate(workload, platform, s); err != nil {
		return nil, fmt.Errorf("%s made a faulty schedule: %w", cmp.Or(options.Algorithm, Algorithms()[0]), err)
	}
	return s, nil
}

func withEdges(ctx context.Context, workload *taskgraph.Workload, platform Platform, options Options) (*Schedule, error) {
	algorithm, family, err := findAlgorithm(options.Algorithm)
	if err != nil {
		return nil, err
	}
	evolution := *cmp.Or(options.Evolution, new(Preset(algorithm.Name)))
	if err := evolution.Check(); err != nil {
		return nil, err
	}
	isBest := algorithm.Name == Algorithms()[0]
	p, jobs, err := newProblem(workload, platform, isBest || family != Sequential)
	if err != nil {
		return nil, err
	}
	if len(jobs) == 0 {
		return &Schedule{Optimal: true}, nil
	}
	if err := family.check(p); err != nil && !isBest {
		return nil, fmt.Errorf("%s %w", algorithm.Name, err)
	}
	p.Evolution = core.Evolution(evolution)
	result := algorithm.Run(ctx, p, options.Seed)
	if result.LowerBound == 0 || p.HasNodes() {
		result.LowerBound = lowerBound(p, result)
	}
	return newSchedule(p, jobs, result), nil
}

func newSchedule(p *core.Problem, jobs []int, result core.Result) *Schedule {
	s := &Schedule{Slots: make([]Slot, len(jobs)), Makespan: result.Makespan, LowerBound: result.LowerBound, Optimal: result.IsProved()}
	if s.Optimal {
		s.LowerBound = s.Makespan
	}
	for task, job := range jobs {
		if start := result.Start[task]; result.Processors != nil {
			s.Slots[job] = Slot{Processors: result.Processors[task], Start: start, Finish: result.Finish[task]}
		} else {
			s.Slots[job] = Slot{Processors: result.Processor[task : task+1 : task+1], Start: start, Finish: start + p.Cost(task, result.Processor[task])}
		}
	}
	for _, layer := range result.Layers {
		for i, task := range layer.Jobs {
			layer.Jobs[i] = jobs[task]
		}
		s.Layers = append(s.Layers, Layer(layer))
	}
	return s
}
