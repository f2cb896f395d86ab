package graph

import "slices"

// Needed reports for each edge whether it can ever matter, while no task is shorter than its least duration.
// An edge that bypasses a barrier cannot, unless its delay outlasts the way from that barrier to its task.
func (e *Edges) Needed(leastDurations []float64) []bool {
	// An edge bypasses a barrier if the first barrier after its own task comes before the task that waits.
	nextBarrier := make([]int32, len(e.End))
	task := int32(Source)
	for _, barrier := range append(slices.Clip(e.barriers), e.Sink()) {
		for ; task < barrier; task++ {
			nextBarrier[task] = barrier
		}
	}

	isNeeded := make([]bool, len(e.From))
	start := make([]float64, len(e.End)) // without any edge that bypasses
	for task := int32(Source + 1); task <= e.Sink(); task++ {
		first, end := e.Into(task)
		for edge := first; edge < end; edge++ {
			if from := e.From[edge]; nextBarrier[from] >= task {
				start[task] = max(start[task], start[from]+leastDurations[from]+e.DelayOf(edge))
			}
		}
		for edge := first; edge < end; edge++ {
			barrier := nextBarrier[e.From[edge]]
			isNeeded[edge] = barrier >= task || e.DelayOf(edge) > start[task]-start[barrier]
		}
	}
	return isNeeded
}
