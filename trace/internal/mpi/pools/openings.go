package pools

import (
	"slices"
	"sort"
)

// A loop such as `while (job = get())` often asks for its first job at a place of its own, since the compiler or the
// programmer has written the call twice. That section is the loop's opening.

// joinOpenings makes one operation of each loop and an opening with which threads begin to use a mutex.
func (p *process) joinOpenings(m *mutex) {
	own := map[int32][]*section{}
	for _, s := range m.sections() {
		own[s.ask.Thread] = append(own[s.ask.Thread], s)
	}
	for i, opening := range m.operations {
		isLater := func(s *section) bool { return s != own[s.ask.Thread][0] }
		if slices.ContainsFunc(opening.sections, isLater) {
			continue
		}
		if loop := p.loopOf(opening, own); loop != nil {
			loop.absorb(opening)
			m.operations[i] = nil
		}
	}
	m.operations = slices.DeleteFunc(m.operations, func(o *operation) bool { return o == nil })
}

// loopOf takes all sections of the mutex by thread. It prefers the operation that a thread ends with, as a worker does with an ask.
func (p *process) loopOf(opening *operation, own map[int32][]*section) *operation {
	for _, first := range opening.sections {
		later := own[first.ask.Thread][1:]
		if len(later) == 0 {
			continue
		}
		// A thread that goes on at once has only signed on.
		isJob := p.run.Entry(later[0].ask)-p.run.Exit(first.leave) >= p.run.Catalog.Clock.Ticks(shortestJob)
		for _, s := range slices.Concat(later[len(later)-1:], later) {
			loop := s.operation
			if len(loop.sections) <= len(opening.sections) || !opening.isLike(loop) {
				continue
			}
			if opening.hasWaited && loop.hasWaited || (isJob || opening.hasWaited) && p.isSameCode(first, s) {
				return loop
			}
		}
	}
	return nil
}

// isLike reports whether two operations use the same conditions, as far as the record shows.
func (o *operation) isLike(other *operation) bool {
	return slices.Equal(o.signalled, other.signalled) && (!o.hasWaited || !other.hasWaited || o.awaited == other.awaited)
}

func (o *operation) absorb(other *operation) {
	for _, s := range other.sections {
		s.operation = o
	}
	o.sections = o.mutex.sectionsOf(func(each *operation) bool { return each == o })
	o.mayWait = o.mayWait || other.mayWait
	if other.hasWaited {
		o.hasWaited = true
		o.awaited = other.awaited
	}
}

// addOpenings is for loops that a thread enters again and again.
func (p *process) addOpenings(m *mutex, stints []stint, known pauses) {
	rare := map[int32][]*section{}
	for _, s := range m.sectionsOf(func(o *operation) bool { return len(o.sections) <= len(stints) }) {
		rare[s.ask.Thread] = append(rare[s.ask.Thread], s)
	}
	for i, asks := range stints {
		own := rare[asks.thread()]
		before := sort.Search(len(own), func(k int) bool { return own[k].ask.Call >= asks[0].ask.Call }) - 1
		if before < 0 {
			continue
		}
		opening := own[before]
		isExplained := opening.isGive || opening.isTake
		isOther := opening.operation != asks[0].operation && !isExplained && opening.operation.isLike(asks[0].operation)
		if isOther && !known.lieBetween(opening, asks[0]) && p.isSameCode(opening, asks[0]) {
			stints[i] = append(stint{opening}, asks...)
		}
	}
}
