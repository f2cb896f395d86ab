package transform

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// ErrNoStraggler is the error for a run in which no rank waits for another at a collective.
var ErrNoStraggler = errors.New("no rank waits for another at a collective, so none is a straggler; " +
	"for PyTorch, give a folder with the file of each rank")

// Straggler is the rank that others wait for most, at the collectives at which all wait for all.
type Straggler struct {
	// Rank is an index into the graph's processors, or None if nobody waits.
	Rank int
	// Waiting is that of all ranks together, and Caused the part of it at which this one came last.
	Waiting, Caused float64
}

// FindStraggler goes by the recorded order.
func FindStraggler(g *taskgraph.Graph) Straggler {
	arrays := graph.Of(g)
	edges := arrays.Edges
	if !edges.HasKind(graph.CollectiveEdge) {
		return Straggler{Rank: taskgraph.None}
	}
	finish := make([]float64, len(edges.Processor))
	graph.Sweep(edges, arrays.Work, arrays.Work.Unscaled(), finish)

	caused := make([]float64, len(arrays.Processors))
	for task := int32(graph.Source + 1); task < edges.Sink(); task++ {
		first, end := edges.Into(task)
		if edges.Processor[task] != graph.NoProcessor || edges.KindOf(first) != graph.CollectiveEdge {
			continue
		}
		last := edges.From[first]
		waiting := 0.0
		for _, member := range edges.From[first:end] {
			waiting += finish[task] - finish[member]
			if finish[member] > finish[last] {
				last = member
			}
		}
		if edges.Processor[last] != graph.NoProcessor {
			caused[arrays.RankOf(int(edges.Processor[last]))] += waiting
		}
	}

	if floats.Sum(caused) <= numeric.TimeTolerance*g.Makespan() {
		return Straggler{Rank: taskgraph.None}
	}
	rank := floats.MaxIdx(caused)
	return Straggler{Rank: rank, Waiting: floats.Sum(caused), Caused: caused[rank]}
}

// side is a part of a rank's time that cannot make up for another.
type side int

const (
	lateStart side = iota
	onHost
	onGPU
	sides
	noSide = sides
)

func sideOf(f *taskgraph.Function, location graph.Location) side {
	switch {
	case f.Role == graph.StartUp && !location.HasParent():
		return lateStart
	case f.Role.RunsOnGPU():
		return onGPU
	case f.Kind == taskgraph.Code || f.Role == graph.GPULaunch || f.Role == graph.GPURuntime:
		return onHost
	}
	return noSide
}

// WithoutStraggler returns the graph with a share taken off what the straggler needs beyond the median of the other ranks, and
// that rank's name. Its late start, its host and its GPUs each count by themselves. The time comes off the functions in which
// it is slower, by their excess.
func WithoutStraggler(g *taskgraph.Graph, share float64) (_ *taskgraph.Graph, name string, _ error) {
	switch {
	case !numeric.IsShare(share):
		return nil, "", fmt.Errorf("%v off the straggler is not a share from 0 to 1", share)
	case share == 0:
		return g, "", nil
	}
	straggler := FindStraggler(g).Rank
	if straggler == taskgraph.None {
		return nil, "", ErrNoStraggler
	}

	loads := loadsOfRanks(g)
	own := loads[straggler]
	delete(loads, straggler)
	var cuts rankLoad
	for s := range sides {
		var others [][]float64
		for _, load := range loads {
			others = append(others, load[s])
		}
		cuts[s] = sharesBeyondMedian(own[s], others)
	}

	times := slices.Clone(graph.Of(g).Work.Time)
	eachSidedEntry(g, func(rank int, s side, function int, entry uint32) {
		if rank == straggler {
			times[entry] *= 1 - share*cuts[s][function]
		}
	})
	return WithTimes(g, graph.Of(g).Edges, times), g.Processors()[straggler], nil
}

// rankLoad has a number for each side and function.
type rankLoad [sides][]float64

func loadsOfRanks(g *taskgraph.Graph) map[int]*rankLoad {
	loads := map[int]*rankLoad{}
	for _, rank := range graph.Of(g).Ranks() {
		loads[rank] = &rankLoad{}
		for s := range sides {
			loads[rank][s] = make([]float64, len(g.Calls().Functions))
		}
	}
	eachSidedEntry(g, func(rank int, s side, function int, entry uint32) {
		if load := loads[rank]; load != nil {
			load[s][function] += graph.Of(g).Work.Time[entry]
		}
	})
	return loads
}

func eachSidedEntry(g *taskgraph.Graph, visit func(rank int, s side, function int, entry uint32)) {
	arrays := graph.Of(g)
	calls := g.Calls()
	for task := int32(graph.Source + 1); task < arrays.Edges.Sink(); task++ {
		processor := arrays.Edges.Processor[task]
		for entry, end := arrays.Work.Entries(task); entry < end && processor != graph.NoProcessor; entry++ {
			function := calls.Sites[arrays.Work.Key[entry].Site()].Function
			if s := sideOf(&calls.Functions[function], arrays.Locations[processor]); s != noSide {
				visit(arrays.RankOf(int(processor)), s, function, entry)
			}
		}
	}
}

// sharesBeyondMedian returns for each function the share that must come off it, for the sum to be the median of the others' sums.
func sharesBeyondMedian(own []float64, others [][]float64) []float64 {
	shares := make([]float64, len(own))
	if len(others) == 0 {
		return shares
	}
	medianOf := func(value func(load []float64) float64) float64 {
		values := make([]float64, len(others))
		for i, load := range others {
			values[i] = value(load)
		}
		slices.Sort(values)
		return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}

	excess := make([]float64, len(own))
	for f, time := range own {
		excess[f] = max(time-medianOf(func(load []float64) float64 { return load[f] }), 0)
	}
	part := min(numeric.Ratio(max(floats.Sum(own)-medianOf(floats.Sum), 0), floats.Sum(excess)), 1)
	for f, time := range own {
		shares[f] = numeric.Ratio(part*excess[f], time)
	}
	return shares
}
