package mold

// cacheLine is the padding that keeps what one core writes from slowing the others.
type cacheLine [64]byte

// allocation gives each task a number of processors, and keeps its time on them.
type allocation struct {
	count    []int32
	time     []float64
	area     float64 // the sum of count * time
	makespan float64 // once it is mapped
	_        cacheLine
}

func (g *dag) newAllocation() *allocation {
	return &allocation{count: make([]int32, g.tasks), time: make([]float64, g.tasks)}
}

// allocate gives each task what it asks for, as far as it can use that.
func (g *dag) allocate(wanted func(task int) int) *allocation {
	a := g.newAllocation()
	for task := range g.tasks {
		g.give(a, task, wanted(task))
	}
	return a
}

// smallestAllocation gives each task the fewest processors that it can use.
func (g *dag) smallestAllocation() *allocation { return g.allocate(func(int) int { return 1 }) }

// give sets a task's processors to the nearest number that it can use.
func (g *dag) give(a *allocation, task, wanted int) {
	shape := &g.Shapes[task]
	count := int32(min(max(wanted, shape.MinCount), shape.MaxCount))
	a.set(task, count, g.time(task, count))
}

func (a *allocation) set(task int, count int32, time float64) {
	// The conversions forbid fusing a product with the sum, which only some CPUs would do.
	oldArea := float64(float64(a.count[task]) * a.time[task])
	newArea := float64(float64(count) * time)
	a.area += newArea - oldArea
	a.count[task] = count
	a.time[task] = time
}

func (a *allocation) copyFrom(other *allocation) {
	copy(a.count, other.count)
	copy(a.time, other.time)
	a.area = other.area
	a.makespan = other.makespan
}
