package pytorch

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
)

// On a GPU the backward pass has a thread of its own, and so has each replica of DataParallel. Meanwhile the main thread sits
// in a gap that would look like work. So a thread is a helper if it works within the main thread's gaps. These are judgements.
const (
	// leastWithinGaps is how much of its time must lie there.
	leastWithinGaps = 0.9
	// leastFilled is how much of those gaps it must fill, unless it is known to be the autograd engine's.
	leastFilled = 0.5
	// shortestHandOver spares looking at the millions of gaps between two operators.
	shortestHandOver = 20 * microsecond
)

// burst is the work of a helper within one gap.
type burst struct {
	helper     *thread
	gap        int
	start, end int64
}

// addHelperPauses lets the main thread hand over to each burst, and wait for its end.
func (r *rank) addHelperPauses() {
	var gaps []gap
	var bursts []burst
	for _, t := range r.threads {
		if t == r.main || t.isGlooWorker || len(t.spans.sorted) == 0 || !t.launches && r.timeInOperators(t) == 0 {
			continue
		}
		if gaps == nil {
			gaps = r.longGapsOfMain()
		}
		if own := r.burstsOf(t, gaps); own != nil {
			t.isHelper = true
			bursts = append(bursts, own...)
		}
	}

	slices.SortStableFunc(bursts, func(a, b burst) int { return a.gap - b.gap })
	lastEnds := map[*thread]*pause{}
	for len(bursts) > 0 {
		count := sort.Search(len(bursts), func(i int) bool { return bursts[i].gap > bursts[0].gap })
		r.handOver(bursts[:count], lastEnds)
		bursts = bursts[count:]
	}
}

// longGapsOfMain ends with the time after its last span.
func (r *rank) longGapsOfMain() (gaps []gap) {
	end := r.main.spans.sorted[0].end
	for next := range r.main.spans.gaps() {
		end = next.to
		if next.to-next.from >= shortestHandOver {
			gaps = append(gaps, next)
		}
	}
	return append(gaps, gap{from: end, to: math.MaxInt64})
}

// burstsOf returns nil for a thread that is no helper.
func (r *rank) burstsOf(t *thread, gaps []gap) (bursts []burst) {
	var all, within int64
	isOfEngine := false
	for outer := range t.spans.outermost() {
		all += outer.end - outer.start
		isOfEngine = isOfEngine || r.labels.all[outer.label].isBackward
		at := sort.Search(len(gaps), func(i int) bool { return gaps[i].to >= outer.end })
		if gaps[at].from > outer.start {
			continue
		}
		within += outer.end - outer.start
		if last := len(bursts) - 1; last >= 0 && bursts[last].gap == at {
			bursts[last].end = outer.end
		} else {
			bursts = append(bursts, burst{helper: t, gap: at, start: outer.start, end: outer.end})
		}
	}

	var filled, room int64
	for _, b := range bursts {
		filled += b.end - b.start
		if around := gaps[b.gap]; around.to == math.MaxInt64 {
			room += b.end - around.from
		} else {
			room += around.to - around.from
		}
	}
	if float64(within) < leastWithinGaps*float64(all) || !isOfEngine && float64(filled) < leastFilled*float64(room) {
		return nil
	}
	return bursts
}

// handOver takes the bursts of one gap. A helper's pause lasts from the end of one burst to the start of its next.
func (r *rank) handOver(bursts []burst, lastEnds map[*thread]*pause) {
	start := slices.MinFunc(bursts, func(a, b burst) int { return cmp.Compare(a.start, b.start) }).start
	fork := r.main.addPause(&pause{entry: start, exit: start, function: handingOver})
	for _, b := range bursts {
		waking := lastEnds[b.helper]
		if waking == nil {
			waking = b.helper.addPause(&pause{entry: b.helper.startOfFirstPause(b.start), function: catalog.IdleThread})
		}
		waking.exit = b.start
		waking.after = &moment{pause: fork}
		waking.kind = graph.ThreadEdge
		waking.below = fork

		ended := b.helper.addPause(&pause{entry: b.end, exit: b.end, function: catalog.IdleThread})
		lastEnds[b.helper] = ended
		r.main.addPause(&pause{entry: start, exit: b.end, function: handingOver, after: &moment{pause: ended}, kind: graph.ThreadEdge})
	}
}

// startOfFirstPause lets a helper wait from the start of the run, unless it was at work by then.
func (t *thread) startOfFirstPause(firstBurst int64) int64 {
	entry := int64(math.MinInt64)
	for outer := range t.spans.outermost() {
		if outer.start >= firstBurst {
			break
		}
		entry = outer.end
	}
	return entry
}
