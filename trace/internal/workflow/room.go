package workflow

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// A task that starts just when another has ended either needed its result, or its room. This file tells the two apart.

// shortestTellingWait is above what times in whole seconds, and an engine's own delay, make of no wait at all. It is a choice.
const shortestTellingWait = 2 * second

// demand is one thing for which an engine may hold a task back.
type demand struct {
	kind demandKind
	name string // of the process or the resource
}

type demandKind uint8

const (
	placeInQueue   demandKind = iota // Nextflow's executor.queueSize
	placeInProcess                   // Nextflow's maxForks
	coresOfHost
	resourceOfHost
)

// load is how much of one demand the tasks had between their submissions and their ends.
type load struct {
	steps []loadStep // in order of time
	limit int
}

// loadStep holds until the next one.
type loadStep struct {
	time  float64
	units int
}

// roomFinder tells whether a task could have been submitted earlier.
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

// newRoomFinder takes each peak for the limit, since that is not below it.
func newRoomFinder(tasks []task, heldRoom func(task int) (from, until float64)) roomFinder {
	changes := map[demand][]loadStep{}
	for task := range tasks {
		if tasks[task].isJoin {
			continue
		}
		from, until := heldRoom(task)
		for what, units := range demandsOf(&tasks[task]) {
			changes[what] = append(changes[what], loadStep{from, units}, loadStep{until, -units})
		}
	}
	finder := roomFinder{tasks: tasks, loads: map[demand]*load{}}
	for what, steps := range changes {
		finder.loads[what] = sumOfChanges(steps)
	}
	return finder
}

// declare is for a record that states all its limits.
func (f roomFinder) declare(cores int, limits []amount) {
	declared := map[demand]int{{kind: coresOfHost}: cores}
	for _, limit := range limits {
		declared[demand{resourceOfHost, limit.resource}] = limit.units
	}
	for what, l := range f.loads {
		l.limit = cmp.Or(declared[what], math.MaxInt)
	}
}

func sumOfChanges(changes []loadStep) *load {
	slices.SortFunc(changes, func(a, b loadStep) int { return cmp.Compare(a.time, b.time) })
	sum := &load{}
	units := 0
	for i, change := range changes {
		units += change.units
		if i == len(changes)-1 || changes[i+1].time > change.time {
			sum.steps = append(sum.steps, loadStep{change.time, units})
			sum.limit = max(sum.limit, units)
		}
	}
	return sum
}

// hadRoom reports whether a task would have fitted throughout the shortestTellingWait before a moment.
func (f roomFinder) hadRoom(task int, until float64) bool {
	for what, units := range demandsOf(&f.tasks[task]) {
		l := f.loads[what]
		if l.mostBetween(until-shortestTellingWait, until)+units > l.limit {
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
