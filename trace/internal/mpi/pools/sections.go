package pools

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// section is one use of a mutex, from its lock to its unlock, or one call of a semaphore.
type section struct {
	// ask is the call that begins it, grant that after which it waits no more, and leave that which ends it.
	ask, grant, leave timeline.Point
	holds             []*hold
	operation         *operation // nil for a semaphore
	site              timeline.SiteID
	place             uint32
	// count is how many sections it stands for, which is 1 unless the recorder has merged some.
	count int
	// hasTimedOut is set if its last wait did. isEndless is set if that never returned.
	hasTimedOut, isEndless bool

	// isTake and isGive are set once a channel or a crew explains it.
	isTake, isGive bool
}

// hold is a part of a section during which it has the mutex. Each wait for a condition ends one, and begins the next.
type hold struct {
	section        *section
	begin, release timeline.Point
	order          uint32 // among those of the mutex
	// wait is that which began it, or nil.
	wait *timeline.ConditionWait
	// signals has those during it, and for a section's last hold those just after it.
	signals []timeline.Signal
}

func (h *hold) isLast() bool { return h == h.section.holds[len(h.section.holds)-1] }

// operation is the sections of one mutex that the same code runs, such as all that put an item.
type operation struct {
	mutex    *mutex
	place    uint32     // where its first section locks
	sections []*section // in the order of their grants
	// awaited is the condition that it waits for, if it hasWaited.
	awaited   timeline.Lock
	hasWaited bool
	// mayWait is also set if the same code waited at another mutex.
	mayWait bool
	// isPerObject is set if one thread runs the same code at several mutexes, as where each buffer has its own.
	isPerObject bool
	signalled   []timeline.Lock
}

// mayWake reports whether it can end a wait of another operation. Where that never waited, any signal may.
func (o *operation) mayWake(other *operation) bool {
	if other.hasWaited {
		return slices.Contains(o.signalled, other.awaited)
	}
	return len(o.signalled) > 0
}

func (o *operation) isTaker() bool {
	return slices.ContainsFunc(o.sections, func(s *section) bool { return s.isTake })
}
func (o *operation) isGiver() bool {
	return slices.ContainsFunc(o.sections, func(s *section) bool { return s.isGive })
}

// mutex is all that happened at one.
type mutex struct {
	lock       timeline.Lock
	holds      []*hold      // in their order
	operations []*operation // as they first turn up
	// isOpaque is set if it hands on turns in a way that the record does not tell, as in the traces of other tools.
	isOpaque bool

	// places joins those in the code that belong to one operation.
	places disjointSets
	begun  []begunSection
}

// begunSection keeps a section's place until all places are joined.
type begunSection struct {
	*section
	lock timeline.LockCall
}

func (m *mutex) hasSignals() bool {
	return slices.ContainsFunc(m.operations, func(o *operation) bool { return o.hasWaited || len(o.signalled) > 0 })
}

func (m *mutex) isAwaited(condition timeline.Lock) bool {
	return slices.ContainsFunc(m.operations, func(o *operation) bool { return o.hasWaited && o.awaited == condition })
}

// locks returns the mutex's own, and the inner ones of its conditions.
func (m *mutex) locks() []timeline.Lock {
	locks := []timeline.Lock{m.lock}
	for _, h := range m.holds {
		if h.wait != nil && !slices.Contains(locks, h.wait.Mutex) {
			locks = append(locks, h.wait.Mutex)
		}
	}
	return locks
}

func (m *mutex) isMerged() bool {
	return slices.ContainsFunc(m.holds, func(h *hold) bool { return h.section.count != 1 })
}

func (m *mutex) sections() []*section { return m.sectionsOf(func(*operation) bool { return true }) }

// sectionsOf returns those of some operations, in the order of their grants.
func (m *mutex) sectionsOf(isWanted func(*operation) bool) (sections []*section) {
	for _, h := range m.holds {
		if h.isLast() && isWanted(h.section.operation) {
			sections = append(sections, h.section)
		}
	}
	return sections
}

