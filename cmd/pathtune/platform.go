package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/trace"
)

// platformFlags are --processors, --platform and --seed.
type platformFlags struct {
	counts []int
	path   string
	seed   uint64
}

func addPlatform(cmd *cobra.Command, countsUsage string) *platformFlags {
	f := &platformFlags{}
	addFlag(cmd, &f.counts, flagSpec{"processors", "N", "", countsUsage}, parseProcessorCounts)
	cmd.Flags().StringVar(&f.path, "platform", "", "schedule on the processors of this JSON `FILE`, or on the cluster chti or grelon")
	cmd.Flags().Uint64Var(&f.seed, "seed", 1, "the same seed gives the same schedule")
	cmd.MarkFlagsMutuallyExclusive("processors", "platform")
	return f
}

func parseProcessorCounts(text string) ([]int, error) {
	var counts []int
	for item := range strings.SplitSeq(text, ",") {
		count, err := strconv.Atoi(strings.TrimSpace(item))
		if err != nil || count < 1 || count > sched.MaxProcessors {
			return nil, fmt.Errorf("a number of processors is whole, and from 1 to %d", sched.MaxProcessors)
		}
		counts = append(counts, count)
	}
	slices.Sort(counts)
	return slices.Compact(counts), nil
}

// platforms returns none if no flag gives any.
func (f *platformFlags) platforms() (platforms []sched.Platform, err error) {
	for _, count := range f.counts {
		platforms = append(platforms, sched.Uniform(count))
	}
	if f.path == "" {
		return platforms, nil
	}
	if cluster, isKnown := f.cluster(); isKnown {
		return []sched.Platform{cluster}, nil
	}
	platform, err := readFile(f.path, sched.ReadPlatform)
	return []sched.Platform{platform}, err
}

// cluster returns the one that --platform names, unless a file has that name.
func (f *platformFlags) cluster() (sched.Platform, bool) {
	if info, err := os.Stat(f.path); err == nil && !info.IsDir() {
		return sched.Platform{}, false
	}
	return sched.Cluster(f.path)
}

// suited leaves out a cluster's speed in flop if the run's times are seconds already.
func (f *platformFlags) suited(platform sched.Platform, run *trace.Run) sched.Platform {
	if _, isCluster := f.cluster(); isCluster && run.Unit == "s" {
		return sched.Uniform(len(platform.Processors))
	}
	return platform
}

// rescheduling is for the commands that take one platform at most.
func (f *platformFlags) rescheduling(algorithm string) (advisor.Rescheduling, error) {
	r := advisor.Rescheduling{Scheduler: sched.Options{Algorithm: algorithm, Seed: f.seed}}
	platforms, err := f.platforms()
	if len(platforms) > 1 {
		return r, errors.New("only schedule compares several numbers of processors")
	} else if len(platforms) == 1 {
		r.Platform = platforms[0]
	}
	return r, err
}

// place schedules the run with the default algorithm, if a platform is given. Equal processors are dealt by a workflow's own engine.
func (f *platformFlags) place(cmd *cobra.Command, run *trace.Run) (*trace.Run, error) {
	r, err := f.rescheduling("")
	if err != nil || len(r.Platform.Processors) == 0 {
		return run, err
	}
	if r.Platform = f.suited(r.Platform, run); run.Workflow != nil && f.path == "" {
		dealt, err := run.OnCores(len(r.Platform.Processors))
		return dealt, aboutInput(cmd, err)
	}
	_, placed, err := advisor.Reschedule(cmd.Context(), run, r)
	return placed, aboutInput(cmd, err)
}

// aboutInput makes an error one of the command's INPUT.
func aboutInput(cmd *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return inputError{fmt.Errorf("%s: %w", cmd.Flags().Arg(0), err)}
}

func algorithmWords() (words []meaning[string]) {
	for _, name := range sched.Algorithms() {
		words = append(words, word(name, name))
	}
	return words
}
