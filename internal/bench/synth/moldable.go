package synth

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/pathtune/pathtune/taskgraph"
)

// Cost is how a task's flop follow from the d numbers that it works on. a is the number of its iterations.
type Cost uint8

// The patterns of Hunold and Lepping.
const (
	Mixed   Cost = iota // any of the three, drawn for each task
	Stencil             // a d
	Sorting             // a d log d
	Product             // d^1.5
)

// Costs says how the tasks of a moldable graph get their flop.
type Costs struct {
	Cost Cost
	Seed uint64
}

const mostMoldableTasks = 1 << 20

type moldable struct {
	*taskgraph.Workload
	random *rand.Rand
	cost   Cost
	sites  map[string]int
	bytes  []float64 // by job: what each edge from it carries
}

func (c Costs) begin() *moldable {
	return &moldable{Workload: &taskgraph.Workload{}, random: rand.New(rand.NewPCG(c.Seed, 7)), cost: c.Cost, sites: map[string]int{}}
}

type size struct{ flop, numbers float64 }

// draw takes the side of a matrix as DAGGEN does, which keeps its numbers within 1 GB.
func (m *moldable) draw() size {
	side := float64(1024 * (2 + m.random.IntN(9)))
	d, a, cost := side*side, 64+448*m.random.Float64(), m.cost
	if cost == Mixed {
		cost = Stencil + Cost(m.random.IntN(3))
	}
	return size{math.Round([...]float64{Stencil: a * d, Sorting: a * d * math.Log2(d), Product: d * side}[cost]), d}
}

// add appends a job whose edges carry bytes but have no delay, since the paper leaves communication out.
func (m *moldable) add(kind string, s size, parents ...int) int {
	const largestAlpha, bytesEach = 0.25, 8
	job := len(m.Jobs)
	if _, known := m.sites[kind]; !known {
		m.sites[kind] = len(m.Calls.Sites)
		m.Calls.Sites = append(m.Calls.Sites, taskgraph.Site{Function: len(m.Calls.Functions), Caller: taskgraph.None})
		m.Calls.Functions = append(m.Calls.Functions, taskgraph.Function{Name: kind})
	}
	m.Jobs, m.bytes = append(m.Jobs, taskgraph.Job{
		ID: fmt.Sprint("t", job+1), Work: []taskgraph.Work{{Site: m.sites[kind], Time: s.flop}},
		Scaling: &taskgraph.Scaling{Alpha: math.Round(1e4*largestAlpha*m.random.Float64()) / 1e4},
	}), append(m.bytes, bytesEach*s.numbers)
	for _, parent := range parents {
		m.Dependencies = append(m.Dependencies, taskgraph.Dependency{From: parent, To: job, Bytes: m.bytes[parent]})
	}
	return job
}

// FFT returns a tree of recursive calls on so many points, and then the layers of butterflies.
func (c Costs) FFT(points int) (*taskgraph.Workload, error) {
	const mostPoints = 1 << 15
	if points < 2 || points > mostPoints || bits.OnesCount(uint(points)) != 1 {
		return nil, fmt.Errorf("the points of an FFT are a power of two from 2 to %d", mostPoints)
	}
	m := c.begin()
	m.add("split", m.draw())
	for call := 1; call < 2*points-1; call++ {
		m.add("split", m.draw(), (call-1)/2)
	}
	for distance := 1; distance < points; distance *= 2 {
		before := len(m.Jobs) - points
		for i := range points {
			m.add("butterfly", m.draw(), before+i, before+(i^distance))
		}
	}
	return m.Workload, nil
}

// Strassen returns one level of the multiplication: 10 sums of inputs, 7 products and 8 sums of those.
func (c Costs) Strassen() *taskgraph.Workload {
	m := c.begin()
	product := []int{0} // counted from 1, as is usual
	for _, sums := range []int{2, 1, 1, 1, 1, 2, 2} {
		var inputs []int
		for range sums {
			inputs = append(inputs, m.add("sum", m.draw()))
		}
		product = append(product, m.add("product", m.draw(), inputs...))
	}
	combine := func(a, b int) int { return m.add("combine", m.draw(), a, b) }
	combine(combine(product[1], product[4]), combine(product[5], product[7]))
	combine(product[3], product[5])
	combine(product[2], product[4])
	combine(combine(product[1], product[2]), combine(product[3], product[6]))
	return m.Workload
}

// DAGGEN is the shape of a random graph, with the parameters of Suter and Hunold's generator.
type DAGGEN struct {
	Tasks int
	// A level has about Tasks^Width tasks, give or take 1 - Regularity of that. A task has up to Density of a level as parents.
	Width, Regularity, Density float64
	// Jump is how many levels an edge may span. With 0 it is one, and the tasks of a level have the same flop.
	Jump int
}

// Random returns a graph of that shape.
func (c Costs) Random(shape DAGGEN) (*taskgraph.Workload, error) {
	const mostEdges = 20 << 20
	ideal := math.Floor(math.Pow(float64(shape.Tasks), shape.Width) + 1e-9)
	if shape.Tasks < 1 || shape.Tasks > mostMoldableTasks || shape.Jump < 0 || float64(shape.Tasks)*ideal*shape.Density/2 > mostEdges {
		return nil, errors.New("a graph has from 1 to 1,048,576 tasks, a jump of 0 or more, and up to about 20 million edges")
	}
	m, firstOf := c.begin(), []int{0} // by level
	for level := 0; len(m.Jobs) < shape.Tasks; level++ {
		width := max(1, int(ideal*(1+(1-shape.Regularity)*(2*m.random.Float64()-1))))
		shared := m.draw()
		for range min(width, shape.Tasks-len(m.Jobs)) {
			parents := m.drawParents(firstOf, shape)
			if shape.Jump == 0 {
				m.add(fmt.Sprint("level", level+1), shared, parents...)
			} else {
				m.add(fmt.Sprint("t", len(m.Jobs)+1), m.draw(), parents...)
			}
		}
		firstOf = append(firstOf, len(m.Jobs))
	}
	return m.Workload, nil
}

// drawParents is for a task of the last level in firstOf.
func (m *moldable) drawParents(firstOf []int, shape DAGGEN) (parents []int) {
	level := len(firstOf) - 1
	if level == 0 {
		return nil
	}
	above := firstOf[level] - firstOf[level-1]
	for range min(above, 1+int(m.random.Float64()*shape.Density*float64(above))) {
		from := max(0, level-1-m.random.IntN(max(shape.Jump, 1)))
		parents = append(parents, firstOf[from]+m.random.IntN(firstOf[from+1]-firstOf[from]))
	}
	slices.Sort(parents)
	return slices.Compact(parents)
}
