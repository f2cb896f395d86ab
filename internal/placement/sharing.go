package placement

import (
	"math"
	"slices"
)

// rounding is the share by which two results may differ and still count as equal. It is a judgement: sums of some
// thousand numbers differ by less.
const rounding = 1e-12

// inUse returns how much of a resource all programs take at their present rates.
func (e *evaluator) inUse(resource int) float64 {
	sum := 0.0
	for i, use := range e.usesOf(resource) {
		sum += float64(use.total * e.states[i].rate)
	}
	return sum
}

// shareResources slows the programs down until no resource is asked for more than it has.
// It settles the rate of one after another, first the one that is held back most. What that leaves goes to the others.
func (e *evaluator) shareResources() {
	e.overloaded = e.overloaded[:0]
	for resource, capacity := range e.capacity {
		if e.inUse(resource) > capacity {
			e.overloaded = append(e.overloaded, resource)
		}
	}

	suffices := func(resource int) bool { return e.inUse(resource) <= e.capacity[resource]*(1+rounding) }
	for len(e.overloaded) > 0 && e.settleMostHeldBack() {
		e.overloaded = slices.DeleteFunc(e.overloaded, suffices)
	}
}

// settleMostHeldBack finds the program that some resource leaves the least share of its unshared rate, and fixes its
// rate at that. It reports whether there is one.
func (e *evaluator) settleMostHeldBack() bool {
	var worst *programState
	var worstResource int
	var worstRate float64
	worstShare := 1.0
	for _, resource := range e.overloaded {
		fairShare := e.fairShare(resource)
		for i, use := range e.usesOf(resource) {
			program := &e.states[i]
			if !program.isSettled && fairShare < worstShare*use.largest*program.unsharedRate {
				worst = program
				worstResource = resource
				worstRate = fairShare / use.largest
				worstShare = fairShare / (use.largest * program.unsharedRate)
			}
		}
	}
	if worst == nil {
		return false
	}

	worst.rate = worstRate
	worst.isSettled = true
	worst.limitingResource = worstResource
	worst.limitingRank = e.useOf(worstResource, worst).rank
	return true
}

// fairShare returns the most that one rank or channel gets of a resource: all get the same, unless they need less.
//
// A program's ranks move in step, so one with half the load of its heaviest counts as half a taker. Each pass finds more
// programs that are content with the share so far, and divides what they leave among the rest.
func (e *evaluator) fairShare(resource int) float64 {
	share := 0.0
	for {
		left := e.capacity[resource]
		takers := 0.0
		for i, use := range e.usesOf(resource) {
			program := &e.states[i]
			if program.isSettled || use.largest*program.rate <= share {
				left -= float64(use.total * program.rate)
			} else {
				takers += use.total / use.largest
			}
		}

		if takers == 0 {
			return math.Inf(1)
		}
		if left/takers <= share {
			return share
		}
		share = left / takers
	}
}
