package mold

// A Lagrangian relaxation, which gives a lower bound and good allocations to start from.
//
// It forgets how tasks pack, and keeps that no schedule beats any of its paths, or its area over the processors. Then no
// schedule beats a weighted mean of those either. Let a task's flow be the weight of all paths through it. The mean is
//
//	the sum over all tasks of: flow * time + price * area
//
// where the price is the area's weight over the processors. Each task appears in one term only. So the least mean of all
// allocations is found task by task, and that is a bound. Each step then looks for weights that give a higher one:
//
//  1. Scale the weights so that they add up to 1, and work out the flows.
//  2. Give each task its cheapest choice, and add up the bound.
//  3. Lower each weight by how far its path, or the area, then is from being the longest.
//
// There are too many paths to list. So the weight enters at the tasks that end the run, and flows backwards: each task
// splits what it gets among its predecessors.

import (
	"slices"

	"github.com/pathtune/pathtune/internal/base/meter"
)

// minWeight is added so that no weight dies out, and each can come back. It is a judgement.
const minWeight = 1e-9

type relaxation struct {
	*dag
	hulls  [][]choice
	chosen []int // by task: the index in its hull of its cheapest choice

	areaWeight float64
	exitWeight []float64 // by task: that of the paths which end with it, or 0 if it has successors
	edgeShare  []float64 // for each entry of preds: its share of the task's flow
	flow       []float64 // by task

	finish []float64 // by task, with the chosen times and any number of processors
	bound  float64   // the highest so far
}

func newRelaxation(g *dag, choices [][]choice) *relaxation {
	r := &relaxation{
		dag:        g,
		hulls:      make([][]choice, g.tasks),
		chosen:     make([]int, g.tasks),
		areaWeight: 1,
		exitWeight: make([]float64, g.tasks),
		edgeShare:  slices.Repeat([]float64{1}, g.edges()),
		flow:       make([]float64, g.tasks),
		finish:     make([]float64, g.tasks),
	}
	for task := range g.tasks {
		r.hulls[task] = convexHull(choices[task])
		if len(g.succs.of(task)) == 0 {
			r.exitWeight[task] = 1
		}
	}
	return r
}

// tighten takes so many steps.
func (r *relaxation) tighten(steps int) {
	for range steps {
		meter.Add(r.tasks)
		r.normalise()
		longestPath, area := r.chooseAll()
		if longestPath == 0 {
			return
		}
		r.reweigh(longestPath, area/float64(r.processors))
	}
}

func (r *relaxation) sharesInto(task int) []float64 {
	return r.edgeShare[r.preds.begin[task]:r.preds.begin[task+1]]
}

// normalise is step 1.
func (r *relaxation) normalise() {
	total := r.areaWeight
	for _, weight := range r.exitWeight {
		total += weight
	}
	r.areaWeight /= total
	for task := range r.exitWeight {
		r.exitWeight[task] /= total
	}

	copy(r.flow, r.exitWeight)
	for task := r.tasks - 1; task >= 0; task-- {
		shares := r.sharesInto(task)
		sum := 0.0
		for _, share := range shares {
			sum += share + minWeight
		}
		for i, pred := range r.preds.of(task) {
			shares[i] = (shares[i] + minWeight) / sum
			r.flow[pred] += shares[i] * r.flow[task]
		}
	}
}

// chooseAll is step 2.
func (r *relaxation) chooseAll() (longestPath, area float64) {
	price := r.areaWeight / float64(r.processors)
	mean := 0.0
	for task := range r.tasks {
		cheapest := r.choose(task, price)
		r.finish[task] = largestAt(r.preds.of(task), r.finish) + cheapest.time
		longestPath = max(longestPath, r.finish[task])
		area += cheapest.area
		mean += float64(r.flow[task] * cheapest.time)
		mean += float64(price * cheapest.area)
	}
	r.bound = max(r.bound, mean)
	return longestPath, area
}

// choose returns a task's cheapest choice at some price of area.
// The cost is convex along the hull, and the weights change slowly, so it walks there from the task's last choice.
func (r *relaxation) choose(task int, price float64) choice {
	hull := r.hulls[task]
	flow := r.flow[task]
	cost := func(i int) float64 { return float64(flow*hull[i].time) + float64(price*hull[i].area) }

	at := r.chosen[task]
	for at+1 < len(hull) && cost(at+1) < cost(at) {
		at++
	}
	for at > 0 && cost(at-1) <= cost(at) {
		at--
	}
	r.chosen[task] = at
	return hull[at]
}

// reweigh is step 3.
func (r *relaxation) reweigh(longestPath, areaPerProcessor float64) {
	longest := max(longestPath, areaPerProcessor)
	r.areaWeight = r.areaWeight*areaPerProcessor/longest + minWeight

	for task := range r.tasks {
		if r.exitWeight[task] > 0 {
			r.exitWeight[task] = r.exitWeight[task]*r.finish[task]/longest + minWeight
		}

		// An edge's slack is small against a whole path, so it counts to the fourth power. That is a judgement.
		start := r.finish[task] - r.hulls[task][r.chosen[task]].time
		shares := r.sharesInto(task)
		for i, pred := range r.preds.of(task) {
			tightness := 1 - (start-r.finish[pred])/longestPath
			squared := tightness * tightness
			shares[i] *= squared * squared
		}
	}
}
