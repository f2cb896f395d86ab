package timecost

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/base/meter"
)

// tangle is a network that is not taken apart further. Branch and bound chooses its links: a path that is too long needs one of its own.
type tangle struct {
	*network
	arcs []int32 // by link

	// choices has the best links for each count that is solved so far.
	choices [][]int32
	largest ticks // the most that one link saves

	// The branch in hand
	lengths []ticks // by link
	spans   []ticks // by link: what it can still save, which is nothing once it is taken or barred
	chosen  []int32
	cutoff  ticks // a choice counts only if it is shorter

	earliest []ticks // by node
}

func newTangle(net *network, arcs []int32) *tangle {
	t := &tangle{network: net, arcs: arcs, choices: [][]int32{nil}, earliest: make([]ticks, net.nodes)}
	for _, l := range net.links {
		t.lengths = append(t.lengths, l.length)
		t.spans = append(t.spans, l.length-net.floorOf(l))
	}
	t.largest = slices.Max(t.spans)
	return t
}

// longest returns the length of a longest path, and its links that can still save, the most first.
func (t *tangle) longest() (length ticks, savers []int32) {
	meter.Add(t.nodes)
	clear(t.earliest)
	for i, l := range t.links {
		t.earliest[l.to] = max(t.earliest[l.to], t.earliest[l.from]+t.lengths[i])
	}
	node := int32(t.nodes - 1)
	for i, l := range slices.Backward(t.links) {
		if l.to == node && t.earliest[l.from]+t.lengths[i] == t.earliest[node] {
			node = l.from
			if t.spans[i] > 0 {
				savers = append(savers, int32(i))
			}
		}
	}
	slices.SortFunc(savers, func(a, b int32) int { return cmp.Or(cmp.Compare(t.spans[b], t.spans[a]), int(a-b)) })
	return t.earliest[t.nodes-1], savers
}

// firstBounds returns the table as the longest path alone has it.
func (t *tangle) firstBounds(count int) []ticks {
	floor := t.longestPaths(t.floorOf).tail[0]
	length, savers := t.longest()
	bounds := []ticks{length}
	for i := range min(count, len(t.links)) {
		if i < len(savers) {
			length -= t.spans[savers[i]]
		}
		bounds = append(bounds, max(length, floor))
	}
	return bounds
}

// refine solves for the least count that is still open, since that is quickest, and bounds the others too.
// It reports false if the given count is solved.
func (t *tangle) refine(ctx context.Context, bounds []ticks, count int) bool {
	next := len(t.choices)
	if count < next {
		return false
	}
	t.choices = append(t.choices, t.choices[next-1])
	t.cutoff = bounds[next-1] - tickNoise
	t.branch(ctx, next)
	if ctx.Err() == nil {
		bounds[next] = t.cutoff + tickNoise
		for more := next + 1; more < len(bounds); more++ {
			bounds[more] = max(bounds[more], bounds[more-1]-t.largest)
		}
	}
	return true
}

// branch considers the chosen links, and then all that add up to room more.
// If a path has a, b and c in order of saving, the branches are: take a; bar a and take b; bar both and take c.
func (t *tangle) branch(ctx context.Context, room int) {
	length, savers := t.longest()
	if length < t.cutoff {
		t.cutoff = length - tickNoise
		t.choices[len(t.choices)-1] = slices.Clone(t.chosen)
	}
	if room == 0 || t.needsMoreThan(ctx, room, length, savers) {
		return
	}

	var spans []ticks
	for i, saver := range savers {
		if t.fewestFor(length, savers[i:]) > room || ctx.Err() != nil {
			break
		}
		spans = append(spans, t.take(saver))
		t.chosen = append(t.chosen, saver)
		t.branch(ctx, room-1)
		t.chosen = t.chosen[:len(t.chosen)-1]
		t.lengths[saver] += spans[i]
	}
	for i, span := range spans {
		t.spans[savers[i]] = span
	}
}

// take saves all of a link, and returns how much that is.
func (t *tangle) take(i int32) ticks {
	span := t.spans[i]
	t.lengths[i] -= span
	t.spans[i] = 0
	return span
}

// needsMoreThan reports whether paths are found that need more links between them than there is room for.
// Each is sought with all links of those before it taken, so no link counts twice. That settles equal paths side by side.
func (t *tangle) needsMoreThan(ctx context.Context, room int, length ticks, savers []int32) bool {
	var taken []int32
	var spans []ticks
	for length >= t.cutoff && ctx.Err() == nil {
		room -= t.fewestFor(length, savers)
		if room < 0 {
			break
		}
		for _, saver := range savers {
			taken = append(taken, saver)
			spans = append(spans, t.take(saver))
		}
		length, savers = t.longest()
	}
	for i, saver := range taken {
		t.lengths[saver] += spans[i]
		t.spans[saver] = spans[i]
	}
	return room < 0
}

// fewestFor returns how many of a path's savers bring it below the cutoff, or more than there are links if all do not.
func (t *tangle) fewestFor(length ticks, savers []int32) int {
	for i, saver := range savers {
		length -= t.spans[saver]
		if length < t.cutoff {
			return i + 1
		}
	}
	return len(t.links) + 1
}

func (t *tangle) appendChoice(arcs []int32, count int) []int32 {
	for _, i := range t.choices[min(count, len(t.choices)-1)] {
		arcs = append(arcs, t.arcs[i])
	}
	return arcs
}
