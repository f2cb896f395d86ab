package mold

import (
	"math"
	"slices"

	"github.com/pathtune/pathtune/sched/internal/core"
)

// choice is a number of processors for a task, with its time and area there.
type choice struct {
	count      int32
	time, area float64
}

// mostChoices is how many counts are looked at in all. Beyond it, they are thinned out.
const mostChoices = 4 << 20

// choices returns for each task the counts that are faster than all smaller ones, and whether those are all such.
func (g *dag) choices() (all [][]choice, isComplete bool) {
	total := 0
	for _, shape := range g.Shapes {
		total += shape.MaxCount - shape.MinCount + 1
	}
	all, isComplete = make([][]choice, g.n), total <= mostChoices
	store := make([]choice, 0, min(total, mostChoices))
	for task, shape := range g.Shapes {
		first := len(store)
		for count := shape.MinCount; count <= shape.MaxCount; count++ {
			if time := g.time(task, int32(count)); len(store) == first || time < store[len(store)-1].time {
				store = append(store, choice{int32(count), time, float64(count) * time})
			}
			if !isComplete && count >= 8 && count < shape.MaxCount {
				count = min((count+count/3)&^1, shape.MaxCount) - 1
			}
		}
		all[task] = store[first:len(store):len(store)]
	}
	return all, isComplete
}

// hullOf returns the choices that are best at some price of time against area, in order of falling time.
func hullOf(choices []choice) []choice {
	hull := make([]choice, 0, len(choices))
	for _, c := range choices {
		for last := len(hull) - 1; last >= 0; last-- {
			b := hull[last]
			if c.area > b.area && (last == 0 || (b.area-hull[last-1].area)*(b.time-c.time) < (c.area-b.area)*(hull[last-1].time-b.time)) {
				break
			}
			hull = hull[:last]
		}
		hull = append(hull, c)
	}
	return hull
}

// relaxation forgets how tasks pack, and keeps that no schedule beats its longest path or its area over the processors.
// Any weighted mean of those is a bound too. With weights that flow through the graph, that mean falls apart by task,
// so its least value over all allocations is easy to find. Raising the weights of what is longest then tightens it.
type relaxation struct {
	*dag
	hulls [][]choice
	at    []int // by task: its best choice at the present weights
	// edge has a weight for each entry of preds, exit one for each task's way to the end, and flow their sum through it.
	edge, exit, flow []float64
	areaWeight       float64
	finish           []float64
	bound            float64
}

func (g *dag) newRelaxation(choices [][]choice) *relaxation {
	r := &relaxation{
		dag: g, hulls: make([][]choice, g.n), at: make([]int, g.n), edge: slices.Repeat([]float64{1}, len(g.preds.task)),
		exit: make([]float64, g.n), flow: make([]float64, g.n), finish: make([]float64, g.n), areaWeight: 1,
	}
	for task := range g.n {
		if r.hulls[task] = hullOf(choices[task]); len(g.succs.of(task)) == 0 {
			r.exit[task] = 1
		}
	}
	return r
}

// normalise makes all weights add up to 1, and what flows into each task equal what flows out.
func (r *relaxation) normalise() {
	const faint = 1e-9 // no weight dies out, so that it can come back
	total := r.areaWeight
	for _, weight := range r.exit {
		total += weight
	}
	r.areaWeight /= total
	for task := range r.exit {
		r.exit[task] /= total
	}
	copy(r.flow, r.exit)
	for task := r.n - 1; task >= 0; task-- {
		weights, sum := r.edge[r.preds.begin[task]:r.preds.begin[task+1]], 0.0
		for _, weight := range weights {
			sum += weight + faint
		}
		for i, from := range r.preds.of(task) {
			weights[i] = (weights[i] + faint) / sum
			r.flow[from] += weights[i] * r.flow[task]
		}
	}
}

// respond moves a task to its best choice if area costs so much, and returns that.
func (r *relaxation) respond(task int, price float64) choice {
	hull, at, flow := r.hulls[task], r.at[task], r.flow[task]
	cost := func(i int) float64 { return float64(flow*hull[i].time) + float64(price*hull[i].area) }
	for at+1 < len(hull) && cost(at+1) < cost(at) {
		at++
	}
	for at > 0 && cost(at-1) <= cost(at) {
		at--
	}
	r.at[task] = at
	return hull[at]
}

// tighten takes so many steps. Each multiplies a weight by a power of how near its path is to the longest.
func (r *relaxation) tighten(steps int) {
	const faint = 1e-9
	for range steps {
		r.normalise()
		price, area, longest, mean := r.areaWeight/float64(r.processors), 0.0, 0.0, 0.0
		for task := range r.n {
			c := r.respond(task, price)
			r.finish[task] = largestAt(r.preds.of(task), r.finish) + c.time
			area, longest, mean = area+c.area, max(longest, r.finish[task]), mean+float64(r.flow[task]*c.time)+float64(price*c.area)
		}
		if r.bound = max(r.bound, mean); longest == 0 {
			return
		}
		area /= float64(r.processors)
		worst := max(longest, area)
		r.areaWeight = r.areaWeight*area/worst + faint
		for task := range r.n {
			if r.exit[task] > 0 {
				r.exit[task] = r.exit[task]*r.finish[task]/worst + faint
			}
			start, weights := r.finish[task]-r.hulls[task][r.at[task]].time, r.edge[r.preds.begin[task]:]
			for i, from := range r.preds.of(task) {
				nearness := 1 - (start-r.finish[from])/longest
				nearness *= nearness
				weights[i] *= nearness * nearness
			}
		}
	}
}

// LowerBound returns a length that no schedule of moldable tasks can beat. Processors may be unequal.
func LowerBound(p *core.Problem) float64 {
	const mostSteps, mostWork = 200, 20_000_000
	g := newGraph(p)
	g.slowness = 1 / slices.Max(p.Speed)
	finish, longest, area := make([]float64, g.n), 0.0, 0.0
	for task, shape := range g.Shapes {
		time, least := math.Inf(1), math.Inf(1)
		for count := shape.MinCount; count <= shape.MaxCount; count++ {
			t := g.time(task, int32(count))
			time, least = min(time, t), min(least, t*float64(count))
		}
		finish[task] = largestAt(g.preds.of(task), finish) + time
		longest, area = max(longest, finish[task]), area+least
	}
	bound := max(longest, area/float64(g.processors))
	if choices, isComplete := g.choices(); isComplete {
		r := g.newRelaxation(choices)
		r.tighten(min(mostSteps, mostWork/(g.n+len(g.preds.task))))
		bound = max(bound, r.bound*(1-1e-12))
	}
	return bound
}
