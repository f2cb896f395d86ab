package core

import (
	"cmp"
	"slices"
)

// profile is how much of one resource is free over time.
type profile struct {
	// steps are in order of time. The first is from 0, and in the last all is free.
	steps []step
}

type step struct {
	from float64
	free int
}

func newProfile(stock int) profile { return profile{steps: []step{{free: stock}}} }

// stepAt returns the index of the step that holds a time.
func (p *profile) stepAt(time float64) int {
	index, isStart := slices.BinarySearchFunc(p.steps, time, func(s step, time float64) int { return cmp.Compare(s.from, time) })
	if isStart {
		return index
	}
	return index - 1
}

// firstFit returns the first time from ready on at which an amount is free for so long. What takes no time holds nothing.
func (p *profile) firstFit(ready, length float64, amount int) float64 {
	start := ready
	if start+length == start {
		return start
	}
	for i := p.stepAt(ready); i < len(p.steps) && p.steps[i].from < start+length; i++ {
		if p.steps[i].free < amount {
			start = p.steps[i+1].from
		}
	}
	return start
}

// take books an amount that fits.
func (p *profile) take(start, finish float64, amount int) {
	if finish == start {
		return
	}
	first := p.splitAt(start)
	end := p.splitAt(finish)
	for i := first; i < end; i++ {
		p.steps[i].free -= amount
	}

	// A stretch in which the resource is used up thus becomes one step, which later searches pass at once.
	p.mergeWithPrevious(end)
	p.mergeWithPrevious(first)
}

// splitAt returns the index of a step that begins at a time.
func (p *profile) splitAt(time float64) int {
	index := p.stepAt(time)
	if p.steps[index].from == time {
		return index
	}
	p.steps = slices.Insert(p.steps, index+1, step{from: time, free: p.steps[index].free})
	return index + 1
}

func (p *profile) mergeWithPrevious(index int) {
	if index > 0 && p.steps[index].free == p.steps[index-1].free {
		p.steps = slices.Delete(p.steps, index, index+1)
	}
}
