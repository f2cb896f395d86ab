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
// stages, such as a reader and a writer, are mostly fixed. A single thread counts only if no other works more.
func (r *Roster) largestOfEachProcess() (largest []*Crew) {
	crews := r.crewsOf(queueing.Threads)
	most := map[int]int{} // by process: the workers of its largest crew
	for _, crew := range crews {
		process := r.processOf(crew.Workers[0])
		most[process] = max(most[process], len(crew.Workers))
	}
	busiest := r.busiestByProcess()
	for _, crew := range crews {
		process := r.processOf(crew.Workers[0])
		if len(crew.Workers) == most[process] && (most[process] > 1 || crew.Workers[0] == busiest[process]) {
			largest = append(largest, crew)
		}
	}
	return largest
}

// busiestByProcess returns the thread with most work in each.
func (r *Roster) busiestByProcess() map[int]int32 {
	work := make([]float64, len(r.graph.Processors()))
	for task := int32(graph.Source + 1); task < r.edges.Sink(); task++ {
		if processor := r.edges.Processor[task]; processor != graph.NoProcessor {
			work[processor] += r.workOf(task)
		}
	}
	busiest := map[int]int32{}
	for processor := range int32(len(work)) {
		process := r.processOf(processor)
		if known, isKnown := busiest[process]; !isKnown || work[processor] > work[known] {
			busiest[process] = processor
		}
	}
	return busiest
}

// processOf returns the rank that a thread belongs to. Processors of which nothing is known count as one process.
func (r *Roster) processOf(thread int32) int {
	switch location := graph.Of(r.graph).Locations[thread]; {
	case location.HasParent():
		return location.Parent
	case location.Kind == graph.Rank:
		return int(thread)
	}
	return graph.NoProcessor
}
