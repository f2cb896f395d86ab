package graph

// Groups holds the numbers from 0 up to some count, by group and within that in order.
type Groups struct {
	begin, members []int32
}

// GroupBy sorts the numbers below count into groups.
func GroupBy(groups, count int, groupOf func(member int) int) Groups {
	g := Groups{begin: make([]int32, groups+2), members: make([]int32, count)}
	for member := range count {
		g.begin[groupOf(member)+2]++
	}
	for i := 2; i < len(g.begin); i++ {
		g.begin[i] += g.begin[i-1]
	}
	for member := range count {
		next := &g.begin[groupOf(member)+1]
		g.members[*next] = int32(member)
		*next++
	}
	return g
}

// Of returns a group's members.
func (g Groups) Of(group int) []int32 { return g.members[g.begin[group]:g.begin[group+1]] }

// Mapped replaces each member in place.
func (g Groups) Mapped(to func(member int) int) Groups {
	for i, member := range g.members {
		g.members[i] = int32(to(int(member)))
	}
	return g
}
