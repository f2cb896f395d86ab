package workflow

import (
	"cmp"
	"slices"
)

// These say when a late submission shows a join. They are choices, wide enough for an engine that polls for ended tasks.
const (
	// longestReaction is how long the engine may take to submit a task once its last input is there.
	longestReaction = 10 * second
	// reactionShare is how much of the wait that reaction may be. The other task must explain the rest.
	reactionShare = 0.1
)

// linkJoins adds the edges that the tags hide. A task that joins two samples has the tag of only one:
//
//	ALIGN (tumour) ----|
//	ALIGN (normal) -----------|
//	CALL (tumour)             |------
//
// It shows as a task that was submitted long after those with its tag had ended, and just when another task upstream did.
// A task that waited for room looks the same, so the edge is added only if there was room all the while before.
func (r *nextflowReader) linkJoins(groups *taskGroups, upstreamOf map[string][]string) {
	if !r.hasStarts {
		return
	}
	releases := r.releasesOfTasks(groups, upstreamOf)
	usualReaction := usualReactionOf(releases)
	releases = slices.DeleteFunc(releases, func(e release) bool { return !e.explainsWait(usualReaction) })
	if len(releases) == 0 {
		return
	}

	room := newRoomFinder(r.tasks, func(task int) (from, until float64) { return r.attempts[task].submit, r.earliestEnd(task) })
	joined := map[processLink]bool{}
	for _, e := range releases {
		if room.hadRoom(e.task, r.earliestEnd(e.releaser)) {
			r.link(e.releaser, e.task)
			joined[processLink{r.tasks[e.releaser].kind, r.tasks[e.task].kind}] = true
		}
	}

	// If no task of the process began before the last one upstream had ended, it collects them all.
	for _, process := range groups.processes {
		for _, source := range upstreamOf[process] {
			if joined[processLink{source, process}] {
				r.waitForAllIfCollected(groups.byKey[groupKey{source, ""}], groups.byKey[groupKey{process, ""}].producers)
			}
		}
	}
}

func (r *nextflowReader) waitForAllIfCollected(source *taskGroup, tasks []int) {
	all := len(source.producers)
	if slices.ContainsFunc(tasks, func(task int) bool { return r.endedBefore(source, task) < all }) {
		return
	}
	for _, task := range tasks {
		source.consumers = append(source.consumers, consumer{task: task, count: all})
	}
}

// release pairs a task with the one upstream, of any tag, that ended last before its submission.
type release struct {
	task     int
	releaser int
	// waited is the time from the end of what the task's tag makes it wait for to the end of the releaser.
	waited float64
	// reaction is the time from there to the submission.
	reaction float64
}

// releasesOfTasks leaves out the retries, which their own failures release.
func (r *nextflowReader) releasesOfTasks(groups *taskGroups, upstreamOf map[string][]string) []release {
	var releases []release
	for task, attempt := range r.attempts {
		upstream := upstreamOf[r.tasks[task].kind]
		var lastOfEach []int
		for _, process := range upstream {
			whole := groups.byKey[groupKey{process, ""}]
			if count := r.endedBefore(whole, task); count > 0 {
				lastOfEach = append(lastOfEach, whole.producers[count-1])
			}
		}
		if len(lastOfEach) == 0 || attempt.isRetry {
			continue
		}

		releaser := slices.MaxFunc(lastOfEach, func(a, b int) int { return cmp.Compare(r.earliestEnd(a), r.earliestEnd(b)) })
		releases = append(releases, release{
			task:     task,
			releaser: releaser,
			waited:   r.earliestEnd(releaser) - r.readyAfter(r.waitsOf(task, groups, upstream)),
			reaction: attempt.submit - r.tasks[releaser].end(),
		})
	}
	return releases
}

// usualReactionOf returns the median. A slow engine leaves gaps of its own, in which some other task ends by chance.
func usualReactionOf(releases []release) float64 {
	if len(releases) == 0 {
		return 0
	}
	reactions := make([]float64, len(releases))
	for i, e := range releases {
		reactions[i] = e.reaction
	}
	slices.Sort(reactions)
	return min(reactions[(len(reactions)-1)/2], longestReaction)
}

func (e release) explainsWait(usualReaction float64) bool {
	return e.waited > shortestTellingWait && max(e.reaction, usualReaction) <= min(reactionShare*e.waited, longestReaction)
}
