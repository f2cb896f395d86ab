package symbols

import "slices"

// block is a run of instructions that is entered only at its first, and left only at its last.
type block struct {
	start        uint64
	last         instruction
	successors   []*block
	predecessors []*block
	// A depth-first search from the entry numbers the blocks from 1. Those below one have the numbers up to its lastBelow.
	number, lastBelow int
}

func (b *block) leadTo(next *block) {
	if next != nil {
		b.successors = append(b.successors, next)
		next.predecessors = append(next.predecessors, b)
	}
}

func (b *block) isFallenInto() bool {
	return slices.ContainsFunc(b.predecessors, func(before *block) bool { return before.last.end() == b.start })
}

func (i instruction) endsBlock() bool { return i.kind == branch || !i.goesOn() }
func (i instruction) goesOn() bool    { return i.kind != jump && i.kind != indirectJump && i.kind != stop }

// blocksOf makes the control-flow graph of a function. The first block is its entry.
func blocksOf(code []instruction) []*block {
	isTarget := map[uint64]bool{}
	for _, next := range code {
		if next.endsBlock() {
			isTarget[next.target] = true
		}
	}

	var blocks []*block
	previous := instruction{kind: stop}
	for _, next := range code {
		if next.kind == padding && !previous.goesOn() && !isTarget[next.address] && len(blocks) > 0 {
			continue
		}
		if previous.endsBlock() || previous.end() != next.address || isTarget[next.address] {
			blocks = append(blocks, &block{start: next.address})
		}
		blocks[len(blocks)-1].last = next
		previous = next
	}
	linkBlocks(blocks)
	linkCases(blocks)
	return blocks
}

func linkBlocks(blocks []*block) {
	byStart := map[uint64]*block{}
	for _, b := range blocks {
		byStart[b.start] = b
	}
	for _, b := range blocks {
		if b.last.kind == branch || b.last.kind == jump {
			b.leadTo(byStart[b.last.target])
		}
		if b.last.goesOn() {
			b.leadTo(byStart[b.last.end()])
		}
	}
}

// linkCases takes a block that nothing leads to for a case of the switch before it, since jump tables are not read.
func linkCases(blocks []*block) {
	first := slices.IndexFunc(blocks, func(b *block) bool { return b.last.kind == indirectJump })
	if first < 0 {
		return
	}
	nearestSwitch := blocks[first]
	for _, b := range blocks[1:] {
		if len(b.predecessors) == 0 {
			nearestSwitch.leadTo(b)
		}
		if b.last.kind == indirectJump {
			nearestSwitch = b
		}
	}
}

// search numbers the block and those below it, and returns the last number.
func (b *block) search(number int) int {
	b.number = number
	for _, next := range b.successors {
		if next.number == 0 {
			number = next.search(number + 1)
		}
	}
	b.lastBelow = number
	return number
}

func (b *block) isBelow(ancestor *block) bool {
	return b.number > 0 && ancestor.number <= b.number && b.number <= ancestor.lastBelow
}

// cycle has the blocks that reach a back edge without passing its target, the header (Havlak, "Nesting of reducible and irreducible
// loops", 1997). A mere jump backwards is no back edge: code that seldom runs lies at the end, and jumps back too.
type cycle struct {
	blocks map[*block]bool
	header *block
	latch  *block // where the back edge begins
	// isNatural is set if the header is the only way in. Another cycle may be a loop, or may come of a call that never returns.
	isNatural bool
}

// cyclesOf returns one for each back edge.
func cyclesOf(blocks []*block) []cycle {
	if len(blocks) == 0 {
		return nil
	}
	blocks[0].search(1)
	var cycles []cycle
	for _, latch := range blocks {
		for _, header := range latch.successors {
			if latch.isBelow(header) {
				cycles = append(cycles, cycleBetween(header, latch))
			}
		}
	}
	return cycles
}

func cycleBetween(header, latch *block) cycle {
	isWithin := func(b *block) bool { return b != header && b.isBelow(header) }
	found := cycle{blocks: reachable([]*block{latch}, isWithin, predecessorsOf), header: header, latch: latch, isNatural: true}
	for b := range found.blocks {
		if slices.ContainsFunc(b.predecessors, func(from *block) bool { return from.number > 0 && !from.isBelow(header) }) {
			found.isNatural = false
		}
	}
	found.blocks[header] = true
	return found
}

func (loop cycle) encloses(other cycle) bool {
	return loop.blocks[other.latch] && len(loop.blocks) > len(other.blocks)
}

// controls returns the addresses of the jumps that repeat the loop or leave it, in order.
func (loop cycle) controls() []uint64 {
	var addresses []uint64
	for b := range loop.blocks {
		canLeave := slices.ContainsFunc(b.successors, func(next *block) bool { return !loop.blocks[next] })
		if b.last.endsBlock() && (canLeave || b == loop.latch) {
			addresses = append(addresses, b.last.address)
		}
	}
	slices.Sort(addresses)
	return addresses
}

// surroundings returns the blocks on the search's way to a loop, and those that the loop leads to without passing any of them.
func (loop cycle) surroundings() (before, after map[*block]bool) {
	before = reachable(loop.header.predecessors, loop.header.isBelow, predecessorsOf)
	isAfter := func(b *block) bool { return !before[b] && !loop.blocks[b] }
	after = reachable(loop.latch.successors, isAfter, successorsOf)
	return before, after
}

// reachable walks from some blocks through those that are wanted.
func reachable(starts []*block, isWanted func(*block) bool, neighbours func(*block) []*block) map[*block]bool {
	found := map[*block]bool{}
	for pending := slices.Clone(starts); len(pending) > 0; pending = pending[1:] {
		if b := pending[0]; !found[b] && isWanted(b) {
			found[b] = true
			pending = append(pending, neighbours(b)...)
		}
	}
	return found
}

func predecessorsOf(b *block) []*block { return b.predecessors }
func successorsOf(b *block) []*block   { return b.successors }
