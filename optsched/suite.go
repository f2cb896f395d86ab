package optsched

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Graph is one graph of the suite.
type Graph struct {
	// Name is its path in the suite's tree of folders, which says what kind of graph it is, such as
	// "tasks_07-12/meshing_low/edge-length_high/weights_low-high/00.json".
	Name string
	// Read makes the graph, which is the same at every call. It is safe for concurrent use.
	Read func() (*trace.Run, error)
}

// The prefixes of the folders in a graph's name. Summarise tells a graph's classes by them.
const (
	meshingFolder    = "meshing_"
	edgeLengthFolder = "edge-length_"
	weightsFolder    = "weights_"
)

// graphsPerShape makes the paper's 7,200 graphs out of 3 sizes, 4 degrees of meshing, 4 edge lengths and 5 classes of weights.
const graphsPerShape = 30

// interval is a range of whole numbers, with both its ends.
type interval struct {
	least int
	most  int
}

// class says where in its range a number tends to lie.
type class struct {
	name      string
	centre    float64 // as a share of the range
	isUniform bool    // there is no centre
}

// classDeviation is the spread of a class round its centre, as a share of the range. The paper gives none.
// This is a choice, which puts neighbouring classes two deviations apart.
const classDeviation = 0.125

// weightClass has the ranges of the tasks' times and of the edges' delays.
type weightClass struct {
	name string
	task interval
	edge interval
}

// The sizes and the names of the classes are the paper's. The centres and weights are choices, as docs/benchmarks.md says.
var (
	sizes   = []interval{{7, 12}, {13, 18}, {19, 24}}
	classes = []class{
		{name: "low", centre: 0.25},
		{name: "medium", centre: 0.5},
		{name: "high", centre: 0.75},
		{name: "random", isUniform: true},
	}

	light         = interval{1, 10}
	heavy         = interval{11, 20}
	anyWeight     = interval{1, 20}
	weightClasses = []weightClass{
		{name: "low-low", task: light, edge: light},
		{name: "low-high", task: light, edge: heavy},
		{name: "high-low", task: heavy, edge: light},
		{name: "high-high", task: heavy, edge: heavy},
		{name: "random", task: anyWeight, edge: anyWeight},
	}
)

// Suite returns the 7,200 graphs of a seed, in three equal parts of 7 to 12, 13 to 18 and 19 to 24 tasks.
// The paper evaluates the first two parts.
func Suite(seed uint64) []Graph {
	var graphs []Graph
	for _, shape := range allShapes() {
		for i := range graphsPerShape {
			// A random stream for each graph lets any of them be made without the others.
			stream := uint64(len(graphs))
			read := func() (*trace.Run, error) {
				workload := shape.generate(rand.New(rand.NewPCG(seed, stream)))
				return new(trace.Run).WithWorkload(workload, taskgraph.Placement{})
			}
			graphs = append(graphs, Graph{Name: path.Join(shape.folder(), fmt.Sprintf("%02d.json", i)), Read: read})
		}
	}
	return graphs
}

// shape is what the graphs of one folder have in common.
type shape struct {
	size       interval
	meshing    class // how many successors a task has
	edgeLength class // how far ahead of a task its successors stand
	weights    weightClass
}

func allShapes() []shape {
	var shapes []shape
	for _, size := range sizes {
		for _, meshing := range classes {
			for _, edgeLength := range classes {
				for _, weights := range weightClasses {
					shapes = append(shapes, shape{size: size, meshing: meshing, edgeLength: edgeLength, weights: weights})
				}
			}
		}
	}
	return shapes
}

func (s shape) folder() string {
	size := fmt.Sprintf("tasks_%02d-%d", s.size.least, s.size.most)
	return path.Join(size, meshingFolder+s.meshing.name, edgeLengthFolder+s.edgeLength.name, weightsFolder+s.weights.name)
}

// generate draws a graph in which every task has a function of its own.
func (s shape) generate(random *rand.Rand) *taskgraph.Workload {
	workload := &taskgraph.Workload{}
	tasks := s.size.draw(random)
	for task := range tasks {
		id := strconv.Itoa(task)
		workload.Calls.Functions = append(workload.Calls.Functions, taskgraph.Function{Name: id})
		workload.Calls.Sites = append(workload.Calls.Sites, taskgraph.Site{Function: task, Caller: taskgraph.None})

		work := taskgraph.Work{Site: task, Time: float64(s.weights.task.draw(random))}
		workload.Jobs = append(workload.Jobs, taskgraph.Job{ID: id, Work: []taskgraph.Work{work}})
		workload.Dependencies = append(workload.Dependencies, s.drawEdgesFrom(task, tasks, random)...)
	}
	return workload
}

// drawEdgesFrom gives a task from one to half of the later tasks as successors. Only the last task has none.
func (s shape) drawEdgesFrom(task, tasks int, random *rand.Rand) []taskgraph.Dependency {
	var candidates []int
	for later := task + 1; later < tasks; later++ {
		candidates = append(candidates, later)
	}
	if len(candidates) == 0 {
		return nil
	}

	var edges []taskgraph.Dependency
	successors := s.meshing.draw((len(candidates)+1)/2, random)
	for range successors {
		chosen := s.edgeLength.draw(len(candidates), random) - 1
		delay := float64(s.weights.edge.draw(random))
		edges = append(edges, taskgraph.Dependency{From: task, To: candidates[chosen], Delay: delay})
		candidates = slices.Delete(candidates, chosen, chosen+1)
	}
	return edges
}

// draw returns each number of the interval with the same chance.
func (i interval) draw(random *rand.Rand) int {
	return i.least + random.IntN(i.most-i.least+1)
}

// draw returns a number from 1 to most.
func (c class) draw(most int, random *rand.Rand) int {
	if c.isUniform {
		return interval{1, most}.draw(random)
	}
	share := c.centre + classDeviation*random.NormFloat64()
	number := int(math.Ceil(share * float64(most)))
	return min(max(number, 1), most)
}
