package workflow

import (
	"regexp"
	"strings"

	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/trace/internal/ingest"
)

var (
	// dependencyOption captures the list that sbatch got, as in --dependency=afterok:7:8,afterany:9.
	dependencyOption = regexp.MustCompile(`\s(?:--dep[a-z]*[= ]|-d ?)['"]?(after[\w:,?+]+)`)
	// afterEnd captures the kind and the ids of each entry that waits for ends. A plain "after" waits only for a start.
	afterEnd = regexp.MustCompile(`after(ok|any|notok|corr)((?::[\d_]+)+)`)
)

// linkJobs adds the edges. Slurm's accounting keeps none, but the command line may name them.
// Any other job waits for all that had ended when it became eligible, since each of those could have held it back.
func (r *sacctReader) linkJobs() {
	lastAttempt := r.linkRequeuedJobs()
	var submissions []string
	members := map[string][]int{} // by submission
	var ends []instant
	for i, job := range r.jobs {
		if members[job.submission] == nil {
			submissions = append(submissions, job.submission)
		}
		members[job.submission] = append(members[job.submission], i)
		ends = append(ends, endOf(i, r.tasks[i].start, r.tasks[i].end()))
	}

	retries := len(r.edges)
	var ready []instant
	for _, submission := range submissions {
		if !r.linkAsDeclared(members[submission], members, lastAttempt) && r.hasStarts {
			ready = append(ready, r.readyTogether(members[submission])...)
		}
	}
	declared := len(r.edges)
	r.linkToThoseEnded(ends, ready)

	switch {
	case len(r.edges) > declared:
		r.Workflow.Edges = ingest.Inferred
		r.Workflow.Basis = "the jobs that had ended when each " + r.readyMoment()
		r.Warn(warning.InferredEdges, 1, "sacct lists no dependencies, so they are inferred from %s", r.Workflow.Basis)
	case declared == retries && len(submissions) > 1:
		r.Workflow.Edges = ingest.Unknown
		r.Warn(warning.NoDependencies, 1,
			"the listing shows no dependencies, so all jobs count as independent; the fields Eligible and SubmitLine would show them")
	}
}

func (r *sacctReader) readyMoment() string {
	switch {
	case r.table.Has("eligible"):
		return "became eligible"
	case r.table.Has("submit"):
		return "was submitted"
	}
	return "started"
}

// linkRequeuedJobs makes each job that comes again the retry of the one before, and returns the last with each id.
func (r *sacctReader) linkRequeuedJobs() taskIndex {
	last := taskIndex{}
	for i, job := range r.jobs {
		if earlier, isRepeated := last[job.id]; isRepeated && r.jobs[earlier].status == failed {
			r.retry(earlier, i)
		}
		last[job.id] = i
	}
	return last
}

// readyTogether gives all jobs of an array the moment at which the first was eligible.
// Under a limit such as --array=1-9%2 the later ones wait for their turn, and not for a result.
func (r *sacctReader) readyTogether(tasks []int) []instant {
	first := r.jobs[tasks[0]].eligible
	for _, task := range tasks {
		first = min(first, r.jobs[task].eligible)
	}
	ready := make([]instant, len(tasks))
	for i, task := range tasks {
		ready[i] = readyAt(first, task)
	}
	return ready
}

// linkAsDeclared adds the edges that a submission's command line names, and reports whether it names any.
// Jobs that the listing lacks are passed over.
func (r *sacctReader) linkAsDeclared(waiting []int, members map[string][]int, lastAttempt taskIndex) bool {
	option := dependencyOption.FindStringSubmatch(r.value(r.jobs[waiting[0]].row, "submitline"))
	if option == nil {
		return false
	}
	entries := afterEnd.FindAllStringSubmatch(option[1], -1)
	for _, entry := range entries {
		for id := range strings.SplitSeq(entry[2][1:], ":") {
			single, isSingle := lastAttempt[id]
			switch {
			case isSingle:
				r.linkAll([]int{single}, waiting)
			case entry[1] == "corr":
				r.linkCorresponding(id, waiting, lastAttempt)
			default:
				r.linkAll(members[id], waiting)
			}
		}
	}
	return len(entries) > 0
}

// linkAll leaves out a job that had not ended in time: in a list with "?", any one is enough.
func (r *sacctReader) linkAll(awaited, waiting []int) {
	if len(awaited) == 0 {
		return
	}
	if !r.hasStarts {
		consumers := make([]consumer, len(waiting))
		for i, task := range waiting {
			consumers[i] = consumer{task: task, count: len(awaited)}
		}
		r.linkToProducers(awaited, consumers)
		return
	}

	var ends, starts []instant
	for _, task := range awaited {
		ends = append(ends, endOf(task, r.tasks[task].start, r.tasks[task].end()))
	}
	for _, task := range waiting {
		starts = append(starts, readyAt(r.tasks[task].start, task))
	}
	r.linkToThoseEnded(ends, starts)
}

// linkCorresponding makes each job of an array wait for the one with its index in another.
func (r *sacctReader) linkCorresponding(array string, waiting []int, lastAttempt taskIndex) {
	for _, task := range waiting {
		job := r.jobs[task]
		if awaited, isListed := lastAttempt[array+strings.TrimPrefix(job.id, job.submission)]; isListed {
			r.link(awaited, task)
		}
	}
}
