package diagnose

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/ownership"
	"github.com/pathtune/pathtune/taskgraph"
)

// Times are those of some code on the critical path, and on all processors.
type Times struct {
	Critical, Total float64
}

// Plus returns the sum of both.
func (t Times) Plus(other Times) Times {
	return Times{Critical: t.Critical + other.Critical, Total: t.Total + other.Total}
}

// CallNode is a function as called from one other node, at whatever lines.
type CallNode struct {
	Function taskgraph.Function
	// Charged is the index of the function that its own time counts for, which for a library is a caller.
	Charged int
	// Own is without the callees, and Inclusive with them.
	Own, Inclusive Times
	// IsLibrary is set for the entry into code that is charged to its caller. All that code counts as the entry's own.
	IsLibrary bool
	// IsRecursive is set if deeper calls of the function are counted here too.
	IsRecursive bool
	// Callees are those with any time, the longest on the critical path first.
	Callees []*CallNode

	caller *CallNode
}

// IsOutsidePhase reports whether it is the one node with all the time that a phase leaves out.
func (n *CallNode) IsOutsidePhase() bool { return isOutsidePhase(n.Function) }

// HasCallPaths reports whether a graph shows which function calls which.
func HasCallPaths(g *taskgraph.Graph) bool {
	return slices.ContainsFunc(g.Calls().Sites, func(site taskgraph.Site) bool { return site.Caller != taskgraph.None })
}

// CallTreeOf returns the times of a run from the top down. The root is no function: it calls those that have no caller.
func CallTreeOf(g *taskgraph.Graph) *CallNode {
	a := newAnalysis(g)
	b := treeBuilder{root: &CallNode{}, nodeOfCall: map[nodeCall]*CallNode{}}
	nodeOf := make([]*CallNode, len(a.calls.Sites))
	for site := range a.calls.Sites { // callers come first
		node := b.nodeOfSite(a.calls, site, nodeOf)
		node.Own = node.Own.Plus(Times{Critical: a.criticalTime[site], Total: a.work.SiteTotal(site)})
		node.Charged = a.calls.Sites[site].Function
		nodeOf[site] = node
	}
	b.root.sumUp()
	return b.root
}

type treeBuilder struct {
	root       *CallNode
	nodeOfCall map[nodeCall]*CallNode
}

// nodeCall is a node's call of a function.
type nodeCall struct {
	caller   *CallNode
	function string
}

// nodeOfSite needs the nodes of the earlier sites.
func (b treeBuilder) nodeOfSite(calls taskgraph.CallTree, index int, nodeOf []*CallNode) *CallNode {
	if function := calls.FunctionAt(index); isOutsidePhase(function) {
		return b.callee(b.root, function)
	}

	site := calls.Sites[index]
	caller := b.root
	if site.Caller != taskgraph.None && !nodeOf[site.Caller].IsOutsidePhase() {
		caller = nodeOf[site.Caller]
	}
	if site.Callee != nil && caller.IsLibrary {
		return caller
	}
	if site.Callee != nil && site.Callee.Build.Library == ownership.Python && caller != b.root {
		return caller // The interpreter's time is a Python function's own.
	}
	node := b.callee(caller, calls.RunningAt(index))
	node.IsLibrary = site.Callee != nil
	return node
}

// callee returns the node for a call, which it adds if there is none.
func (b treeBuilder) callee(caller *CallNode, function taskgraph.Function) *CallNode {
	call := nodeCall{caller: caller, function: function.Name}
	if node := b.nodeOfCall[call]; node != nil {
		return node
	}

	node := caller.repeatedBy(function.Name)
	if node != nil {
		node.IsRecursive = true
	} else {
		node = &CallNode{Function: function, caller: caller}
		caller.Callees = append(caller.Callees, node)
	}
	b.nodeOfCall[call] = node
	return node
}

// repeatedBy returns the node that a call from this one would repeat: this one, or one above with the same function and caller.
// The function alone is not enough, since a wrapper may stand at two levels of a path that has no recursion.
func (n *CallNode) repeatedBy(callee string) *CallNode {
	for above := n; above.caller != nil; above = above.caller {
		if above.Function.Name == callee && (above == n || above.caller.Function.Name == n.Function.Name) {
			return above
		}
	}
	return nil
}

// sumUp finds the inclusive times from here down, and drops what has none.
func (n *CallNode) sumUp() {
	n.Inclusive = n.Own
	for _, callee := range n.Callees {
		callee.sumUp()
		n.Inclusive = n.Inclusive.Plus(callee.Inclusive)
	}
	n.Callees = slices.DeleteFunc(n.Callees, func(callee *CallNode) bool { return callee.Inclusive.Total == 0 })
	slices.SortStableFunc(n.Callees, func(a, b *CallNode) int {
		return cmp.Or(cmp.Compare(b.Inclusive.Critical, a.Inclusive.Critical), cmp.Compare(b.Inclusive.Total, a.Inclusive.Total))
	})
}
