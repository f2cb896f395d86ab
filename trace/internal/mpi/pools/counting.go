package pools

import (
	"cmp"
	"maps"
	"slices"
)

// fewestTakes is how many make a channel. It is a judgement: fewer are a start or an end.
const fewestTakes = 3

// mostOperations is how many of a mutex's are tried in other roles. Each try goes through all its sections.
const mostOperations = 24

// role is what an operation does to a channel.
type role uint8

const (
	bystander role = iota
	taker
	giver
)

// guess is a way in which the operations of a mutex might make a channel.
type guess struct {
	mutex *mutex
	first *operation // the taker that it began with
	roles map[*operation]role
	// countsSignals is set if a giver gives one unit for each signal, and not one in all.
	countsSignals bool
}

// tally is how well a guess fits the record.
type tally struct {
	// faults counts the units that were there while a taker waited, and those that were taken without being there.
	faults int
	// left counts the units that nobody took, and misses the tries that found none.
	left, misses int
}

func (t tally) isBetter(other tally) bool {
	return cmp.Or(cmp.Compare(t.faults, other.faults), cmp.Compare(t.left, other.left), cmp.Compare(t.misses, other.misses)) < 0
}

// countedChannel returns the channel from which an operation takes one unit at a time, or nil if no count fits.
func countedChannel(m *mutex, first *operation) *channel {
	for _, countsSignals := range []bool{false, true} {
		// One thread that takes one signal after another may be waiting for whole batches, whose last job signals.
		isAlone := len(countsOf(first.sections)) == 1
		if countsSignals && isAlone && !slices.ContainsFunc(m.holds, func(h *hold) bool { return signalsIn(h, first) > 1 }) {
			break
		}
		best := bestStart(guess{mutex: m, first: first, countsSignals: countsSignals})
		if best.roles == nil {
			return nil
		}
		found := &channel{mutex: m, isCounted: true}
		if fit := best.improved().play(found); found.isPlausible(fit) {
			return found
		}
	}
	return nil
}

// loanChannel returns the channel of a few things that threads borrow and give back themselves, such as connections, or nil.
// A worker's ask and its report that the job is done come in turns too, so the count must have run out several times.
func loanChannel(m *mutex, borrow *operation) *channel {
	index := slices.IndexFunc(m.operations, func(o *operation) bool {
		return !o.hasWaited && o.mayWake(borrow) && alternate(borrow.sections, o.sections)
	})
	if index < 0 || m.isMerged() {
		return nil
	}
	g := guess{mutex: m, first: borrow, roles: map[*operation]role{borrow: taker, m.operations[index]: giver}}
	last := g.lastTakes()
	waits := 0
	for _, s := range borrow.sections {
		if g.findsNone(s.holds[0], last) {
			waits++
		}
	}
	found := &channel{mutex: m, isCounted: true}
	fit := g.play(found)
	if fit.faults > 0 || waits < fewestTakes || found.initial == 0 || found.initial >= len(last) || len(found.sources) < len(found.takes) {
		return nil
	}
	return found
}

// isPlausible tells a queue from a count that fits by chance. A thread that gives back all that it takes has a lock, or
// counts its finished jobs. And where nobody waited, any count fits that begins high enough.
func (c *channel) isPlausible(fit tally) bool {
	served := c.served()
	if fit.faults > 0 || len(served) < fewestTakes || len(c.gives) == 0 || alternate(c.takes, c.givers()) {
		return false
	}
	if c.initial == 0 {
		return fit.misses <= len(served) && fit.left <= c.closings()
	}
	waiting := slices.DeleteFunc(slices.Clone(served), func(s *section) bool { return !s.operation.hasWaited })
	return c.hasRunOut && fit.misses == 0 && fit.left <= c.initial+c.closings() && 2*len(waiting) >= len(served)
}

// closings is how many units may be left over since they only end the work: one for each thread at either end.
func (c *channel) closings() int { return len(countsOf(c.takes)) + len(countsOf(c.givers())) }

func (g guess) mayGive(o *operation) bool {
	return o != g.first && (o.mayWake(g.first) || !g.mutex.hasSignals())
}

// mayTake allows one thread to wait for something else, as a main thread does that helps until all jobs are done.
func (g guess) mayTake(o *operation) bool {
	return !o.isTaker() && (!o.hasWaited || o.awaited == g.first.awaited || len(countsOf(o.sections)) == 1)
}

// bestStart tries all possible givers together, and each alone. It returns no roles if there is none.
func bestStart(g guess) guess {
	all := map[*operation]role{g.first: taker}
	starts := []map[*operation]role{all}
	for _, o := range g.mutex.operations {
		if !g.mayGive(o) || alternate(g.first.sections, o.sections) {
			continue
		}
		all[o] = giver
		if len(starts) <= mostOperations {
			starts = append(starts, map[*operation]role{g.first: taker, o: giver})
		}
	}
	if len(all) == 1 {
		return g
	}
	best, _ := g.bestOf(starts)
	return best
}

