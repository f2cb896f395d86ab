package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/sched"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// platformFlags say what to schedule, and on what.
type platformFlags struct {
	counts    []int
	path      string
	seed      uint64
	bandwidth float64
	stage     []string
}

func addPlatform(cmd *cobra.Command, countsUsage string) *platformFlags {
	f := &platformFlags{}
	addFlag(cmd, &f.counts, flagSpec{"processors", "N", "", countsUsage}, parseProcessorCounts)
	cmd.Flags().StringVar(&f.path, "platform", "", "schedule on the processors of this JSON `FILE`, or on the cluster chti or grelon")
	cmd.Flags().Uint64Var(&f.seed, "seed", 1, "the same seed gives the same schedule")
	addFlag(cmd, &f.bandwidth, flagSpec{"bandwidth", "BYTES", "", "what the link to each of the --processors carries in a second, such as 125MB"}, parseBandwidth)
	cmd.Flags().StringArrayVar(&f.stage, "stage", nil, "take only the tasks of this `TYPE`, which a master sends their files; may be repeated")
	cmd.MarkFlagsMutuallyExclusive("processors", "platform")
	cmd.MarkFlagsMutuallyExclusive("bandwidth", "platform")
	return f
}

var bandwidthPattern = regexp.MustCompile(`^(?i)(.*?\d) ?(?:([kmg])(i?))?((?-i:B|bit|b))?(?:/s)?$`)

// parseBandwidth takes 1MB for a million bytes, 1MiB for 2^20, and 1Mbit or 1Mb for a million bits.
func parseBandwidth(text string) (float64, error) {
	if match := bandwidthPattern.FindStringSubmatch(text); match != nil {
		value, err := units.ParseNumber(match[1])
		if base := map[bool]float64{false: 1000, true: 1024}[match[3] != ""]; match[2] != "" {
			value *= math.Pow(base, float64(1+strings.Index("kmg", strings.ToLower(match[2]))))
		}
		if strings.HasPrefix(match[4], "b") {
			value /= 8
		}
		if err == nil && value > 0 {
			return value, nil
		}
	}
	return 0, errors.New("it must be above 0, such as 125MB, 1Gbit or 2.5")
}

// staged returns the tasks of --stage. An algorithm that sends files gets a stage in any case.
func (f *platformFlags) staged(cmd *cobra.Command, run *trace.Run, algorithm string) (*trace.Run, error) {
	needsOne := slices.Contains(sched.Algorithms(sched.SharedFiles), algorithm) && !run.Pinned
	if dependencies, _ := run.Graph.EdgeCount(); f.stage == nil && (!needsOne || dependencies == 0) {
		return run, nil
	}
	staged, err := advisor.Stage(run, f.stage...)
	if errors.As(err, new(*advisor.NameError)) {
		return nil, err
	}
	return staged, aboutInput(cmd, err)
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
		platform := sched.Uniform(count)
		for i := range platform.Processors {
			platform.Processors[i].Bandwidth = f.bandwidth
		}
		platforms = append(platforms, platform)
	}
	if f.bandwidth > 0 && f.counts == nil {
		return nil, errors.New("--bandwidth goes with --processors")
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
	if err == nil {
		run, err = f.staged(cmd, run, "")
	}
	if err != nil || len(r.Platform.Processors) == 0 && f.stage == nil && !waitsForWorkers(run) {
		return run, err
	}
	if r.Platform = f.suited(r.Platform, run); replay.TraitsOf(run).SharesCores && f.path == "" && f.bandwidth == 0 {
		dealt, err := run.OnCores(len(r.Platform.Processors))
		return dealt, aboutInput(cmd, err)
	}
	_, placed, err := advisor.Reschedule(cmd.Context(), run, r)
	return placed, aboutInput(cmd, err)
}

// waitsForWorkers reports whether a graph names workers and files, and has not been scheduled yet.
func waitsForWorkers(run *trace.Run) bool {
	if run.Pinned || len(run.Graph.Processors()) == 0 {
		return false
	}
	workload, placement := run.Workload()
	return sched.SendsFiles(workload, "") && !slices.ContainsFunc(placement.Processors, func(p taskgraph.Processor) bool { return len(p.Jobs) > 0 })
}

// aboutInput makes an error one of the command's INPUT.
func aboutInput(cmd *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return inputError{fmt.Errorf("%s: %w", cmd.Flags().Arg(0), err)}
}
