package pipeline

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/timelimit"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Platform says what to schedule, and on what. The zero value keeps all tasks, and the run's own processors.
type Platform struct {
	// ProcessorCounts gives a platform of equal processors for each number. Bandwidth is that of their links, or 0.
	ProcessorCounts []int
	Bandwidth       float64
	// Name takes the place of those two. It is the path of a platform file, or the name of a built-in cluster.
	Name string
	// Stage keeps only the tasks of these types, to which a master sends their files.
	Stage []string
	Seed  uint64
}

// defaultAlgorithm takes any input, be it tasks to schedule or ranks to place.
var defaultAlgorithm = sched.Algorithms()[0]

// all returns the platforms that are asked for, which may be none.
func (p Platform) all() ([]sched.Platform, error) {
	if p.Bandwidth > 0 && p.ProcessorCounts == nil {
		return nil, errors.New("--bandwidth goes with --processors")
	}
	if cluster, isBuiltIn := p.builtInCluster(); isBuiltIn {
		return []sched.Platform{cluster}, nil
	}
	if p.Name != "" {
		platform, err := readFile(p.Name, sched.ReadPlatform)
		return []sched.Platform{platform}, err
	}

	var platforms []sched.Platform
	for _, count := range p.ProcessorCounts {
		platform := sched.Uniform(count)
		for i := range platform.Processors {
			platform.Processors[i].Bandwidth = p.Bandwidth
		}
		platforms = append(platforms, platform)
	}
	return platforms, nil
}

// atMostOne is for the commands that do not compare platforms. If none is asked for, the result has no processors.
func (p Platform) atMostOne() (sched.Platform, error) {
	platforms, err := p.all()
	switch {
	case err != nil || len(platforms) == 0:
		return sched.Platform{}, err
	case len(platforms) > 1:
		return sched.Platform{}, errors.New("only schedule compares several numbers of processors")
	}
	return platforms[0], nil
}

// builtInCluster returns the cluster of that Name, unless a file has the name too.
func (p Platform) builtInCluster() (sched.Platform, bool) {
	info, err := os.Stat(p.Name)
	if err == nil && !info.IsDir() {
		return sched.Platform{}, false
	}
	return sched.Cluster(p.Name)
}

// inUnitOf fits a platform to a run. A built-in cluster's speed is in flop a second, so for a run whose times are
// seconds already only its number of processors counts.
func (p Platform) inUnitOf(run *trace.Run, platform sched.Platform) sched.Platform {
	_, isBuiltIn := p.builtInCluster()
	if isBuiltIn && run.Unit == "s" {
		return sched.Uniform(len(platform.Processors))
	}
	return platform
}

// place puts a run on the platform that is asked for, if any, as its transform.Baseline.
func (c *Call) place(ctx context.Context, run *trace.Run, p Platform) (*trace.Run, error) {
	platform, err := p.atMostOne()
	if err != nil {
		return nil, err
	}
	run, err = c.extractStage(run, p.Stage, defaultAlgorithm)
	if err != nil {
		return nil, err
	}
	c.noteSeed(false) // This holds unless a scheduler runs, now or later.
	if len(platform.Processors) == 0 && p.Stage == nil && !waitsForWorkers(run) {
		return run, nil
	}

	return c.baseline(ctx, run, p.inUnitOf(run, platform), p.Seed)
}

func (c *Call) baseline(ctx context.Context, run *trace.Run, platform sched.Platform, seed uint64) (*trace.Run, error) {
	ctx, stop := timelimit.Share(ctx, baselineShare)
	defer stop()
	placed, isScheduled, err := transform.Baseline(ctx, run, platform, seed)
	if err != nil {
		return nil, c.aboutInput(err)
	}
	if isScheduled {
		c.noteScheduling(run, defaultAlgorithm)
		placed.Warnings = withStop(ctx, placed.Warnings, "the schedule to start from is the best found until then")
	}
	c.noteBaseline(run, platform)
	return placed, nil
}

// waitsForWorkers reports whether a graph names workers and files, and has not been scheduled yet.
func waitsForWorkers(run *trace.Run) bool {
	if run.Pinned || len(run.Graph.Processors()) == 0 {
		return false
	}
	workload, placement := run.Workload()
	hasJobs := func(p taskgraph.Processor) bool { return len(p.Jobs) > 0 }
	return sched.SendsFiles(workload, defaultAlgorithm) && !slices.ContainsFunc(placement.Processors, hasJobs)
}

// extractStage returns the tasks of the given types as a run of their own. An algorithm that sends files takes only
// independent tasks, so if no types are given and the run has dependencies, a stage is chosen for it.
func (c *Call) extractStage(run *trace.Run, types []string, algorithm string) (*trace.Run, error) {
	sendsFiles := slices.Contains(sched.Algorithms(sched.SharedFiles), algorithm)
	if types == nil && (!sendsFiles || run.Pinned || !hasDependencies(run)) {
		return run, nil
	}
	stage, err := advisor.Stage(run, types...)
	if _, isWrongName := errors.AsType[*advisor.NameError](err); isWrongName {
		return nil, err
	}
	return stage, c.aboutInput(err)
}

func hasDependencies(run *trace.Run) bool {
	dependencies, _ := run.Graph.EdgeCount()
	return dependencies > 0
}
