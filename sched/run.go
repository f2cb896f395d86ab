package sched

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/pathtune/pathtune/sched/internal/core"
	"github.com/pathtune/pathtune/sched/internal/list"
	"github.com/pathtune/pathtune/taskgraph"
)

// Options adjust Run. The zero value gives the defaults.
type Options struct {
	Algorithm string
	Seed      uint64
	// Evolution, if not nil, replaces the algorithm's Preset.
	Evolution *Evolution
}

// Run schedules a workload. If the context ends first, it returns the best complete schedule that it can give at once.
func Run(ctx context.Context, workload *taskgraph.Workload, platform Platform, options Options) (*Schedule, error) {
	if err := platform.Check(); err != nil {
		return nil, err
	}
	if platform.hasNetwork() {
		return nil, errors.New("the platform's hubs, nodes' latencies and switch delay " +
			"are modelled only for placing the ranks of MPI programs")
	}

	if err := checkDemands(workload, len(platform.Processors)); err != nil {
		return nil, err
	}

	s, err := runUnchecked(ctx, workload, platform, options)
	if err != nil {
		return nil, err
	}
	if err := Validate(workload, platform, s); err != nil {
		return nil, fmt.Errorf("%s made a faulty schedule: %w", cmp.Or(options.Algorithm, defaultAlgorithm), err)
	}
	return s, nil
}

func runUnchecked(ctx context.Context, workload *taskgraph.Workload, platform Platform, options Options) (*Schedule, error) {
	if goesBeyondProcessors(workload) && !KnowsResources(workload, platform, options.Algorithm) {
		return nil, fmt.Errorf("%s knows no resources, launch delays or hosts here: only a list scheduler does, on nodes without load",
			cmp.Or(options.Algorithm, defaultAlgorithm))
	}
	if SendsFiles(workload, options.Algorithm) {
		return sendFiles(ctx, workload, platform, options.Algorithm)
	}

	s, err := scheduleGraph(ctx, workload, platform, options)
	if err != nil {
		return nil, err
	}
	if platform.Nodes != nil && isDefault(options.Algorithm) {
		s = onSimplerPlatforms(ctx, workload, platform, options, s)
	}
	return s, nil
}

// scheduleGraph runs one of the graphAlgorithms.
func scheduleGraph(ctx context.Context, workload *taskgraph.Workload, platform Platform, options Options) (*Schedule, error) {
	algorithm, err := findGraphAlgorithm(options.Algorithm)
	if err != nil {
		return nil, err
	}
	evolution := Preset(algorithm.name)
	if options.Evolution != nil {
		evolution = *options.Evolution
	}
	if err := evolution.Check(); err != nil {
		return nil, err
	}

	takesAnyProblem := isDefault(algorithm.name)
	molds := takesAnyProblem || algorithm.family != Sequential
	p, jobOf, err := newProblem(workload, platform, molds)
	if err != nil {
		return nil, err
	}
	if p.Tasks() == 0 {
		return &Schedule{Optimal: true}, nil
	}
	if err := algorithm.family.check(p); err != nil && !takesAnyProblem {
		return nil, fmt.Errorf("%s %w", algorithm.name, err)
	}

	p.Evolution = core.Evolution(evolution)
	result := algorithm.run(ctx, p, options.Seed)
	if algorithm.family == Moldable && p.NeedsBuilder() {
		result = list.HEFT(ctx, p.WithWidthsOf(result), options.Seed)
	}

	// An algorithm's own bound has the edges within a node cost time, so there it may be too high.
	if result.LowerBound == 0 || p.HasNodes() {
		result.LowerBound = lowerBound(ctx, p, result)
	}
	return newSchedule(p, jobOf, result), nil
}

// newSchedule puts a result in terms of the workload's jobs.
func newSchedule(p *core.Problem, jobOf []int, result core.Result) *Schedule {
	s := &Schedule{Slots: make([]Slot, len(jobOf)), Makespan: result.Makespan}
	s.setBound(result.LowerBound)
	for task, job := range jobOf {
		s.Slots[job] = slotOf(p, &result, task)
	}
	for _, layer := range result.Layers {
		for i, task := range layer.Jobs {
			layer.Jobs[i] = jobOf[task]
		}
		s.Layers = append(s.Layers, Layer(layer))
	}
	return s
}

func slotOf(p *core.Problem, result *core.Result, task int) Slot {
	start := result.Start[task]
	if result.Processors != nil {
		return Slot{Processors: result.Processors[task], Start: start, Finish: result.Finish[task]}
	}
	return Slot{Processors: sliceOfOne(result.Processor, task), Start: start, Finish: start + p.Cost(task, result.Processor[task])}
}

// sliceOfOne returns one element without allocating. Appending to it leaves the others as they are.
func sliceOfOne(list []int, index int) []int { return list[index : index+1 : index+1] }
