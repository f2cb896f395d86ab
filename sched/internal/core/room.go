package core

// This file is the part of a Builder for problems with Demands.
//
// A Slot names only a task's first processor, which handles its edges and sets its pace. A wider task also takes further
// ones that are no slower. Its start is the first time at which these, and all that it holds, are free for its whole length.

import (
	"cmp"
	"slices"
)

// room is what is free over time.
type room struct {
	resources []Profile
	// cores counts the idle processors. That rules out most times without a look at each processor.
	cores Profile

	starts    []float64 // scratch
	vacancies []vacancy // scratch
	chances   []chance  // scratch
}

// chance is what a first processor offers a task. Processors that offer the same need only one search.
type chance struct {
	ready, cost float64
	processor   int
}

// vacancy is a processor's first idle stretch that is long enough.
type vacancy struct {
	Slot
	idleSince float64
}

// never is the slot of a task where it cannot run.
var never = Slot{Start: Infinite, Finish: Infinite}

func newRoom(p *Problem) *room {
	r := &room{resources: make([]Profile, len(p.Demands.Stocks))}
	r.cores.Reset(p.Processors())
	for i, stock := range p.Demands.Stocks {
		r.resources[i].Reset(stock)
	}
	return r
}

func (b *Builder) chanceOn(task, processor int) chance {
	return chance{ready: b.DataReady(task, processor) + b.launchDelay(task), cost: b.Cost(task, processor), processor: processor}
}

// firstSlotWithDemands is FirstSlotOn.
func (b *Builder) firstSlotWithDemands(task, processor int) Slot {
	if host := b.Demands.Host[task]; processor < host.First || processor >= host.End {
		return never
	}
	return b.firstSlotAmong(task, []chance{b.chanceOn(task, processor)})
}

// bestSlotWithDemands is BestSlot.
func (b *Builder) bestSlotWithDemands(task int) Slot {
	chances := b.room.chances[:0]
	host := b.Demands.Host[task]
	for processor := host.First; processor < host.End; processor++ {
		chances = append(chances, b.chanceOn(task, processor))
	}
	b.room.chances = chances
	compare := func(x, y chance) int { return cmp.Or(cmp.Compare(x.ready, y.ready), cmp.Compare(x.cost, y.cost)) }
	slices.SortStableFunc(chances, compare)

	best := never
	for len(chances) > 0 {
		alike := 1
		for alike < len(chances) && compare(chances[0], chances[alike]) == 0 {
			alike++
		}
		if chances[0].ready+chances[0].cost < best.Finish {
			if slot := b.firstSlotAmong(task, chances[:alike]); slot.Finish < best.Finish {
				best = slot
			}
		}
		chances = chances[alike:]
	}
	return best
}

// firstSlotAmong takes equal chances. It puts off the start to what each need asks for, until none asks for more.
func (b *Builder) firstSlotAmong(task int, chances []chance) Slot {
	start := chances[0].ready
	cost := chances[0].cost
	for {
		start = b.firstRoom(task, start, cost)

		first := b.vacancyOn(chances[0].processor, start, cost)
		for _, other := range chances[1:] {
			if offered := b.vacancyOn(other.processor, start, cost); bySnugness(offered, first) < 0 {
				first = offered
			}
		}

		next := max(first.Start, b.enoughProcessorsAt(task, start, cost))
		switch next {
		case Infinite:
			return never
		case start:
			return first.Slot
		}
		start = next
	}
}

// firstRoom returns the first time from start on at which the task's amounts are all free.
func (b *Builder) firstRoom(task int, start, cost float64) float64 {
	for {
		start = b.room.cores.firstFit(start, cost, b.Demands.Width[task])
		next := start
		for _, hold := range b.Demands.Holds[task] {
			next = b.room.resources[hold.Resource].firstFit(next, cost, hold.Amount)
		}
		if next == start {
			return start
		}
		start = next
	}
}

// enoughProcessorsAt returns a time before which too few processors that are fast enough have a vacancy.
func (b *Builder) enoughProcessorsAt(task int, start, cost float64) float64 {
	width := b.Demands.Width[task]
	if width == 1 {
		return start
	}

	later := b.room.starts[:0]
	missing := width
	host := b.Demands.Host[task]
	for processor := host.First; processor < host.End; processor++ {
		if b.Cost(task, processor) > cost {
			continue
		}
		offered := b.vacancyOn(processor, start, cost).Start
		if offered > start {
			later = append(later, offered)
		} else {
			missing--
		}
	}
	b.room.starts = later
	switch {
	case missing <= 0:
		return start
	case missing > len(later):
		return Infinite
	}
	slices.Sort(later)
	return later[missing-1]
}

func (b *Builder) vacancyOn(processor int, ready, cost float64) vacancy {
	slot := b.slotOn(processor, ready, cost)
	if slot.gap != nil {
		return vacancy{Slot: slot, idleSince: slot.gap.from}
	}
	return vacancy{Slot: slot, idleSince: b.Free[processor]}
}

// bySnugness puts the earlier start first, and of equals the one that wastes less idle time before it.
func bySnugness(x, y vacancy) int {
	if x.Start != y.Start {
		return cmp.Compare(x.Start, y.Start)
	}
	return cmp.Compare(y.idleSince, x.idleSince)
}

// takeDemands books all that a task needs beyond the slot's own processor.
func (b *Builder) takeDemands(task int, slot Slot) {
	width := b.Demands.Width[task]
	b.takeAmounts(task, slot.Start, slot.Finish)

	processors := append(make([]int, 0, width), slot.Processor)
	if width > 1 {
		for _, further := range b.furtherVacancies(task, slot)[:width-1] {
			b.occupy(further.Slot)
			processors = append(processors, further.Processor)
		}
		slices.Sort(processors[1:])
	}
	b.Result.Processors[task] = processors
}

func (b *Builder) takeAmounts(task int, start, finish float64) {
	b.room.cores.take(start, finish, b.Demands.Width[task])
	for _, hold := range b.Demands.Holds[task] {
		b.room.resources[hold.Resource].take(start, finish, hold.Amount)
	}
}

// furtherVacancies returns those of the other processors that are fast enough, the most fitting first.
func (b *Builder) furtherVacancies(task int, slot Slot) []vacancy {
	cost := b.Cost(task, slot.Processor)
	vacancies := b.room.vacancies[:0]
	host := b.Demands.Host[task]
	for processor := host.First; processor < host.End; processor++ {
		if processor != slot.Processor && b.Cost(task, processor) <= cost {
			vacancies = append(vacancies, b.vacancyOn(processor, slot.Start, cost))
		}
	}
	b.room.vacancies = vacancies
	slices.SortStableFunc(vacancies, bySnugness)
	return vacancies
}
