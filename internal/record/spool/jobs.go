package spool

import (
	"cmp"
	"slices"
)

// Job is what goes into one archive: the ranks of an MPI job, or else all that the command ran.
type Job struct {
	// Roots has the process that stands for each rank, or nil where that left no record. Its descendants go with it.
	Roots []*Process
	IsMPI bool
}

// Present returns the roots that left a record.
func (j Job) Present() []*Process {
	return slices.DeleteFunc(slices.Clone(j.Roots), func(p *Process) bool { return p == nil })
}

// Size counts a job's processes, where an exec makes no new one, and the bytes of their files.
func (j Job) Size() (processes int, bytes int64) {
	for _, root := range j.Present() {
		for _, p := range root.WithDescendants() {
			bytes += p.Bytes
			if p.Successor == nil {
				processes++
			}
		}
	}
	return processes, bytes
}

// FindJobs sorts the processes by their start, and groups them. If there are MPI jobs, what only started them is in no job.
func FindJobs(processes []*Process) []Job {
	slices.SortStableFunc(processes, func(a, b *Process) int { return cmp.Compare(a.Began+a.TimeOfDay, b.Began+b.TimeOfDay) })
	roots := linkRelatives(processes)
	if jobs := findMPIJobs(processes); len(jobs) > 0 {
		return jobs
	}

	roots = slices.DeleteFunc(roots, (*Process).IsVersion1) // That version recorded only ranks.
	if len(roots) == 0 {
		return nil
	}
	return []Job{{Roots: roots}}
}

// linkRelatives links each process to its parent, or to the program that it replaced. It returns those that have neither.
func linkRelatives(processes []*Process) (roots []*Process) {
	// A process id is unique only on one node, for which the clock stands, and only at one time.
	type identity struct{ clock, id uint64 }
	latest := map[identity]*Process{}
	for _, p := range processes {
		own := identity{clock: p.Clock, id: p.ID}
		namesake := latest[own]
		parent := latest[identity{clock: p.Clock, id: p.ParentID}]
		isExec := namesake != nil && namesake.HasEnded == 0 && namesake.ParentID == p.ParentID

		switch {
		case p.IsRank() || p.IsVersion1():
			roots = append(roots, p)
		case isExec:
			namesake.Successor = p
		case parent != nil:
			p.Parent = parent
			parent.children = append(parent.children, p)
		default:
			roots = append(roots, p)
		}
		latest[own] = p
	}
	return roots
}

// findMPIJobs takes ranks of one launch and size together. Where a rank comes a second time, another job has begun.
func findMPIJobs(processes []*Process) []Job {
	type launch struct{ name, size uint64 }
	latestJob := map[launch]int{}
	var jobs []Job
	for _, p := range processes {
		if !p.IsRank() {
			continue
		}
		key := launch{name: p.Job, size: p.Ranks}
		index, isKnown := latestJob[key]
		if !isKnown || jobs[index].Roots[p.Rank] != nil {
			index = len(jobs)
			latestJob[key] = index
			jobs = append(jobs, Job{Roots: make([]*Process, p.Ranks), IsMPI: true})
		}
		jobs[index].Roots[p.Rank] = p
	}
	return jobs
}
