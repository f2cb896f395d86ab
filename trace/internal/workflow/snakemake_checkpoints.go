package workflow

import (
	"cmp"
	"slices"
	"sort"
)

// A checkpoint's output decides which further jobs there are, and those need not read it. So no file shows that they
// waited for it. The log does: its count of steps grows after the checkpoint, and the new jobs get the next ids.
//
//	Finished job 2.             the checkpoint
//	1 of 3 steps (33%) done
//	...
//	2 of 5 steps (40%) done     so it brought two jobs

// expansion is so many jobs that became known when some checkpoints had finished.
type expansion struct {
	checkpoints []*jobAttempt
	jobs        int
}

// growthOfDAG finds the expansions while a log is read.
type growthOfDAG struct {
	expansions []expansion
	total      int
	// pending are the checkpoints that have finished and brought no job yet.
	pending []*jobAttempt
	// fresh is how many of those finished after the last count. A job's own count is printed before the DAG is updated.
	fresh int
}

func (g *growthOfDAG) addFinish(attempt *jobAttempt) {
	if attempt != nil && attempt.isCheckpoint {
		g.pending = append(g.pending, attempt)
		g.fresh++
	}
}

func (g *growthOfDAG) addTotal(total int) {
	settled := len(g.pending) - g.fresh
	if total > g.total && settled > 0 {
		g.expansions = append(g.expansions, expansion{checkpoints: g.pending[:settled:settled], jobs: total - g.total})
		g.pending = g.pending[settled:]
	}
	g.total = total
	g.fresh = 0
}

// linkCheckpoints makes the jobs that a checkpoint brought wait for it.
func (r *snakemakeReader) linkCheckpoints(log *snakemakeLog) {
	discovered := log.discoveredJobs()
	for i, expansion := range log.expansions {
		count := min(expansion.jobs, len(discovered))
		if i == len(log.expansions)-1 {
			count = len(discovered) // where jobs were also dropped, the total grew by less
		}
		r.linkExpansion(expansion.checkpoints, discovered[:count])
		discovered = discovered[count:]
	}
}

// discoveredJobs returns the first attempts at the jobs beyond those that each rule had at the start, in order of their ids.
func (l *snakemakeLog) discoveredJobs() []*jobAttempt {
	byID := slices.Clone(l.attempts)
	slices.SortStableFunc(byID, func(a, b *jobAttempt) int { return cmp.Compare(a.jobID, b.jobID) })
	byID = slices.CompactFunc(byID, func(a, b *jobAttempt) bool { return a.jobID == b.jobID })

	seen := map[string]int{}
	var discovered []*jobAttempt
	for _, attempt := range byID {
		seen[attempt.rule]++
		if len(l.ruleJobs) > 0 && attempt.rule != "" && seen[attempt.rule] > l.ruleJobs[attempt.rule] {
			discovered = append(discovered, attempt)
		}
	}
	return discovered
}

// linkExpansion links to the last checkpoint, and to those of its rule before it. They brought no job of their own,
// which is how it looks when one rule asks for the results of them all.
func (r *snakemakeReader) linkExpansion(checkpoints, jobs []*jobAttempt) {
	last := checkpoints[len(checkpoints)-1]
	var producers []int
	for _, checkpoint := range checkpoints {
		if task, isTask := r.taskStandingFor(checkpoint); isTask && checkpoint.rule == last.rule {
			producers = append(producers, task)
		}
	}

	var consumers []consumer
	for _, job := range jobs {
		if task, isTask := r.taskStandingFor(job); isTask && job.logged.startLine > last.logged.endLine {
			consumers = append(consumers, consumer{task: task, count: len(producers)})
		}
	}
	r.linkToProducers(producers, consumers)
}

// taskStandingFor returns an attempt's task, or that of the later run which made its output anew.
func (r *snakemakeReader) taskStandingFor(attempt *jobAttempt) (task int, isTask bool) {
	task, isTask = r.taskOf[attempt]
	if !isTask && attempt.outputs != nil && r.writerOf[attempt.outputs[0]] != nil {
		return r.taskOf[r.writerOf[attempt.outputs[0]].jobAttempt], true
	}
	return task, isTask
}

// linkHeldJobs is for a checkpoint that only chooses among files that are there, and so brings no job. The job that asked
// had its inputs and room, and yet started only when the checkpoint had ended. Snakemake holds a job back for nothing else.
func (r *snakemakeReader) linkHeldJobs() {
	var checkpoints []int
	for task, attempt := range r.attempts {
		if attempt.isCheckpoint && attempt.status == completed {
			checkpoints = append(checkpoints, task)
		}
	}
	if len(checkpoints) == 0 || len(r.machines) == 0 {
		return
	}
	slices.SortFunc(checkpoints, func(a, b int) int { return cmp.Compare(r.tasks[a].end(), r.tasks[b].end()) })

	room := newRoomFinder(r.tasks, func(task int) (from, until float64) { return r.tasks[task].start, r.tasks[task].end() })
	room.declare(r.machines[0].Cores, r.limits)
	ready := r.readyTimes()
	for task, attempt := range r.attempts {
		ended := sort.Search(len(checkpoints), func(i int) bool { return r.tasks[checkpoints[i]].end() > attempt.start+fileClockStep })
		if ended == 0 {
			continue
		}
		last := checkpoints[ended-1]
		end := r.tasks[last].end()
		if r.attempts[last].endedBefore(attempt) && end-ready[task] > shortestTellingWait && room.hadRoom(task, end) {
			r.link(last, task)
		}
	}
}

// readyTimes returns when the last dependency of each task ended. The edges into a join come before those out of it.
func (r *snakemakeReader) readyTimes() []float64 {
	ready := make([]float64, len(r.tasks))
	for _, edge := range r.edges {
		ready[edge.To] = max(ready[edge.To], ready[edge.From], r.tasks[edge.From].end())
	}
	return ready
}

// countLooseJobs counts those that wait for nothing, but are of a later run than a cached checkpoint.
// It may have brought them: a resumed run knows its jobs from the start, so its log shows no expansion.
func (r *snakemakeReader) countLooseJobs() int {
	first := slices.IndexFunc(r.attempts, func(t *timedAttempt) bool { return t.isCheckpoint && t.logged.log != r.log })
	if first < 0 {
		return 0
	}
	ready := r.readyTimes()
	count := 0
	for task, attempt := range r.attempts {
		if task > first && ready[task] == 0 && attempt.logged != nil && attempt.logged.log != r.attempts[first].logged.log {
			count++
		}
	}
	return count
}
