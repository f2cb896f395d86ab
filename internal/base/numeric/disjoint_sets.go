package numeric

// DisjointSets is a union-find forest of the numbers from 0. Each has its parent, and a set is named by its root.
type DisjointSets []int32

// NewDisjointSets puts each number into a set of its own.
func NewDisjointSets(count int) DisjointSets {
	parents := make(DisjointSets, count)
	for member := range parents {
		parents[member] = int32(member)
	}
	return parents
}

// RootOf halves the way that it takes.
func (parents DisjointSets) RootOf(member int32) int32 {
	for parents[member] != member {
		parents[member] = parents[parents[member]]
		member = parents[member]
	}
	return member
}

// Join adds one member's set to another's, which keeps its root.
func (parents DisjointSets) Join(member, into int32) {
	parents[parents.RootOf(member)] = parents.RootOf(into)
}
