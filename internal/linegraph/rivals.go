package linegraph

import "github.com/pathtune/pathtune/internal/graph"

// WithoutRivals returns the edges with all other longest paths broken.
func (l *Line) WithoutRivals(slack []float64, tolerance float64) *graph.Edges {
	return l.without(func(edge uint32, task int32) bool {
		return slack[task]+l.gap(edge, task) <= tolerance && !l.isPathStep(l.edges.From[edge], task)
	})
}

// OnlyLongest returns the edges with all paths broken but the longest ones.
func (l *Line) OnlyLongest(slack []float64, tolerance float64) *graph.Edges {
	return l.without(func(edge uint32, task int32) bool { return slack[task]+l.gap(edge, task) > tolerance })
}

// without makes some edges start at the source instead, where they hold nothing back.
func (l *Line) without(isBroken func(edge uint32, task int32) bool) *graph.Edges {
	edges := l.edges.Rewirable()
	for task := int32(1); task <= edges.Sink(); task++ {
		for edge, end := l.incoming(task); edge < end; edge++ {
			if !isBroken(edge, task) {
				continue
			}
			edges.From[edge] = 0
			if edges.Delay != nil {
				edges.Delay[edge] = 0
			}
		}
	}
	return edges
}
