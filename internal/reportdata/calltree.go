package reportdata

import (
	"slices"

	"github.com/pathtune/pathtune/internal/diagnose"
)

const (
	// mostTreeRows is a screen and a half, which leaves room for the sentences around it.
	mostTreeRows = 50
	// leastSkipped is how many calls in the middle of a chain are worth leaving out. One would save too little to puzzle over.
	leastSkipped = 2
)

// treeCutoffs are the shares below which a call is hidden. The first with which the tree fits is taken.
// They are round numbers, from what a sampled run of some seconds can resolve.
var treeCutoffs = []float64{0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2}

// TreeRow is a node of a call tree in a list that goes from the top down.
type TreeRow struct {
	*diagnose.CallNode
	Depth int
	// Skipped is how many calls lie between it and the row of its caller.
	Skipped int
}

// WholeTree lists all nodes below the root.
func WholeTree(root *diagnose.CallNode) []TreeRow {
	var rows []TreeRow
	var add func(caller *diagnose.CallNode, depth int)
	add = func(caller *diagnose.CallNode, depth int) {
		for _, callee := range caller.Callees {
			rows = append(rows, TreeRow{CallNode: callee, Depth: depth})
			add(callee, depth+1)
		}
	}
	add(root, 0)
	return rows
}

// FoldedTree is the part of a call tree that matters.
type FoldedTree struct {
	Rows []TreeRow
	// Cutoff is the share that a row has at least, of the critical path's time or of all. In a phase it is of the phase's.
	Cutoff float64
	// Hidden is the own time of the HiddenCalls, which are all that have no row.
	Hidden      diagnose.Times
	HiddenCalls int

	least diagnose.Times
}

// FoldTree hides the small calls, and the middle of long chains.
func FoldTree(root *diagnose.CallNode) FoldedTree { return foldTree(root, mostTreeRows) }

func foldTree(root *diagnose.CallNode, mostRows int) FoldedTree {
	var whole diagnose.Times
	for _, top := range root.Callees {
		if !top.IsOutsidePhase() {
			whole = whole.Plus(top.Inclusive)
		}
	}

	var tree FoldedTree
	for _, cutoff := range treeCutoffs {
		tree = FoldedTree{Cutoff: cutoff, least: diagnose.Times{Critical: cutoff * whole.Critical, Total: cutoff * whole.Total}}
		tree.addCallees(root, 0)
		if len(tree.Rows) <= mostRows {
			break
		}
	}
	return tree
}

func (t *FoldedTree) matters(times diagnose.Times) bool {
	return times.Critical > 0 && times.Critical >= t.least.Critical || times.Total > 0 && times.Total >= t.least.Total
}

func (t *FoldedTree) addCallees(caller *diagnose.CallNode, depth int) {
	for _, callee := range caller.Callees {
		if t.matters(callee.Inclusive) {
			t.add(TreeRow{CallNode: callee, Depth: depth})
		} else {
			t.hide(callee, nil)
		}
	}
}

func (t *FoldedTree) add(row TreeRow) {
	t.Rows = append(t.Rows, row)
	chain := t.chainBelow(row.CallNode)
	skipped := len(chain) - 1
	if skipped < leastSkipped {
		t.addCallees(row.CallNode, row.Depth+1)
		return
	}
	end := chain[skipped]
	for _, callee := range row.Callees {
		t.hide(callee, end)
	}
	t.add(TreeRow{CallNode: end, Depth: row.Depth + 1, Skipped: skipped})
}

// chainBelow follows the calls as long as each has one callee that matters, and no own time that does.
func (t *FoldedTree) chainBelow(node *diagnose.CallNode) []*diagnose.CallNode {
	var chain []*diagnose.CallNode
	isSmall := func(callee *diagnose.CallNode) bool { return !t.matters(callee.Inclusive) }
	for !t.matters(node.Own) {
		large := slices.DeleteFunc(slices.Clone(node.Callees), isSmall)
		if len(large) != 1 {
			break
		}
		node = large[0]
		chain = append(chain, node)
	}
	return chain
}

// hide counts a node and all below it, but for one that is kept with its callees.
func (t *FoldedTree) hide(node, kept *diagnose.CallNode) {
	if node == kept {
		return
	}
	t.HiddenCalls++
	t.Hidden = t.Hidden.Plus(node.Own)
	for _, callee := range node.Callees {
		t.hide(callee, kept)
	}
}
