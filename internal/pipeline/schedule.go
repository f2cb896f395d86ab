package pipeline

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/timelimit"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/pipeline/outfile"
	"github.com/pathtune/pathtune/internal/report"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/transform"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

// Schedule asks for one of two things: places for a graph's tasks on processors, or for the ranks of MPI programs on
// nodes. The inputs, the algorithm and the flags tell which.
type Schedule struct {
	Platform   Platform
	Algorithm  string
	TimeLimit  time.Duration
	Evolution  sched.Evolution
	TimeModels TimeModels
	Ranks      Ranks
	// File, if not empty, gets the scheduled graph, or a page if its name says so.
	File string
}

// Run implements Request.
func (s *Schedule) Run(ctx context.Context, c *Call) error {
	if err := c.checkSideOutput(s.File); err != nil {
		return err
	}
	if _, err := outfile.FormatByName(s.File, "json", "dot", "html"); err != nil {
		return err
	}
	platforms, err := s.Platform.all()
	if err != nil {
		return err
	}

	isOnlyForRanks := slices.Contains(RankAlgorithms(), s.Algorithm) || c.Flags.Has(RankFlags...)
	if isOnlyForRanks || len(c.Inputs) > 1 {
		return s.placeRanks(ctx, c, platforms, nil)
	}

	run, err := c.read(ctx, c.Inputs[0])
	switch {
	case err != nil:
		return err
	case run.Pinned && s.Platform.Name != "" && s.Algorithm == defaultAlgorithm:
		return s.placeRanks(ctx, c, platforms, run)
	case run.Pinned:
		remedy := "with --platform and the default algorithm, whole ranks are placed on its nodes"
		return c.aboutInput(fmt.Errorf("%w; %s", advisor.ErrPinned, remedy))
	}
	return s.scheduleTasks(ctx, c, platforms, run)
}

func (s *Schedule) scheduleTasks(ctx context.Context, c *Call, platforms []sched.Platform, run *trace.Run) error {
	run, err := s.prepareTasks(c, run)
	if err != nil {
		return err
	}
	evolution, err := evolutionFor(s.Algorithm, s.Evolution, c.Flags)
	if err != nil {
		return err
	}
	scheduler := sched.Options{Algorithm: s.Algorithm, Seed: s.Platform.Seed, Evolution: evolution}

	ctx, stop := c.startSearch(ctx, s.TimeLimit)
	defer stop()
	schedules, searchWarnings, err := s.scheduleOnEach(ctx, run, platforms, scheduler)
	if err != nil {
		return c.aboutInput(err)
	}
	c.noteScheduling(run, s.Algorithm)
	for _, scheduled := range schedules {
		c.noteBaseline(run, scheduled.Platform)
	}

	sizing := reportdata.SizingOf(ctx, run, schedules, scheduler)
	if reportdata.IsSized(run, len(schedules)) {
		searchWarnings = withStop(ctx, searchWarnings, "it may not be known how many processors are worth having")
	}
	stop()

	chosen := reportdata.Enough(schedules).Placed
	if s.File != "" && !outfile.IsPage(s.File) {
		if err := c.writeGraph(s.File, chosen); err != nil {
			return err
		}
	}
	warnings := c.withIgnoredFlags(slices.Concat(chosen.Warnings, searchWarnings))
	return c.writeWithPage(s.page(), func(out report.Output) error {
		return report.Schedules(out, run, s.Algorithm, schedules, sizing, warnings)
	})
}

// prepareTasks returns the tasks to schedule, with their time models.
func (s *Schedule) prepareTasks(c *Call, run *trace.Run) (*trace.Run, error) {
	molding, err := s.TimeModels.molding(c.Flags)
	if err != nil {
		return nil, err
	}
	stage, err := c.extractStage(run, s.Platform.Stage, s.Algorithm)
	if err != nil {
		return nil, err
	}
	return c.mold(stage, molding)
}

// mostTasksAfterEnd is how many are still scheduled on further platforms, in all, once the time is up.
// It is a judgement: a few tenths of a second.
const mostTasksAfterEnd = 20_000

// scheduleOnEach takes the run's own processors if there are no platforms.
func (s *Schedule) scheduleOnEach(
	ctx context.Context, run *trace.Run, platforms []sched.Platform, scheduler sched.Options,
) (schedules []reportdata.Scheduled, warnings []trace.Warning, _ error) {
	isAskedFor := platforms != nil
	if !isAskedFor {
		own, err := advisor.PlatformOf(run)
		if err != nil {
			return nil, nil, err
		}
		platforms = []sched.Platform{own}
	}

	ctx, stopAll := timelimit.Share(ctx, mainShareIf(reportdata.IsSized(run, len(platforms))))
	defer stopAll()
	for i, platform := range platforms {
		if i > 0 && (len(platforms)-i)*run.Graph.Len() > mostTasksAfterEnd && ctx.Err() != nil {
			return schedules, []trace.Warning{searchStopped("these are the best schedules found, and the others are missing")}, nil
		}
		platform = s.Platform.inUnitOf(run, platform)
		search, stop := timelimit.Share(ctx, 1/float64(len(platforms)-i))
		schedule, placed, err := advisor.Reschedule(search, run, advisor.Rescheduling{Platform: platform, Scheduler: scheduler})
		wasStopped := search.Err() != nil
		stop()
		if err != nil {
			return nil, nil, err
		}
		if wasStopped && !schedule.Optimal {
			warnings = []trace.Warning{searchStopped("this is the best schedule found until then")}
		}

		scheduled := reportdata.Scheduled{Schedule: schedule, Platform: platform, Placed: placed}
		scheduled.Baseline, err = baselineOf(run, scheduled, isAskedFor)
		if err != nil {
			return nil, nil, err
		}
		schedules = append(schedules, scheduled)
	}
	return schedules, warnings, nil
}

// baselineOf returns the makespan that other commands give the run on a schedule's platform, or nil if they schedule it too.
func baselineOf(run *trace.Run, scheduled reportdata.Scheduled, isPlatformAskedFor bool) (*float64, error) {
	asItIs, err := transform.AsItIs(run, scheduled.Platform)
	hasSpareProcessors := len(scheduled.Platform.Processors) > len(run.Graph.Processors())
	if !isPlatformAskedFor && hasSpareProcessors { // on which its unplaced tasks run as they do now
		asItIs = run
	}

	// A run without transfers cannot be compared with a schedule that has them.
	if asItIs == nil || graph.Of(asItIs.Graph).HasMaster() != graph.Of(scheduled.Placed.Graph).HasMaster() {
		return nil, err
	}
	return new(asItIs.Graph.Makespan()), err
}

// page returns the File if that is one, and otherwise "".
func (s *Schedule) page() string {
	if outfile.IsPage(s.File) {
		return s.File
	}
	return ""
}
