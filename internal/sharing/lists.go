package sharing

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"
)

// sortKey orders a worker's tasks, the lowest first, by their times to compute and to receive there.
type sortKey struct {
	name string
	// isCommon is set if every worker has the same order.
	isCommon bool
	of       func(compute, receive float64) (group int, key float64)
}

var sortKeys = []sortKey{
	{"computation", true, func(compute, _ float64) (int, float64) { return 0, compute }},
	{"duration", false, func(compute, receive float64) (int, float64) { return 0, compute + receive }},
	{"communication", true, func(_, receive float64) (int, float64) { return 0, receive }},
	{"payoff", true, func(compute, receive float64) (int, float64) {
		return 0, receive / max(compute, math.SmallestNonzeroFloat64)
	}},
	{"advance", false, func(compute, receive float64) (int, float64) { return 0, receive - compute }},
	{"johnson", false, func(compute, receive float64) (int, float64) {
		if receive <= compute {
			return 0, receive
		}
		return 1, -compute
	}},
}

// variant is a key with its refinements.
type variant struct {
	sortKey
	// shared divides each file's size in the key by its users. locality passes over tasks with a file on another worker,
	// until the list runs out. readiness puts first the tasks whose files a worker has.
	shared, locality, readiness bool
}

// SortedLists sort the tasks once for each worker. Each step then looks only at the head of each list.
var SortedLists = func() (all []Heuristic) {
	for _, key := range sortKeys {
		for refinements := range 8 {
			v, name := variant{key, refinements&4 != 0, refinements&2 != 0, refinements&1 != 0}, key.name
			for i, refinement := range Refinements {
				if refinements&(4>>i) != 0 {
					name += "+" + refinement
				}
			}
			all = append(all, Heuristic{name, v.run})
		}
	}
	return all
}()

// Refinements follow a key's name in this order, each after a plus.
var Refinements = []string{"shared", "locality", "readiness"}

// order is a worker's tasks by key, and each task's position there.
type order struct{ tasks, position []int32 }

func (v variant) sort(p *Problem, sizes []float64, perWork, perSize float64) order {
	type keyed struct {
		key         float64
		group, task int32
	}
	list := make([]keyed, len(p.Work))
	for task, work := range p.Work {
		group, key := v.of(work*perWork, sizes[task]*perSize)
		list[task] = keyed{key, int32(group), int32(task)}
	}
	slices.SortFunc(list, func(a, b keyed) int {
		switch {
		case a.group != b.group:
			return int(a.group - b.group)
		case a.key != b.key:
			return cmp.Compare(a.key, b.key)
		}
		return int(a.task - b.task)
	})
	o := order{make([]int32, len(list)), make([]int32, len(list))}
	for i, item := range list {
		o.tasks[i], o.position[item.task] = item.task, int32(i)
	}
	return o
}

func (v variant) sizes(p *Problem) []float64 {
	sizes := make([]float64, len(p.Work))
	for task, n := range p.needs {
		if !v.shared {
			sizes[task] = n.size
			continue
		}
		for _, file := range p.Inputs[task] {
			sizes[task] += p.Sizes[file] / float64(len(p.users.Of(file)))
		}
	}
	return sizes
}

// list is one worker's way through its order.
type list struct {
	order
	next       int
	isSkipping bool
	// ready has a bit for each position whose task's files are all here. Words before firstReady are empty.
	ready      []uint64
	firstReady int
	head       int32 // the task that it would take now, or -1 if that must be looked up
}

const (
	nowhere = -1
	several = -2
)

type lister struct {
	*board
	lists []list
	// holder is by task the one worker that has any of its files, and fileHolder the same by file.
	holder, fileHolder []int32
}

func (v variant) run(_ context.Context, p *Problem) Schedule {
	l := &lister{board: p.newBoard(), lists: make([]list, len(p.Speed))}
	sizes := v.sizes(p)
	for i := range l.lists {
		l.lists[i] = list{isSkipping: v.locality, head: -1}
		switch w := &l.workers[i]; {
		case !v.isCommon:
			l.lists[i].order = v.sort(p, sizes, w.perWork, w.perSize)
		case i == 0:
			l.lists[i].order = v.sort(p, sizes, 1, 1)
		default:
			l.lists[i].order = l.lists[0].order
		}
	}
	if v.locality {
		l.holder, l.fileHolder, l.onArrival = slices.Repeat([]int32{nowhere}, len(p.Work)), slices.Repeat([]int32{nowhere}, len(p.Sizes)), l.noteHolder
	}
	if v.readiness {
		l.watchReadiness()
	}
	for range p.Work {
		l.step()
	}
	return l.Schedule
}

func (l *lister) step() {
	best, earliest := 0, math.Inf(1)
	for i := range l.lists {
		list := &l.lists[i]
		if list.head < 0 || l.Worker[list.head] >= 0 || list.isSkipping {
			list.head = l.headOf(list, int32(i))
		}
		if time := l.completion(&l.workers[i], list.head); time < earliest {
			best, earliest = i, time
		}
	}
	l.assign(l.lists[best].head, best)
}

func (l *lister) headOf(list *list, worker int32) int32 {
	for ; list.firstReady < len(list.ready); list.firstReady++ {
		for word := &list.ready[list.firstReady]; *word != 0; *word &= *word - 1 {
			if task := list.tasks[64*list.firstReady+bits.TrailingZeros64(*word)]; l.Worker[task] < 0 {
				return task
			}
		}
	}
	for ; ; list.next++ {
		if list.next == len(list.tasks) {
			list.next, list.isSkipping = 0, false
		}
		if task := list.tasks[list.next]; l.Worker[task] < 0 && (!list.isSkipping || l.holder[task] == nowhere || l.holder[task] == worker) {
			return task
		}
	}
}

func (l *lister) noteHolder(file, worker int) {
	add := func(holder *int32) {
		if *holder == nowhere {
			*holder = int32(worker)
		} else if *holder != int32(worker) {
			*holder = several
		}
	}
	if l.fileHolder[file] != several {
		add(&l.fileHolder[file])
		for _, task := range l.users.Of(file) {
			add(&l.holder[task])
		}
	}
}

func (l *lister) watchReadiness() {
	l.onComplete = func(task int32, worker int) {
		list := &l.lists[worker]
		position := int(list.position[task])
		list.ready[position/64] |= 1 << (position % 64)
		list.firstReady, list.head = min(list.firstReady, position/64), -1
	}
	for i := range l.lists {
		l.lists[i].ready = make([]uint64, (len(l.Work)+63)/64)
	}
	for task, n := range l.needs {
		for i := 0; n.files == 0 && i < len(l.lists); i++ {
			l.onComplete(int32(task), i)
		}
	}
}
