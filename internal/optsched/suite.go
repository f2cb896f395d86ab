// Package optsched rebuilds the OptSched test bench of Hönig and Schiffmann from its description, and repeats on it the
// evaluation of Keller, Nguyen and Schiffmann. The original files are not to be had; docs/benchmarks.md lists what was chosen.
package optsched

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path"
	"slices"
	"strconv"

	"github.com/pathtune/pathtune/internal/bench"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// class is a distribution over a range: normal round a point of it, or uniform.
type class struct {
	name   string
	centre float64 // 0 for uniform
}

type span struct{ least, most int }

var (
	sizes   = []span{{7, 12}, {13, 18}, {19, 24}}
	classes = []class{{"low", 0.25}, {"medium", 0.5}, {"high", 0.75}, {"random", 0}}

	light, heavy  = span{1, 10}, span{11, 20}
	weightClasses = []struct {
		name       string
		node, edge span
	}{{"low-low", light, light}, {"low-high", light, heavy}, {"high-low", heavy, light}, {"high-high", heavy, heavy}, {"random", span{1, 20}, span{1, 20}}}
)

// The folders of a suite, which also tell the classes of any other graph.
const (
	meshingFolder = "meshing_"
	lengthFolder  = "edge-length_"
	weightFolder  = "weights_"

	graphsPerClass = 30
)

// Suite returns the 7,200 graphs of a seed, named by their place in the folder tree.
func Suite(seed uint64) []bench.Input {
	var inputs []bench.Input
	for _, size := range sizes {
		for _, meshing := range classes {
			for _, length := range classes {
				for _, weights := range weightClasses {
					for i := range graphsPerClass {
						stream := uint64(len(inputs))
						inputs = append(inputs, bench.Input{
							Name: path.Join(fmt.Sprintf("tasks_%02d-%d", size.least, size.most), meshingFolder+meshing.name,
								lengthFolder+length.name, weightFolder+weights.name, fmt.Sprintf("%02d.json", i)),
							Read: func() (*trace.Run, error) {
								g := generator{rand.New(rand.NewPCG(seed, stream))}
								return (&trace.Run{}).WithWorkload(g.workload(g.uniform(size), meshing, length, weights.node, weights.edge), taskgraph.Placement{})
							},
						})
					}
				}
			}
		}
	}
	return inputs
}

type generator struct{ *rand.Rand }

func (g generator) uniform(s span) int { return s.least + g.IntN(s.most-s.least+1) }

// draw returns a number from 1 to most.
func (g generator) draw(c class, most int) int {
	const deviation = 0.125
	if c.centre == 0 {
		return 1 + g.IntN(most)
	}
	return min(max(int(math.Ceil((c.centre+deviation*g.NormFloat64())*float64(most))), 1), most)
}

// workload gives each task but the last up to half of the later ones as successors. An edge's length is how far ahead it ends.
func (g generator) workload(tasks int, meshing, length class, node, edge span) *taskgraph.Workload {
	w := &taskgraph.Workload{}
	for task := range tasks {
		id := strconv.Itoa(task)
		w.Calls.Functions = append(w.Calls.Functions, taskgraph.Function{Name: id})
		w.Calls.Sites = append(w.Calls.Sites, taskgraph.Site{Function: task, Caller: taskgraph.None})
		w.Jobs = append(w.Jobs, taskgraph.Job{ID: id, Work: []taskgraph.Work{{Site: task, Time: float64(g.uniform(node))}}})
		var later []int
		for next := task + 1; next < tasks; next++ {
			later = append(later, next)
		}
		if len(later) == 0 {
			break
		}
		for range g.draw(meshing, (len(later)+1)/2) {
			at := g.draw(length, len(later)) - 1
			w.Dependencies = append(w.Dependencies, taskgraph.Dependency{From: task, To: later[at], Delay: float64(g.uniform(edge))})
			later = slices.Delete(later, at, at+1)
		}
	}
	return w
}