// mutexesOf returns those of a process, with their operations.
func mutexesOf(threads []*timeline.Thread) []*mutex {
	mutexes := readMutexes(threads)
	places := map[uint32]*place{}
	for _, m := range mutexes {
		for _, begun := range m.begun {
			if places[begun.lock.Place] == nil {
				places[begun.lock.Place] = &place{mutexOf: map[int32]*mutex{}}
			}
			places[begun.lock.Place].add(m, begun.section)
		}
	}
	for _, m := range mutexes {
		m.groupSections(places)
	}
	return mutexes
}

// place is what the sections that begin at one place in the code show together, at whichever mutex.
type place struct {
	hasWaited, isPerObject bool
	mutexOf                map[int32]*mutex // by thread
}

func (p *place) add(m *mutex, s *section) {
	known := p.mutexOf[s.ask.Thread]
	p.mutexOf[s.ask.Thread] = m
	p.isPerObject = p.isPerObject || known != nil && known != m
	p.hasWaited = p.hasWaited || len(s.holds) > 1
}

// groupSections makes one operation of all that begin or end at one place. A loop that keeps the mutex between two jobs
// locks at two places, and unlocks at one.
func (m *mutex) groupSections(places map[uint32]*place) {
	byPlace := map[uint32]*operation{}
	slices.SortStableFunc(m.begun, func(a, b begunSection) int { return cmp.Compare(a.lock.Order, b.lock.Order) })
	for _, begun := range m.begun {
		root := m.places.root(begun.lock.Place)
		o := byPlace[root]
		if o == nil {
			o = &operation{mutex: m, place: begun.lock.Place}
			byPlace[root] = o
			m.operations = append(m.operations, o)
		}
		begun.operation = o
		o.mayWait = o.mayWait || places[begun.lock.Place].hasWaited
		o.isPerObject = o.isPerObject || places[begun.lock.Place].isPerObject
	}
	m.begun = nil

	slices.SortStableFunc(m.holds, func(a, b *hold) int { return cmp.Compare(a.order, b.order) })
	for _, h := range m.holds {
		h.section.operation.add(h)
	}
}

func (o *operation) add(h *hold) {
	if h.isLast() {
		o.sections = append(o.sections, h.section)
	}
	if h.wait != nil && !o.hasWaited {
		o.awaited = h.wait.Lock
		o.hasWaited = true
	}
	for _, signal := range h.signals {
		if !slices.Contains(o.signalled, signal.Lock) {
			o.signalled = append(o.signalled, signal.Lock)
		}
	}
}

// disjointSets has the parent of each number that has been joined to another.
type disjointSets map[uint32]uint32

func (d disjointSets) root(number uint32) uint32 {
	for parent, has := d[number]; has; parent, has = d[number] {
		number = parent
	}
	return number
}

func (d disjointSets) join(a, b uint32) {
	a = d.root(a)
	b = d.root(b)
	if a != b {
		d[max(a, b)] = min(a, b)
	}
}

// byThread splits some sections, and keeps their order. The threads come as they first turn up.
func byThread(sections []*section) (split [][]*section) {
	indexOf := map[int32]int{}
	for _, s := range sections {
		index, isKnown := indexOf[s.ask.Thread]
		if !isKnown {
			index = len(split)
			indexOf[s.ask.Thread] = index
			split = append(split, nil)
		}
		split[index] = append(split[index], s)
	}
	return split
}

// countsOf returns how many sections each thread has, with the merged ones.
func countsOf(sections []*section) map[int32]int {
	counts := map[int32]int{}
	for _, s := range sections {
		counts[s.ask.Thread] += s.count
	}
	return counts
}

func totalOf(sections []*section) (total int) {
	for _, s := range sections {
		total += s.count
	}
	return total
}

func isMerged(sections []*section) bool { return totalOf(sections) > len(sections) }

// isEven reports whether all threads have the same number of sections, give or take one, as in a fixed split.
func isEven(sections []*section) bool {
	fewest := totalOf(sections)
	most := 0
	for _, count := range countsOf(sections) {
		fewest = min(fewest, count)
		most = max(most, count)
	}
	return most-fewest <= 1
}

// alternate reports whether each thread has one of the second for each of the first, give or take one.
func alternate(first, second []*section) bool {
	surplus := countsOf(first)
	for _, s := range second {
		surplus[s.ask.Thread] -= s.count
	}
	for _, count := range surplus {
		if count < -1 || count > 1 {
			return false
		}
	}
	return true
}
