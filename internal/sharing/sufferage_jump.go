package sharing

// Two variants of sufferage. Where several workers are alike, a task's second-best end is as good as its best, and plain
// sufferage sees no urgency. So these look further, to the first marked jump in the task's sorted ends. For ends of 2, 3, 3
// and 18, plain sufferage gives 1, and these give 16.
//
// The paper names them without a definition, so this is a reading of the usual descriptions.

import (
	"context"
	"math"
	"slices"
)

// sufferageII looks at a task's end on every worker.
func sufferageII(ctx context.Context, p *Problem) Schedule {
	return byLossToJump(ctx, p, sequence[int](len(p.Speed)))
}

// sufferageX looks at its best end in each cluster.
func sufferageX(ctx context.Context, p *Problem) Schedule {
	if p.Cluster == nil {
		return sufferageII(ctx, p)
	}
	return byLossToJump(ctx, p, p.Cluster)
}

func byLossToJump(ctx context.Context, p *Problem, clusterOf []int) Schedule {
	b := newBuilder(p)
	clusters := slices.Max(clusterOf) + 1
	ends := make([]float64, clusters)
	sorted := make([]float64, clusters)
	// Each task keeps its order of the clusters from the last step, which is then nearly right.
	orders := slices.Repeat(sequence[uint16](clusters), len(p.Work))

	return b.byUrgency(ctx, func(remaining []int32, urgency []float64) {
		for i, task := range remaining {
			b.findBestByCluster(task, clusterOf, ends)
			sortAgain(ends, orders[int(task)*clusters:][:clusters], sorted)
			urgency[i] = lossToJump(sorted)
		}
	})
}

func (b *builder) findBestByCluster(task int32, clusterOf []int, ends []float64) {
	for cluster := range ends {
		ends[cluster] = math.MaxFloat64
	}
	for worker, cluster := range clusterOf {
		if end := b.completion(&b.workers[worker], task); end < ends[cluster] {
			ends[cluster] = end
		}
	}
}

// sortAgain is an insertion sort that starts from an order of the values, mends that, and writes them to sorted.
func sortAgain(values []float64, order []uint16, sorted []float64) {
	for at, index := range order {
		value := values[index]
		for ; at > 0 && sorted[at-1] > value; at-- {
			sorted[at] = sorted[at-1]
			order[at] = order[at-1]
		}
		sorted[at] = value
		order[at] = index
	}
}

// jumpMargin keeps rounding from marking a gap that is just at the limit, as the larger of two gaps always is.
const jumpMargin = 1 + 1e-9

// lossToJump returns the time from the first end to that after the first marked gap. A gap is marked if it is a standard
// deviation above the mean of all. Without such a gap, the first counts.
func lossToJump(sorted []float64) float64 {
	gaps := float64(len(sorted) - 1)
	if gaps == 0 {
		return 0
	}

	mean := (sorted[len(sorted)-1] - sorted[0]) / gaps
	squares := 0.0
	for i, end := range sorted[1:] {
		deviation := end - sorted[i] - mean
		squares += float64(deviation * deviation)
	}

	limit := (mean + math.Sqrt(squares/gaps)) * jumpMargin
	for i, end := range sorted[1:] {
		if end-sorted[i] > limit {
			return end - sorted[0]
		}
	}
	return sorted[1] - sorted[0]
}
