package timecost

import (
	"cmp"
	"context"
	"slices"

	"github.com/pathtune/pathtune/internal/base/meter"
)

// A pivot can move half of all nodes in time, so the tree keeps no times. They are found for a window of channels at once,
// which then has a round of pivots. The numbers are judgements, and change only the speed.
const (
	// windowSize is a number of channels that fits the cache.
	windowSize = 4096
	// roundsInARow is how many rounds a window has before its neighbours catch up.
	roundsInARow = 2
	// A round takes only the worst of its suspects, since those pivots clear most of the others: leastTried, and one in triedShare.
	leastTried = 8
	triedShare = 3
)

// suspect is a channel whose gate did not hold at the start of a round.
type suspect struct {
	channel int32
	miss    ticks
}

// settle pivots until all gates hold, so that the flow and the times are optimal. It reports false if the context ended first.
// It goes back to the windows that had suspects, and to their neighbours, before it looks at all again.
func (f *flow) settle(ctx context.Context) bool {
	isDue := make([]bool, (len(f.gates)+windowSize-1)/windowSize)
	for looksAtAll := true; ; {
		isQuiet := true
		for window := range isDue {
			for round := 0; round < roundsInARow && (isDue[window] || looksAtAll && round == 0); round++ {
				if ctx.Err() != nil {
					return false
				}
				isDue[window] = false
				if f.playRound(ctx, window*windowSize) {
					isQuiet = false
					for near := max(0, window-1); near < min(window+2, len(isDue)); near++ {
						isDue[near] = true
					}
				}
			}
		}
		if isQuiet && looksAtAll {
			return true
		}
		looksAtAll = isQuiet
	}
}

// playRound reports whether the window that begins at a channel had suspects.
func (f *flow) playRound(ctx context.Context, first int) bool {
	gates := f.gates[first:min(first+windowSize, len(f.gates))]
	f.measureFrom(gates[0].to)
	f.measureUpTo(gates[len(gates)-1].to)
	f.suspects = f.suspects[:0]
	for i, g := range gates {
		if miss, _ := g.missOf(f.timeAt(g.to) - f.timeAt(g.from)); miss > 0 {
			f.suspects = append(f.suspects, suspect{channel: int32(first + i), miss: miss})
		}
	}
	f.work += len(gates)
	meter.Add(len(gates))

	slices.SortFunc(f.suspects, func(a, b suspect) int { return cmp.Compare(b.miss, a.miss) })
	nextCheck := f.work + workBetweenChecks
	for _, s := range f.suspects[:min(len(f.suspects), leastTried+len(f.suspects)/triedShare)] {
		f.pivot(s.channel)
		if f.work >= nextCheck {
			if ctx.Err() != nil {
				break
			}
			nextCheck = f.work + workBetweenChecks
		}
	}
	return len(f.suspects) > 0
}

// missOf returns by how much a distance misses the gate, and whether the flow must rise for that, which is 1, or fall, which is -1.
func (g gate) missOf(apart ticks) (miss ticks, direction int32) {
	switch {
	case apart < g.least:
		return g.least - apart, 1
	case apart > g.most:
		return apart - g.most, -1
	}
	return 0, 0
}

// measureFrom forgets all times, and puts their zero at a node.
func (f *flow) measureFrom(node int32) {
	f.stamp++
	f.top = node
	f.tree[node].mark = f.stamp
	f.tree[node].time = 0
}

// measureUpTo measures the nodes that follow the top. Most hang from one that has just been measured, and need no climb.
func (f *flow) measureUpTo(last int32) {
	tree := f.tree
	stamp := f.stamp
	for node := f.top + 1; node <= last; node++ {
		n := &tree[node]
		if parent := &tree[n.parent]; parent.mark == stamp {
			n.mark = stamp
			n.time = parent.time + n.lag
		} else {
			f.measureTo(node)
		}
	}
}

func (f *flow) timeAt(node int32) ticks {
	if f.tree[node].mark != f.stamp {
		f.measureTo(node)
	}
	return f.tree[node].time
}

// measureTo climbs from a node to one with a time, and hands the times down. It raises the top only as far as the two need to meet.
func (f *flow) measureTo(node int32) {
	stack := f.stack[:0]
	for f.tree[node].mark != f.stamp {
		if node > f.top {
			stack = append(stack, node)
			node = f.tree[node].parent
			continue
		}
		below := &f.tree[f.top]
		f.top = below.parent
		f.tree[f.top].mark = f.stamp
		f.tree[f.top].time = below.time - below.lag
	}

	time := f.tree[node].time
	for _, child := range slices.Backward(stack) {
		time += f.tree[child].lag
		f.tree[child].mark = f.stamp
		f.tree[child].time = time
	}
	f.stack = stack
}
