package linegraph

import "github.com/pathtune/pathtune/internal/graph"

// WithoutRivals returns the edges with all longest paths broken but the line's own. The slack is that of the line's sweep.
func (l *Line) WithoutRivals(slack []float64, tolerance float64) *graph.Edges {
	return l.without(func(edge uint32, task int32) bool {
		isCritical := slack[task]+l.gap(edge, task) <= tolerance
		return isCritical && !l.isPathStep(l.edges.From[edge], task)
	})
}

// OnlyLongest returns the edges with all paths broken but the longest ones.
func (l *Line) OnlyLongest(slack []float64, tolerance float64) *graph.Edges {
	return l.without(func(edge uint32, task int32) bool {
		return slack[task]+l.gap(edge, task) > tolerance
	})
}

// without breaks edges by letting them start at the source, where they hold nothing back. So all numbers stay the same.
func (l *Line) without(isBroken func(edge uint32, task int32) bool) *graph.Edges {
	edges := l.edges.Rewirable()

	for task := int32(graph.Source + 1); task <= edges.Sink(); task++ {
		for edge, end := edges.Into(task); edge < end; edge++ {
			if !isBroken(edge, task) {
				continue
			}
			edges.From[edge] = graph.Source
			if edges.Delay != nil {
				edges.Delay[edge] = 0
			}
		}
	}
	return edges
}
