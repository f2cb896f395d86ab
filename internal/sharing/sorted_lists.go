package sharing

// The heuristics of Giersch, Robert and Vivien. The References spend their time on weighing all tasks anew at each step.
// These decide most of that beforehand:
//
//  1. Sort the tasks once for each worker, by some key (keys.go).
//  2. Let each worker offer the head of its list, which is its first task that is not assigned yet. The refinements
//     locality and readiness change which task that is.
//  3. Take the offer that would end first, and go on with step 2.

import (
	"context"
	"math"
	"math/bits"
	"slices"
)

// workerList is one worker's way through its order.
type workerList struct {
	order
	next int   // the position before which nothing is left to offer
	head int32 // the task that it offers, or unknownHead

	// keepsLocality holds until the list has run out once.
	keepsLocality bool

	// ready has a bit for each position whose task's files are all here. The words before firstReadyWord are empty.
	ready          []uint64
	firstReadyWord int
}

const (
	unknownHead = -1
	wordBits    = 64
)

// A holder is the one worker that has been sent some files, or else one of these.
const (
	noHolder       = -1
	severalHolders = -2
)

type listScheduler struct {
	*builder
	lists []workerList

	// These are for locality: the holder of each file, and of all of each task's files.
	holderOfFile, holderOfTask []int32
}

// run is quick, and so is not cut short.
func (v variant) run(_ context.Context, p *Problem) Schedule {
	s := &listScheduler{builder: newBuilder(p), lists: make([]workerList, len(p.Speed))}
	s.sortLists(v.key, v.inputSizes(p))
	if v.locality {
		s.watchLocality()
	}
	if v.readiness {
		s.watchReadiness()
	}

	for range p.Work {
		s.takeBestOffer()
	}
	return s.Schedule
}

func (s *listScheduler) sortLists(key sortKey, sizes []float64) {
	var common order
	if key.isSameForAll {
		common = key.sort(s.Work, sizes, 1, 1)
	}
	for i, w := range s.workers {
		s.lists[i] = workerList{order: common, head: unknownHead}
		if !key.isSameForAll {
			s.lists[i].order = key.sort(s.Work, sizes, w.timePerWork, w.timePerSize)
		}
	}
}

func (s *listScheduler) takeBestOffer() {
	best := 0
	earliest := math.Inf(1)
	for worker := range s.lists {
		list := &s.lists[worker]
		// Under locality, any transfer may have ruled the head out.
		if list.head == unknownHead || s.isAssigned(list.head) || list.keepsLocality {
			list.head = s.findHead(list, int32(worker))
		}
		if end := s.completion(&s.workers[worker], list.head); end < earliest {
			best, earliest = worker, end
		}
	}
	s.assign(s.lists[best].head, best)
}

func (s *listScheduler) findHead(list *workerList, worker int32) int32 {
	// The ready tasks come first. Those that were assigned meanwhile lose their bit on the way.
	for ; list.firstReadyWord < len(list.ready); list.firstReadyWord++ {
		for word := &list.ready[list.firstReadyWord]; *word != 0; *word &= *word - 1 {
			position := wordBits*list.firstReadyWord + bits.TrailingZeros64(*word)
			if task := list.tasks[position]; !s.isAssigned(task) {
				return task
			}
		}
	}

	for ; ; list.next++ {
		if list.next == len(list.tasks) {
			list.next = 0
			list.keepsLocality = false
		}
		task := list.tasks[list.next]
		if !s.isAssigned(task) && (!list.keepsLocality || s.isLocal(task, worker)) {
			return task
		}
	}
}

// isLocal reports whether no other worker has any of a task's files.
func (s *listScheduler) isLocal(task, worker int32) bool {
	return s.holderOfTask[task] == noHolder || s.holderOfTask[task] == worker
}

func (s *listScheduler) watchLocality() {
	s.holderOfFile = slices.Repeat([]int32{noHolder}, len(s.Sizes))
	s.holderOfTask = slices.Repeat([]int32{noHolder}, len(s.Work))
	s.onSent = s.noteHolder
	for i := range s.lists {
		s.lists[i].keepsLocality = true
	}
}

func (s *listScheduler) noteHolder(file, worker int) {
	if s.holderOfFile[file] == severalHolders {
		return
	}
	addHolder(&s.holderOfFile[file], int32(worker))
	for _, task := range s.readers.Of(file) {
		addHolder(&s.holderOfTask[task], int32(worker))
	}
}

func addHolder(holder *int32, worker int32) {
	if *holder == noHolder {
		*holder = worker
	} else if *holder != worker {
		*holder = severalHolders
	}
}

func (s *listScheduler) watchReadiness() {
	s.onReady = s.noteReady
	for i := range s.lists {
		s.lists[i].ready = make([]uint64, (len(s.Work)+wordBits-1)/wordBits)
	}

	// A task without files is ready everywhere.
	for task, inputs := range s.inputTotals {
		if inputs.count == 0 {
			for worker := range s.lists {
				s.noteReady(int32(task), worker)
			}
		}
	}
}

func (s *listScheduler) noteReady(task int32, worker int) {
	list := &s.lists[worker]
	position := int(list.position[task])
	list.ready[position/wordBits] |= 1 << (position % wordBits)
	list.firstReadyWord = min(list.firstReadyWord, position/wordBits)
	list.head = unknownHead
}
