package workflow

import (
	"cmp"
	"slices"
	"sort"
)

// demand is one thing for which Nextflow may hold a task back.
type demand struct {
	kind demandKind
	name string // of the process or the resource
}

type demandKind uint8

const (
	placeInQueue   demandKind = iota // executor.queueSize
	placeInProcess                   // maxForks
	coresOfHost
	resourceOfHost
)

// load is how much of one demand the tasks had between their submissions and their ends.
type load struct {
	steps []loadStep // in order of time
	peak  int
}

// loadStep holds until the next one.
type loadStep struct {
	time  float64
	units int
}

// roomFinder tells whether a task could have been submitted earlier. The limits are not recorded, but none is below its peak.
type roomFinder struct {
	tasks []task
	loads map[demand]*load
}

func demandsOf(t *task) map[demand]int {
	demands := map[demand]int{
		{kind: placeInQueue}:                 1,
		{kind: placeInProcess, name: t.kind}: 1,
		{kind: coresOfHost}:                  max(t.cores, 1),
	}
	for _, request := range t.requests {
		demands[demand{resourceOfHost, request.resource}] = request.units
	}
	return demands
}

func newRoomFinder(r *nextflowReader) roomFinder {
	changes := map[demand][]loadStep{}
	for task, attempt := range r.attempts {
		for what, units := range demandsOf(&r.tasks[task]) {
			changes[what] = append(changes[what], loadStep{attempt.submit, units}, loadStep{r.earliestEnd(task), -units})
		}
	}
	finder := roomFinder{tasks: r.tasks, loads: map[demand]*load{}}
	for what, steps := range changes {
		finder.loads[what] = sumOfChanges(steps)
	}
	return finder
}

func sumOfChanges(changes []loadStep) *load {
	slices.SortFunc(changes, func(a, b loadStep) int { return cmp.Compare(a.time, b.time) })
	sum := &load{}
	units := 0
	for i, change := range changes {
		units += change.units
		if i == len(changes)-1 || changes[i+1].time > change.time {
			sum.steps = append(sum.steps, loadStep{change.time, units})
			sum.peak = max(sum.peak, units)
		}
	}
	return sum
}

// hadRoom reports whether a task would have fitted throughout the shortestJoinWait before a moment.
func (f roomFinder) hadRoom(task int, until float64) bool {
	for what, units := range demandsOf(&f.tasks[task]) {
		l := f.loads[what]
		if l.mostBetween(until-shortestJoinWait, until)+units > l.peak {
			return false
		}
	}
	return true
}

func (l *load) mostBetween(from, to float64) int {
	next := sort.Search(len(l.steps), func(i int) bool { return l.steps[i].time > from })
	most := 0
	for i := max(next-1, 0); i < len(l.steps) && l.steps[i].time < to; i++ {
		most = max(most, l.steps[i].units)
	}
	return most
}
