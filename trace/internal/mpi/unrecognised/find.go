package unrecognised

import (
	"path"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/record/runtimes"
	"github.com/pathtune/pathtune/internal/replay/queueing"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/stretch"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

// noteworthyShare is the part of the run in which a sign must show. It is a judgement: within less, dealing moves a gain by
// a point or two, while chance alone brings about some signs in a long run.
const noteworthyShare = 0.05

// search has what the signs of all ranks share.
type search struct {
	*stretch.Finder
	run   *ingest.Result
	calls taskgraph.CallTree
	// runtimeOf has, by site, the work-stealing runtime that has called the code there, or nothing.
	runtimeOf []string
	// rootOf has, by site, the first site of the user's function that its thread was started with, or None.
	rootOf []int
	// variance is that of a second of a function's time.
	variance float64
}

// Find returns the threads that show a sign. It passes over those that the run's queues deal jobs to.
// The stages of a pipeline end together too, which is no sign.
func Find(run *ingest.Result, stages []int32) (groups []rundata.Unrecognised) {
	ranks := threadsOutsideCrews(run)
	if len(ranks) == 0 {
		return nil
	}
	s := &search{Finder: stretch.NewFinder(run.Graph), run: run, calls: run.Graph.Calls(), variance: variancePerSecond(run)}
	s.runtimeOf = runtimesBySite(s.calls)
	s.rootOf = s.rootsBySite()
	for _, threads := range ranks {
		groups = append(groups, s.stealing(threads))
		others := slices.DeleteFunc(slices.Clone(threads), func(thread int32) bool { return slices.Contains(stages, thread) })
		if len(others) > 1 {
			groups = append(groups, s.endingTogether(others)...)
		}
	}
	return rundata.Joined(groups)
}

// threadsOutsideCrews returns those of each rank that has several, with its first thread first.
func threadsOutsideCrews(run *ingest.Result) [][]int32 {
	locations := graph.Of(run.Graph).Locations
	isInCrew := make([]bool, len(locations))
	if run.Queues != nil {
		for _, pool := range run.Queues.Pools {
			for _, worker := range pool.Workers {
				isInCrew[worker] = isInCrew[worker] || pool.Kind == queueing.Threads
			}
		}
	}

	byRank := make([][]int32, len(locations))
	for thread, location := range locations {
		rank := thread
		if location.Kind == graph.Thread {
			rank = location.Parent
		}
		if !isInCrew[thread] {
			byRank[rank] = append(byRank[rank], int32(thread))
		}
	}
	return slices.DeleteFunc(byRank, func(threads []int32) bool { return len(threads) < 2 })
}

func runtimesBySite(calls taskgraph.CallTree) []string {
	names := make([]string, len(calls.Sites))
	for index, site := range calls.Sites {
		running := calls.RunningAt(index)
		names[index] = runtimes.WorkStealer(path.Base(running.Build.Object), running.Name)
		if names[index] == "" && site.Caller != taskgraph.None {
			names[index] = names[site.Caller]
		}
	}
	return names
}

// stealing returns the threads that a work-stealing runtime runs code on, if it does so for long on any but the first.
// The first belongs to them even if it only waits, since it may do so by spinning.
func (s *search) stealing(threads []int32) (group rundata.Unrecognised) {
	stolen := 0.0
	for _, thread := range threads {
		name, time := s.timeInRuntime(thread)
		isFirst := graph.Of(s.run.Graph).Locations[thread].Kind == graph.Rank
		if isFirst || name != "" {
			group.Processors = append(group.Processors, thread)
		}
		if !isFirst && name != "" {
			stolen += time
			group.Reason = "they run " + name + ", which steals work"
		}
	}
	if stolen < noteworthyShare*s.run.Graph.Makespan() {
		return rundata.Unrecognised{}
	}
	return group
}

func (s *search) timeInRuntime(thread int32) (name string, time float64) {
	for _, task := range s.TasksOf(thread) {
		for work := range s.run.Graph.Work(task) {
			if runtime := s.runtimeOf[work.Site]; runtime != "" && s.Paths().Activity[work.Site] == stretch.Working {
				name = runtime
				time += work.Time
			}
		}
	}
	return name, time
}
