package core

import (
	"math/bits"
	"slices"

	"github.com/pathtune/pathtune/internal/base/meter"
)

// Both are judgements, and change no result.
const (
	// mostStepsToScan is up to how many steps a plain look at each is quicker than an index.
	mostStepsToScan = 128
	// levelBits is how many leading bits amounts have in common to share an index. There may be thousands of amounts of memory.
	levelBits = 5
)

// Profile is how much of one resource is free over time.
//
// In a wide graph every task is ready early, and a search from there would pass all that is booked: quadratic work. So for
// each level that is asked for, an index has the stretches in which so much may still be free. A booking leaves the indexes
// alone, since it frees nothing. A search that finds part of a stretch too full cuts that out, and no later one sees it again.
type Profile struct {
	// steps are in order of time. The first is from 0, and in the last all is free.
	steps   []step
	indexes map[int]*gapTree // by level
}

type step struct {
	from float64
	free int
}

// Reset makes a stock free at all times. It must come before any other use.
func (p *Profile) Reset(stock int) {
	p.steps = append(p.steps[:0], step{free: stock})
	p.indexes = nil
}

// Book takes an amount at the first time from ready on at which it is free for so long, and returns that time.
func (p *Profile) Book(ready, length float64, amount int) float64 {
	start, first := p.search(ready, length, amount)
	p.takeFrom(first, start, start+length, amount)
	return start
}

// firstFit returns the time that Book would. But what takes no time holds nothing here, and need not wait.
func (p *Profile) firstFit(ready, length float64, amount int) float64 {
	if ready+length == ready {
		return ready
	}
	start, _ := p.search(ready, length, amount)
	return start
}

// take books an amount that fits.
func (p *Profile) take(start, finish float64, amount int) {
	p.takeFrom(p.stepAt(start), start, finish, amount)
}

// stepAt returns the index of the step that holds a time. It is in the hot loop of backfilling, so it calls no comparison.
func (p *Profile) stepAt(time float64) int {
	first := 0
	for size := len(p.steps); size > 1; size -= size / 2 {
		if middle := first + size/2; p.steps[middle].from <= time {
			first = middle
		}
	}
	return first
}

// search returns the first start that fits, and the step that holds it.
func (p *Profile) search(ready, length float64, amount int) (start float64, first int) {
	first = p.stepAt(ready)
	if len(p.steps)-first > mostStepsToScan {
		return p.searchIndex(ready, length, amount)
	}

	meter.Add(1)
	for start = ready; ; start = p.steps[first].from {
		full, isBlocked := p.firstTooFull(first, start+length, amount)
		if !isBlocked {
			return start, first
		}
		first = full + 1
	}
}

// firstTooFull looks at one step, and at those after it that begin before some finish.
func (p *Profile) firstTooFull(first int, finish float64, amount int) (index int, isFound bool) {
	for index = first; p.steps[index].free >= amount; {
		index++
		if index == len(p.steps) || p.steps[index].from >= finish {
			return 0, false
		}
	}
	return index, true
}

func (p *Profile) searchIndex(ready, length float64, amount int) (start float64, first int) {
	dropped := max(0, bits.Len(uint(amount))-levelBits)
	level := amount >> dropped << dropped
	index := p.indexOf(level)
	// The length of a stretch is a difference of times, whose rounding must not hide an exact fit.
	leastLength := max(0, length-Rounding*p.steps[len(p.steps)-1].from)

	for start = ready; ; {
		meter.Add(1)
		stretch := index.root.firstFit(start, leastLength)
		start = max(start, stretch.from)
		first = p.stepAt(start)
		full, isBlocked := p.firstTooFull(first, start+length, amount)
		if !isBlocked {
			return start, first
		}

		end := full + 1
		if p.steps[full].free < level {
			for p.steps[end].free < level && p.steps[end].from < stretch.to {
				end++
			}
			index.cut(stretch, p.steps[full].from, p.steps[end].from)
		}
		meter.Add(end - full)
		start = p.steps[end].from
	}
}

func (p *Profile) indexOf(level int) *gapTree {
	if p.indexes == nil {
		p.indexes = map[int]*gapTree{}
	}
	if p.indexes[level] == nil {
		p.indexes[level] = new(gapTree)
		p.indexes[level].add(0, Infinite)
	}
	return p.indexes[level]
}

// takeFrom books an amount that fits, from a start within the given step.
func (p *Profile) takeFrom(first int, start, finish float64, amount int) {
	if finish == start {
		return
	}
	if p.steps[first].from < start {
		first++
		p.splitBefore(first, start)
	}
	end := first + 1
	for end < len(p.steps) && p.steps[end].from < finish {
		end++
	}
	if end == len(p.steps) || p.steps[end].from > finish {
		p.splitBefore(end, finish)
	}
	for i := first; i < end; i++ {
		p.steps[i].free -= amount
	}

	// A stretch in which the resource is used up thus becomes one step, which later searches pass at once.
	p.mergeWithPrevious(end)
	p.mergeWithPrevious(first)
}

// splitBefore ends the step before an index at some time, and makes the rest of it a new step.
func (p *Profile) splitBefore(index int, time float64) {
	p.steps = append(p.steps, step{})
	copy(p.steps[index:], p.steps[index-1:])
	p.steps[index].from = time
}

func (p *Profile) mergeWithPrevious(index int) {
	if index > 0 && p.steps[index].free == p.steps[index-1].free {
		p.steps = slices.Delete(p.steps, index, index+1)
	}
}
