package transform

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

// Baseline returns the run on a platform before any advice, which is what every command measures gains against.
// That is the run AsItIs there, or else its schedule by the default algorithm.
func Baseline(ctx context.Context, run *trace.Run, platform sched.Platform, seed uint64) (_ *trace.Run, isScheduled bool, _ error) {
	asItIs, err := AsItIs(run, platform)
	if err != nil || asItIs != nil {
		return asItIs, false, err
	}
	_, placed, err := Rescheduling{Platform: platform, Scheduler: sched.Options{Seed: seed}}.Schedule(ctx, run)
	return placed, true, err
}

// AsItIs returns the run on a platform if that takes no scheduler, and otherwise nil.
// On its own processors it is the run itself, and on other plain cores a workflow's engine chooses the order.
func AsItIs(run *trace.Run, platform sched.Platform) (*trace.Run, error) {
	switch {
	case run.Pinned:
		return nil, ErrPinned
	case isOwn(run, platform):
		return run, nil
	case NeedsNoScheduler(run, platform):
		return run.OnCores(len(platform.Processors))
	}
	return nil, nil
}

// NeedsNoScheduler reports whether there is a run AsItIs on a platform.
func NeedsNoScheduler(run *trace.Run, platform sched.Platform) bool {
	return len(platform.Processors) > 0 && isOnlyCores(platform) && replay.TraitsOf(run).SharesCores || isOwn(run, platform)
}

func isOnlyCores(platform sched.Platform) bool {
	plain := sched.Uniform(len(platform.Processors))
	return platform.Latency == 0 && platform.Nodes == nil && slices.Equal(platform.Processors, plain.Processors)
}

// isOwn reports whether all of a run's tasks have their places on such a platform, whatever its processors are called.
func isOwn(run *trace.Run, platform sched.Platform) bool {
	_, placement := run.Workload()
	own := sched.PlatformOf(placement)
	areAlike := func(a, b sched.Processor) bool {
		return cmp.Or(a.Speed, 1) == cmp.Or(b.Speed, 1) && a.Bandwidth == b.Bandwidth
	}
	isSame := platform.Nodes == nil && platform.Latency == own.Latency && slices.EqualFunc(platform.Processors, own.Processors, areAlike)
	return isSame && len(own.Processors) > 0 && len(unplacedJobs(run)) == 0
}