// bestOf prefers the first of equals.
func (g guess) bestOf(candidates []map[*operation]role) (best guess, bestFit tally) {
	for i, roles := range candidates {
		g.roles = roles
		if fit := g.play(nil); i == 0 || fit.isBetter(bestFit) {
			best = g
			bestFit = fit
		}
	}
	return best, bestFit
}

// improved changes one role at a time, for as long as that fits better.
func (g guess) improved() guess {
	fit := g.play(nil)
	for range mostOperations {
		if fit == (tally{}) {
			break
		}
		next, nextFit := g.bestOf(g.neighbours())
		if next.roles == nil || !nextFit.isBetter(fit) {
			break
		}
		g = next
		fit = nextFit
	}
	return g
}

func (g guess) neighbours() (neighbours []map[*operation]role) {
	for _, o := range g.mutex.operations[:min(len(g.mutex.operations), mostOperations)] {
		for _, other := range []role{bystander, giver, taker} {
			isPossible := other == bystander || other == giver && g.mayGive(o) || other == taker && g.mayTake(o)
			if o != g.first && other != g.roles[o] && isPossible {
				changed := maps.Clone(g.roles)
				changed[o] = other
				neighbours = append(neighbours, changed)
			}
		}
	}
	return neighbours
}

// unitsOf returns how many a giver's hold adds. That is in the hold that signals, or else in the last.
func (g guess) unitsOf(h *hold) int {
	signals := signalsIn(h, g.first)
	signalsToo := func(other *hold) bool { return signalsIn(other, g.first) > 0 }
	switch {
	case g.countsSignals:
		return signals
	case signals > 0 || h.isLast() && !slices.ContainsFunc(h.section.holds, signalsToo):
		return 1
	}
	return 0
}

// signalsIn counts those that could wake an operation.
func signalsIn(h *hold, woken *operation) (count int) {
	for _, signal := range h.signals {
		if !woken.hasWaited || signal.Lock == woken.awaited {
			count++
		}
	}
	return count
}

// lastTakes returns the last of each thread. It may find the queue closed, so it proves nothing.
func (g guess) lastTakes() map[int32]*section {
	last := map[int32]*section{}
	for o, played := range g.roles {
		if played != taker {
			continue
		}
		for _, s := range o.sections {
			if known := last[s.ask.Thread]; known == nil || known.ask.Call < s.ask.Call {
				last[s.ask.Thread] = s
			}
		}
	}
	return last
}

// findsNone reports whether a taker's hold ends in a wait for a unit.
func (g guess) findsNone(h *hold, last map[int32]*section) bool {
	s := h.section
	return !h.isLast() && s != last[s.ask.Thread] && s.operation.awaited == g.first.awaited
}

// initial returns the units that were there at the start: those that had been used up at the first wait. If nobody
// waited, it is the fewest that were needed.
func (g guess) initial(last map[int32]*section) (units int, hasRunOut bool) {
	used := 0
	for _, h := range g.mutex.holds {
		s := h.section
		switch played := g.roles[s.operation]; {
		case played == giver:
			used -= g.unitsOf(h)
		case played != taker:
		case g.findsNone(h, last):
			return max(used, 0), true
		case h.isLast() && s != last[s.ask.Thread] && !s.hasTimedOut:
			used++
			if s.operation == g.first {
				units = max(units, used)
			}
		}
	}
	return units, false
}

// play follows the count through the record. It fills in the channel, which may be nil.
func (g guess) play(c *channel) (fit tally) {
	last := g.lastTakes()
	initial, hasRunOut := g.initial(last)
	level := initial
	for _, h := range g.mutex.holds {
		s := h.section
		switch played := g.roles[s.operation]; {
		case played == giver:
			units := g.unitsOf(h)
			level += units
			c.addGives(h, units)
		case played != taker:
		case g.findsNone(h, last):
			fit.faults += max(level, -level)
		case !h.isLast():
		case level > 0 && !s.isEndless:
			level--
			c.addTake(s, initial)
		case s == last[s.ask.Thread] || s.hasTimedOut:
			c.addMiss(s)
		case g.mayMiss(s.operation):
			fit.misses++
			c.addMiss(s)
		default:
			level--
			fit.faults++
		}
	}
	if c != nil {
		c.initial = initial
		c.hasRunOut = hasRunOut
	}
	fit.left = max(level, 0)
	return fit
}

// mayMiss reports whether an operation only tries to take, as that of a main thread does which helps out.
func (g guess) mayMiss(o *operation) bool {
	return o != g.first && (!o.hasWaited || o.awaited != g.first.awaited)
}
