package farm

import (
	"maps"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// judge takes whether the master shares the jobs. Then anyone can do them, even if chance has sorted them by their functions.
func judge(run *timeline.Run, master *timeline.Thread, phases []phase, areShared bool) pattern {
	if !run.Catalog.KnowsWildcards {
		return guess(run, master, phases)
	}
	all := slices.Concat(phases...)
	chosen, wildcards := 0, 0
	for _, asked := range all {
		if asked.choice != nil {
			chosen++
		}
		if asked.choice != nil && asked.choice.IsWildcard {
			wildcards++
		}
	}
	if !isMost(wildcards, len(all)) && (!isMost(chosen, len(all)) || !takesFirstComers(phases, run.Length())) {
		return fixedExchange
	}

	isPrompt := repliesAtOnce(run, master, all)
	dealsJobs := slices.ContainsFunc(phases, func(p phase) bool { return p.dealsJobs(isPrompt) })
	if !dealsJobs || slices.ContainsFunc(phases, phase.retiresEarly) || !areShared && runOwnCode(run, phases) {
		return ownWork
	}
	return taskFarm
}

// dealsJobs reports whether the replies bring the work. If the workers may also begin or end by themselves, it takes
// unequal numbers of jobs that no difference in their pace explains.
func (p phase) dealsJobs(isPrompt bool) bool {
	counts := slices.Collect(maps.Values(p.countsByWorker()))
	if slices.Max(counts) == 1 {
		return false
	}
	if p.isLedByMaster() {
		return isPrompt || p.leavesRounds()
	}
	return slices.Min(counts) < slices.Max(counts) && !p.hasOwnPace()
}

// isLedByMaster reports whether no worker does anything before it is sent work, or after it is told to stop.
func (p phase) isLedByMaster() bool {
	brief := p.briefTime()
	left := p.countsByWorker()
	for _, asked := range p {
		left[asked.worker]--
		beganAlone := !asked.wasSentWork && asked.timeBefore >= brief
		endsAlone := asked.isAnswered && asked.timeAfter >= brief || !asked.isAnswered && asked.timeBefore >= brief
		if beganAlone || left[asked.worker] == 0 && endsAlone {
			return false
		}
	}
	return true
}

// fewestJobsToCompare is how many each of two workers needs for their jobs to differ by more than chance. It is a judgement:
// of jobs that are dealt at random, one worker gets the four shortest of eight once in 70 times.
const fewestJobsToCompare = 4

// hasOwnPace reports whether nearly all jobs of one worker are shorter than those of another.
func (p phase) hasOwnPace() bool {
	lengths := map[int32][]int64{}
	for _, asked := range p {
		if asked.wasSentWork {
			lengths[asked.worker] = append(lengths[asked.worker], asked.timeBefore)
		}
	}

	var longest, shortest []int64
	for _, own := range lengths {
		if len(own) >= fewestJobsToCompare {
			slices.Sort(own)
			strays := len(own) / jobsPerStray
			shortest = append(shortest, own[strays])
			longest = append(longest, own[len(own)-1-strays])
		}
	}
	return longest != nil && slices.Min(longest) < slices.Max(shortest)
}

// jobsPerStray leaves out so rare a job at either end, such as a last brief word or one that lost its core. It is a judgement.
const jobsPerStray = 6

// mostCommonShare is how much of their time two workers may spend in the same functions, and still run different code.
// It is a judgement, which leaves room for packing and unpacking messages.
const mostCommonShare = 0.1

// runOwnCode reports whether the worker with most jobs and some other have next to no code in common.
func runOwnCode(run *timeline.Run, phases []phase) bool {
	all := slices.Concat(phases...)
	counts := all.countsByWorker()
	workers := slices.Sorted(maps.Keys(counts))
	busiest := slices.MaxFunc(workers, func(a, b int32) int { return counts[a] - counts[b] })

	profiles := profilesOfJobs(run, phases)
	return slices.ContainsFunc(workers, func(worker int32) bool {
		hasEnough := counts[worker] > fewestJobsToCompare && len(profiles[worker]) > 0 && len(profiles[busiest]) > 0
		return hasEnough && profiles[worker].commonShare(profiles[busiest]) < mostCommonShare
	})
}
