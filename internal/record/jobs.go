package record

import (
	"cmp"
	"maps"
	"slices"
)

// job is what goes into one archive: the ranks of an MPI job, or else all that the command ran.
type job struct {
	// roots has the process that stands for each rank, or nil where that left no record. Its descendants go with it.
	roots []*spooled
	isMPI bool
}

func (p *spooled) beganAtTimeOfDay() int64 { return p.Began + p.TimeOfDay }

// findJobs passes over what only started the MPI jobs, if there are any.
func findJobs(processes []*spooled) []job {
	slices.SortStableFunc(processes, func(a, b *spooled) int { return cmp.Compare(a.beganAtTimeOfDay(), b.beganAtTimeOfDay()) })
	roots := findRelatives(processes)
	if jobs := findMPIJobs(processes); len(jobs) > 0 {
		return jobs
	}
	roots = slices.DeleteFunc(roots, (*spooled).isVersion1)
	if len(roots) == 0 {
		return nil
	}
	return []job{{roots: roots}}
}

// findRelatives links each process to its parent, or to the program that it replaced. It returns those that have neither.
func findRelatives(processes []*spooled) (roots []*spooled) {
	type identity struct{ clock, id uint64 }
	latest := map[identity]*spooled{}
	for _, p := range processes {
		before := latest[identity{p.Clock, p.ID}]
		parent := latest[identity{p.Clock, p.ParentID}]
		switch {
		case p.isRank() || p.isVersion1():
			roots = append(roots, p)
		case before != nil && before.HasEnded == 0 && before.ParentID == p.ParentID:
			before.successor = p
		case parent != nil:
			p.parent = parent
			parent.children = append(parent.children, p)
		default:
			roots = append(roots, p)
		}
		latest[identity{p.Clock, p.ID}] = p
	}
	return roots
}

// findMPIJobs takes ranks of one launch and size together. Where a rank comes a second time, another job has begun.
func findMPIJobs(processes []*spooled) []job {
	type launch struct{ name, size uint64 }
	latest := map[launch]int{}
	var members []map[uint64]*spooled
	for _, p := range processes {
		if !p.isRank() {
			continue
		}
		index, isKnown := latest[launch{p.Job, p.Ranks}]
		if !isKnown || members[index][p.Rank] != nil {
			index = len(members)
			latest[launch{p.Job, p.Ranks}] = index
			members = append(members, map[uint64]*spooled{})
		}
		members[index][p.Rank] = p
	}
	jobs := make([]job, len(members))
	for i, ranks := range members {
		jobs[i].isMPI = true
		for p := range maps.Values(ranks) {
			if jobs[i].roots == nil {
				jobs[i].roots = make([]*spooled, p.Ranks)
			}
			jobs[i].roots[p.Rank] = p
		}
	}
	return jobs
}

func (j job) present() []*spooled {
	return slices.DeleteFunc(slices.Clone(j.roots), func(p *spooled) bool { return p == nil })
}

// lastProgram follows a process through all its execs.
func (p *spooled) lastProgram() *spooled {
	for p.successor != nil {
		p = p.successor
	}
	return p
}

// withDescendants returns a process and all that came from it, in the order in which they began.
func (p *spooled) withDescendants() []*spooled {
	all := []*spooled{p}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].children...)
		if all[i].successor != nil {
			all = append(all, all[i].successor)
		}
	}
	slices.SortStableFunc(all, func(a, b *spooled) int { return cmp.Compare(a.Began, b.Began) })
	return all
}
