package graph

// Groups holds the numbers from 0 up to some count, by group and within that in order.
// It serves where a slice of slices would, such as for the edges into each job, but takes only two allocations.
type Groups struct {
	begin   []int32 // by group: where its members begin, and those of the group before end
	members []int32
}

// GroupBy sorts the numbers below count into groups, by a counting sort. It calls groupOf twice for each.
func GroupBy(groups, count int, groupOf func(member int) int) Groups {
	// The sizes are counted two places to the right, so their running sums put each group's begin one place to the right.
	begin := make([]int32, groups+2)
	for member := range count {
		begin[groupOf(member)+2]++
	}
	for i := 2; i < len(begin); i++ {
		begin[i] += begin[i-1]
	}

	// Filling a group moves that number on to the group's end, which is the begin of the next, now in its own place.
	members := make([]int32, count)
	for member := range count {
		next := &begin[groupOf(member)+1]
		members[*next] = int32(member)
		*next++
	}
	return Groups{begin: begin, members: members}
}

// Of returns a group's members.
func (g Groups) Of(group int) []int32 { return g.members[g.begin[group]:g.begin[group+1]] }

// All returns the members of one group after another.
func (g Groups) All() []int32 { return g.members }

// Mapped replaces each member in place.
func (g Groups) Mapped(to func(member int) int) Groups {
	for i, member := range g.members {
		g.members[i] = int32(to(int(member)))
	}
	return g
}
