package crews

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay/queueing"
)

// Counts are the numbers that a user asks for. With 0, a kind of crew stays as it is.
type Counts struct {
	// Threads is for each process, and Workers for each crew of ranks, or else for threads that take jobs.
	Threads, Workers int
}

// Change gives a crew another number of workers.
type Change struct {
	*Crew
	Size int
}

// ErrNothingDealt is the error for a run whose record cannot tell what other workers would do.
var ErrNothingDealt = errors.New("the record does not show how other workers would share the work")

// Pick returns the changes that some counts stand for.
func (r *Roster) Pick(counts Counts) ([]Change, error) {
	if min(counts.Threads, counts.Workers) < 0 || max(counts.Threads, counts.Workers) > queueing.MaxCores {
		return nil, fmt.Errorf("the number of threads or workers must be from 1 to %d", queueing.MaxCores)
	}
	ranks := r.crewsOf(queueing.Ranks)
	threads := r.largestOfEachProcess()
	dealingThreads := slices.DeleteFunc(slices.Clone(threads), func(crew *Crew) bool { return !crew.Deals() })

	switch {
	case counts.Threads > 0 && threads == nil && ranks != nil:
		return nil, fmt.Errorf("%w: its jobs go to ranks and not to threads, so ask for a number of workers", ErrNothingDealt)
	case counts.Threads > 0 && threads == nil:
		return nil, fmt.Errorf("%w: it has no OpenMP team or pool of two or more threads", ErrNothingDealt)
	case counts.Workers == 0 || ranks != nil:
		return slices.Concat(changesTo(threads, counts.Threads), changesTo(ranks, counts.Workers)), nil
	case len(dealingThreads) == 0 && threads != nil:
		return nil, fmt.Errorf("%w: no ranks take jobs from a queue; for its OpenMP teams, ask for a number of threads", ErrNothingDealt)
	case len(dealingThreads) == 0:
		return nil, fmt.Errorf("%w: no ranks or threads take jobs from a queue", ErrNothingDealt)
	case counts.Threads > 0:
		return nil, errors.New("the only workers of this run are its threads, so give just one of the two numbers")
	}
	return changesTo(dealingThreads, counts.Workers), nil
}

func changesTo(crews []*Crew, size int) (changes []Change) {
	if size == 0 {
		return nil
	}
	for _, crew := range crews {
		changes = append(changes, Change{Crew: crew, Size: size})
	}
	return changes
}

// Doubled returns twice the workers for the crews that Counts.Workers stands for, if they are all of one size.
func (r *Roster) Doubled() []Change {
	changes, _ := r.Pick(Counts{Workers: 1}) // A run that has none gets no changes.
	for i, change := range changes {
		if len(change.Workers) != len(changes[0].Workers) {
			return nil
		}
		changes[i].Size = 2 * len(change.Workers)
	}
	return changes
}

func (r *Roster) crewsOf(kind queueing.PoolKind) (crews []*Crew) {
	for _, crew := range r.Crews {
		if crew.Kind == kind {
			crews = append(crews, crew)
		}
	}
	return crews
}

// largestOfEachProcess returns the crews that a program's setting for its threads is likely to size. A pipeline's smaller
// stages, such as a reader and a writer, are mostly fixed. Where all stages have one thread, nothing tells which is not.
func (r *Roster) largestOfEachProcess() (largest []*Crew) {
	crews := r.crewsOf(queueing.Threads)
	most := map[int]int{}   // by process: the workers of its largest crew
	counts := map[int]int{} // by process: its crews
	for _, crew := range crews {
		process := r.processOf(crew)
		most[process] = max(most[process], len(crew.Workers))
		counts[process]++
	}
	for _, crew := range crews {
		process := r.processOf(crew)
		if len(crew.Workers) == most[process] && (most[process] > 1 || counts[process] == 1) {
			largest = append(largest, crew)
		}
	}
	return largest
}

// processOf returns the rank that a crew's threads belong to. Processors of which nothing is known count as one process.
func (r *Roster) processOf(crew *Crew) int {
	switch location := graph.Of(r.graph).Locations[crew.Workers[0]]; {
	case location.HasParent():
		return location.Parent
	case location.Kind == graph.Rank:
		return int(crew.Workers[0])
	}
	return graph.NoProcessor
}
