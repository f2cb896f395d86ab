package symbols

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/source"
)

// loopAround returns the first line of a frame's innermost loop around one of its lines, given the function that holds its code.
//
// The source text is exact, and knows the loops that a compiler has unrolled, or has given other lines, as GCC does with those of
// OpenMP. The machine code serves without the text, and for loops that the text does not show, such as a macro's.
func (t *Table) loopAround(line source.Line, frame, outermost *instance) source.Line {
	declared := frame.declared
	if !line.IsKnown() || declared.isSystem {
		return source.Line{}
	}
	first := t.texts.loopAround(line)
	isOwn := line.File != declared.File || first >= declared.Line // A lambda or an OpenMP region may lie in another's loop.
	if first > 0 && isOwn {
		return newLine(line.File, first)
	}

	if outermost.loops == nil {
		outermost.loops = t.loopsInCode(outermost)
	}
	return newLine(line.File, innermostHead(outermost.loops[lineOf{frame, line}]))
}

// lineOf is a line of one instance of a function.
type lineOf struct {
	owner *instance
	line  source.Line
}

// codeLoop is a loop of machine code.
type codeLoop struct {
	cycle
	head int // the line of its for, do or while, or 0 if that is not known
}

// innermostHead picks among the loops that hold a line. Those that enclose no other are versions of one loop of the source.
func innermostHead(loops []codeLoop) int {
	head := 0
	for _, loop := range loops {
		if !slices.ContainsFunc(loops, func(other codeLoop) bool { return loop.encloses(other.cycle) && other.head != loop.head }) {
			head = max(head, loop.head)
		}
	}
	return head
}

// mostBlocksInLoops leaves out a function like an interpreter's, in which each of hundreds of jumps back closes a loop around
// nearly all the code. CPython's evaluator took 40 s. A block counts once for each loop. It is a judgement.
const mostBlocksInLoops = 50_000

func blocksIn(cycles []cycle) (count int) {
	for _, found := range cycles {
		count += len(found.blocks)
	}
	return count
}

// loopsInCode gives each line the loops that have any of its code. Going by line, and not by address, makes one loop of
// the vector body, the remainder and the copies that were peeled off.
func (t *Table) loopsInCode(function *instance) map[lineOf][]codeLoop {
	var code []instruction
	for _, r := range function.ranges {
		code = append(code, t.code.instructionsIn(r[0], r[1])...)
	}

	holding := map[lineOf][]codeLoop{}
	cycles := cyclesOf(blocksOf(code))
	if blocksIn(cycles) > mostBlocksInLoops {
		return holding
	}
	for _, found := range cycles {
		head := function.headOf(found)
		if head.owner == nil {
			continue
		}
		t.debug.declare(head.owner)
		lines := head.linesIn(found)
		loop := codeLoop{cycle: found, head: head.confirm(found, lines)}
		for _, number := range lines {
			key := lineOf{head.owner, newLine(head.line.File, number)}
			holding[key] = append(holding[key], loop)
		}
	}
	return holding
}

// headOf returns the first line that controls a loop, in the outermost function that has one. A break comes later,
// and a loop's condition may be an inlined call.
func (in *instance) headOf(loop cycle) lineOf {
	var head lineOf
	depthOfHead := 0
	for _, address := range loop.controls() {
		frames := in.withInlinedAt(address)
		owner := frames[len(frames)-1]
		line := owner.lineAt(address)
		isBefore := cmp.Or(cmp.Compare(len(frames), depthOfHead), cmp.Compare(line.Number, head.line.Number)) < 0
		if line.IsKnown() && (head.owner == nil || isBefore) {
			head = lineOf{owner, line}
			depthOfHead = len(frames)
		}
	}
	return head
}

// linesIn returns the numbers of the lines that the head's function has in a loop, in order.
func (head lineOf) linesIn(loop cycle) []int {
	numbers := []int{head.line.Number}
	for b := range loop.blocks {
		for _, row := range head.owner.unit.lines.rowsWithin(b.start, b.last.end()) {
			line := row.line
			if head.owner.inlinedAt(row.address) != nil {
				line = head.owner.lineAt(row.address)
			}
			// Code may be moved into a loop from before it. And a block without a line gets that of whatever lies before it.
			isStray := line.Number < head.line.Number || row.address == b.start && !b.isFallenInto()
			if head.isBeside(line, row.address) && (row.beginsStatement || !isStray) {
				numbers = append(numbers, line.Number)
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// confirm returns the line of a loop's for, do or while, or 0. That is the head's if it is the first of the loop's lines.
// Otherwise the loop is tested within its body, or its jumps have the line of its last statement, as GCC gives them in OpenMP's
// loops and in Fortran's vectorised ones. Those may seem to be loops of one line.
func (head lineOf) confirm(loop cycle, lines []int) int {
	isFirst := lines[0] == head.line.Number
	switch {
	case !loop.isNatural:
		return 0
	case isFirst && len(lines) > 1:
		return head.line.Number
	case isFortran(head.line.File):
		return head.lineOfTests(loop, lines[0])
	case isFirst && !isOutlinedByGCC(head.owner.declared.Name):
		return head.line.Number
	}
	return 0
}

// lineOfTests returns the nearest line above a vectorised loop that asks whether there are enough elements, or 0.
// That test skips to the code for the remainder, or its line has another after the loop, which asks whether any remain.
func (head lineOf) lineOfTests(loop cycle, firstInLoop int) int {
	before, after := loop.surroundings()
	linesAfter := head.linesOfBranches(after)
	isPastTests := func(b *block) bool { return !before[b] && !loop.blocks[b] }
	nearest := 0
	for test := range before {
		skippedTo := reachable(test.successors, isPastTests, successorsOf)
		for number := range head.linesOfBranches(map[*block]bool{test: true}) {
			if number < firstInLoop && (linesAfter[number] || head.linesOfBranches(skippedTo)[firstInLoop]) {
				nearest = max(nearest, number)
			}
		}
	}
	return nearest
}

func (head lineOf) linesOfBranches(blocks map[*block]bool) map[int]bool {
	numbers := map[int]bool{}
	for b := range blocks {
		if line := head.owner.lineAt(b.last.address); b.last.kind == branch && head.isBeside(line, b.last.address) {
			numbers[line.Number] = true
		}
	}
	return numbers
}

// isBeside reports whether a line, whose code is at an address, is of the same function and file as the head.
func (head lineOf) isBeside(line source.Line, address uint64) bool {
	return line.File == head.line.File && head.owner.ranges.contain(address) && head.owner.declared.canHold(line)
}
