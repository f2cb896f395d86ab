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

// moldableBuilder adds moldable tasks to a workload, each after its parents.
type moldableBuilder struct {
	workload *taskgraph.Workload
	random   *rand.Rand
	cost     Cost
	sites    map[string]int // by the name of the function
	bytes    []float64      // by job: what each edge from it carries
}

func (c Costs) newBuilder() *moldableBuilder {
	return &moldableBuilder{
		workload: &taskgraph.Workload{},
		random:   rand.New(rand.NewPCG(c.Seed, moldableStream)),
		cost:     c.Cost,
		sites:    map[string]int{},
	}
}

func (b *moldableBuilder) jobs() int { return len(b.workload.Jobs) }

type taskSize struct {
	flop    float64
	numbers float64 // that it works on
}

// drawSize takes the side of a matrix as DAGGEN does, which keeps its numbers within 1 GB.
func (b *moldableBuilder) drawSize() taskSize {
	side := float64(1024 * between(b.random, 2, 10))
	numbers := side * side
	iterations := 64 + 448*b.random.Float64()
	cost := b.cost
	if cost == Mixed {
		cost = Stencil + Cost(b.random.IntN(3))
	}

	var flop float64
	switch cost {
	case Stencil:
		flop = iterations * numbers
	case Sorting:
		flop = iterations * numbers * math.Log2(numbers)
	case Product:
		flop = numbers * side
	}
	return taskSize{flop: math.Round(flop), numbers: numbers}
}

// add appends a job of a random size, and returns its index.
func (b *moldableBuilder) add(function string, parents ...int) int {
	return b.addSized(function, b.drawSize(), parents)
}

// addSized appends a job whose edges carry bytes but have no delay, since the paper leaves communication out.
func (b *moldableBuilder) addSized(function string, size taskSize, parents []int) int {
	const (
		largestAlpha   = 0.25 // the serial share in Amdahl's law
		bytesPerNumber = 8
	)
	job := b.jobs()
	alpha := math.Round(1e4*largestAlpha*b.random.Float64()) / 1e4
	b.workload.Jobs = append(b.workload.Jobs, taskgraph.Job{
		ID:      fmt.Sprint("t", job+1),
		Work:    []taskgraph.Work{{Site: b.siteOf(function), Time: size.flop}},
		Scaling: &taskgraph.Scaling{Alpha: alpha},
	})
	b.bytes = append(b.bytes, bytesPerNumber*size.numbers)

	for _, parent := range parents {
		b.workload.Dependencies = append(b.workload.Dependencies, taskgraph.Dependency{From: parent, To: job, Bytes: b.bytes[parent]})
	}
	return job
}

func (b *moldableBuilder) siteOf(function string) int {
	site, isKnown := b.sites[function]
	if !isKnown {
		calls := &b.workload.Calls
		site = len(calls.Sites)
		b.sites[function] = site
		calls.Sites = append(calls.Sites, taskgraph.Site{Function: len(calls.Functions), Caller: taskgraph.None})
		calls.Functions = append(calls.Functions, taskgraph.Function{Name: function})
	}
	return site
}

// FFT returns a tree of recursive calls on so many points, and then the layers of butterflies.
func (c Costs) FFT(points int) (*taskgraph.Workload, error) {
	const mostPoints = 1 << 15
	if points < 2 || points > mostPoints || bits.OnesCount(uint(points)) != 1 {
		return nil, fmt.Errorf("the points of an FFT are a power of two from 2 to %d", mostPoints)
	}

	b := c.newBuilder()
	b.add("split")
	for call := 1; call < 2*points-1; call++ {
		b.add("split", (call-1)/2)
	}
	for distance := 1; distance < points; distance *= 2 {
		layerAbove := b.jobs() - points
		for i := range points {
			b.add("butterfly", layerAbove+i, layerAbove+(i^distance))
		}
	}
	return b.workload, nil
}

// Strassen returns one level of the multiplication: 10 sums of inputs, 7 products and 8 sums of those.
func (c Costs) Strassen() *taskgraph.Workload {
	b := c.newBuilder()
	product := []int{taskgraph.None} // They are counted from 1, as is usual.
	for _, sums := range []int{2, 1, 1, 1, 1, 2, 2} {
		var inputs []int
		for range sums {
			inputs = append(inputs, b.add("sum"))
		}
		product = append(product, b.add("product", inputs...))
	}

	// Each line makes one quarter of the result.
	combine := func(left, right int) int { return b.add("combine", left, right) }
	combine(combine(product[1], product[4]), combine(product[5], product[7]))
	combine(product[3], product[5])
	combine(product[2], product[4])
	combine(combine(product[1], product[2]), combine(product[3], product[6]))
	return b.workload
}

// DAGGEN is the shape of a random graph, with the parameters of Suter and Hunold's generator.
type DAGGEN struct {
	Tasks int
	// Width gives a level about Tasks^Width tasks.
	Width float64
	// Regularity lets a level stray from that by a share of up to 1 - Regularity.
	Regularity float64
	// Density is the largest share of a level that a task has as parents.
	Density float64
	// Jump is how many levels an edge may span. With 0 it is one, and the tasks of a level have the same flop.
	Jump int
}

func (d DAGGEN) meanWidth() float64 {
	const rounding = 1e-9
	return math.Floor(math.Pow(float64(d.Tasks), d.Width) + rounding)
}

func (d DAGGEN) check() error {
	const (
		mostTasks = 1 << 20
		mostEdges = 20 << 20
	)
	expectedEdges := float64(d.Tasks) * d.meanWidth() * d.Density / 2
	if d.Tasks < 1 || d.Tasks > mostTasks || d.Jump < 0 || expectedEdges > mostEdges {
		return errors.New("a graph has from 1 to 1,048,576 tasks, a jump of 0 or more, and up to about 20 million edges")
	}
	return nil
}

// Random returns a graph of that shape.
func (c Costs) Random(shape DAGGEN) (*taskgraph.Workload, error) {
	if err := shape.check(); err != nil {
		return nil, err
	}

	b := c.newBuilder()
	meanWidth := shape.meanWidth()
	levelStarts := []int{0}
	for level := 1; b.jobs() < shape.Tasks; level++ {
		width := max(1, int(meanWidth*aroundOne(1-shape.Regularity, b.random.Float64())))
		sizeOfLevel := b.drawSize()
		for range min(width, shape.Tasks-b.jobs()) {
			parents := b.drawParents(levelStarts, shape)
			if shape.Jump == 0 {
				b.addSized(fmt.Sprint("level", level), sizeOfLevel, parents)
			} else {
				b.add(fmt.Sprint("t", b.jobs()+1), parents...)
			}
		}
		levelStarts = append(levelStarts, b.jobs())
	}
	return b.workload, nil
}

// drawParents takes the first job of each level, and draws the parents for a job of the last one.
func (b *moldableBuilder) drawParents(levelStarts []int, shape DAGGEN) []int {
	level := len(levelStarts) - 1
	if level == 0 {
		return nil
	}
	widthAbove := levelStarts[level] - levelStarts[level-1]
	count := 1 + int(b.random.Float64()*shape.Density*float64(widthAbove))

	var parents []int
	for range min(count, widthAbove) {
		jump := between(b.random, 1, max(shape.Jump, 1))
		from := max(0, level-jump)
		parents = append(parents, between(b.random, levelStarts[from], levelStarts[from+1]-1))
	}
	slices.Sort(parents)
	return slices.Compact(parents)
}
