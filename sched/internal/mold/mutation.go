package mold

// The mutation of EMTS, from sections III-C and III-D of Hunold and Lepping's paper.
//
// Early generations explore, and late ones refine, so the number of tasks that change falls from one to the next. Each of
// those tasks mostly gains processors, and otherwise loses some. Small steps are likelier than large ones.

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// tasksToMutate is at least 1. A run to a time limit goes through the generations again and again.
func (e *evolution) tasksToMutate() int {
	shareAhead := 1 - float64(e.generation%e.Generations)/float64(e.Generations)
	// A product that should be whole must not be rounded down for being a hair less.
	count := int(shareAhead*e.Mutation*float64(e.tasks) + core.Tolerance)
	return min(max(count, 1), e.tasks)
}

// mutate changes the breeder's child. It draws distinct tasks by Floyd's method: each draw is from one more task than the
// one before, and a task that comes again is replaced by that newest one.
func (e *evolution) mutate(b *breeder) {
	clear(b.isMutated)
	for newest := e.tasks - e.tasksToMutate(); newest < e.tasks; newest++ {
		// One random number serves twice: its lower half picks the task, and its upper half the step.
		random := b.source.Uint64()
		task := int(uint64(uint32(random)) * uint64(newest+1) >> 32)
		step := e.steps.draw(uint32(random >> 32))

		if b.isMutated[task] {
			task = newest
		}
		b.isMutated[task] = true
		e.give(b.child, task, int(b.child.count[task])+step)
	}
}

// stepTable draws by how many processors a task changes: by 1 + the whole part of |X|, for a normal X.
// It looks a random number up in the cumulative distribution, which is quicker than drawing X.
type stepTable struct {
	steps []int
	upTo  []uint64 // by step: the random numbers below this take it, unless they take one before it
	// firstFor has for each leading byte of a random number where to begin looking.
	firstFor [256]int32
}

const (
	randomNumbers    = 1 << 32 // that draw can be given
	leadingByteShift = 24
)

func newStepTable(settings core.Evolution) *stepTable {
	t := &stepTable{}
	t.addSide(-1, settings.ShrinkSpread, 0, settings.Shrink)
	t.addSide(+1, settings.GrowSpread, settings.Shrink, 1-settings.Shrink)
	t.upTo[len(t.upTo)-1] = randomNumbers

	for leadingByte := range t.firstFor {
		lowest := uint64(leadingByte) << leadingByteShift
		first, _ := slices.BinarySearch(t.upTo, lowest+1)
		t.firstFor[leadingByte] = int32(first)
	}
	return t
}

// addSide lists the steps of one sign, until the rest are too rare for any random number.
func (t *stepTable) addSide(sign int, spread, chanceBefore, chance float64) {
	covered := 0.0 // the share of this side's steps that are listed
	for size := 1; covered < 1-1.0/randomNumbers; size++ {
		covered = math.Erf(float64(size) / spread / math.Sqrt2)
		t.steps = append(t.steps, sign*size)
		t.upTo = append(t.upTo, uint64(math.Round(randomNumbers*(chanceBefore+chance*covered))))
	}
}

func (t *stepTable) draw(random uint32) int {
	i := t.firstFor[random>>leadingByteShift]
	for t.upTo[i] <= uint64(random) {
		i++
	}
	return t.steps[i]
}
