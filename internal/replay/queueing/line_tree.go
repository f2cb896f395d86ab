package queueing

import (
	"cmp"
	"slices"
)

// lineTree finds the lines of a queue that fit into what is free, without a look at each. That matters where every job asks
// for other amounts. It is a k-d tree: each node splits its lines by what they need of one stock.
type lineTree struct {
	// least and most are what any of its lines needs of each stock. A leaf has its line's needs as both.
	least, most       []Need
	parent, low, high *lineTree

	// first is the line whose turn comes first, or nil if no job waits in any.
	first *line
	// ready counts the jobs of a record that wait in its lines.
	ready int
}

// newLineTree reorders the lines, of which there must be some, and gives each its leaf.
func newLineTree(lines []*line, stocks []int) *lineTree {
	if len(lines) == 1 {
		needs := slices.DeleteFunc(slices.Clone(lines[0].Needs), func(need Need) bool { return need.Use == Gives })
		lines[0].leaf = &lineTree{least: needs, most: needs}
		return lines[0].leaf
	}

	t := &lineTree{}
	t.least, t.most = rangeOfNeeds(lines)
	spread := func(need Need) float64 {
		return float64(need.Amount-amountIn(t.least, need.Pool)) / float64(max(stocks[need.Pool], 1))
	}
	widest := slices.MaxFunc(t.most, func(a, b Need) int { return cmp.Compare(spread(a), spread(b)) }).Pool
	slices.SortFunc(lines, func(a, b *line) int { return cmp.Compare(amountIn(a.Needs, widest), amountIn(b.Needs, widest)) })

	t.low = newLineTree(lines[:len(lines)/2], stocks)
	t.high = newLineTree(lines[len(lines)/2:], stocks)
	t.low.parent = t
	t.high.parent = t
	return t
}

func rangeOfNeeds(lines []*line) (least, most []Need) {
	least = slices.Clone(lines[0].Needs)
	for _, l := range lines {
		for i, need := range least {
			least[i].Amount = min(need.Amount, amountIn(l.Needs, need.Pool))
		}
		for _, need := range l.Needs {
			at := slices.IndexFunc(most, func(known Need) bool { return known.Pool == need.Pool })
			if at < 0 {
				at = len(most)
				most = append(most, Need{Pool: need.Pool})
			}
			most[at].Amount = max(most[at].Amount, amountIn(l.Needs, need.Pool))
		}
	}
	return least, most
}

// amountIn returns how many units of a stock must be free for some needs.
func amountIn(needs []Need, stock int32) int {
	for _, need := range needs {
		if need.Pool == stock && need.Use != Gives {
			return need.Amount
		}
	}
	return 0
}

// goesBefore takes lines in which jobs wait. The other may be nil.
func (l *line) goesBefore(other *line) bool {
	return other == nil || byTurn(l.head, other.head) < 0
}

// updateTree must follow any change to the jobs that wait in the line.
func (l *line) updateTree() {
	l.leaf.first = nil
	if l.waiting.Len() > 0 {
		l.head = l.waiting.First()
		l.leaf.first = l
	}
	for t := l.leaf.parent; t != nil; t = t.parent {
		t.first = t.low.first
		if t.high.first != nil && t.high.first.goesBefore(t.first) {
			t.first = t.high.first
		}
	}
}

// firstThatFits returns the line that goes first of those that fit, and of the best so far, which may be nil.
func (t *lineTree) firstThatFits(r *room, best *line) *line {
	switch {
	case t.first == nil || !r.fits(t.least) || !t.first.goesBefore(best):
		return best
	case r.fits(t.first.Needs):
		return t.first
	}
	return t.high.firstThatFits(r, t.low.firstThatFits(r, best))
}

// addReady counts more or fewer jobs of a record as waiting in the line.
func (l *line) addReady(jobs int) {
	for t := l.leaf; t != nil; t = t.parent {
		t.ready += jobs
	}
}

// readyThatFit returns how many of a record's waiting jobs could start.
func (t *lineTree) readyThatFit(r *room) int {
	switch {
	case t.ready == 0 || !r.fits(t.least):
		return 0
	case r.fits(t.most):
		return t.ready
	}
	return t.low.readyThatFit(r) + t.high.readyThatFit(r)
}
