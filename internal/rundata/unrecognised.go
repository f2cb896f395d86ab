package rundata

import "slices"

// Unrecognised is some threads that seem to deal their work in a way that the record does not show.
type Unrecognised struct {
	// Processors are in rising order.
	Processors []int32
	// Reason is the sign of it, as a clause about them: "they run oneTBB, which steals work".
	Reason string
}

// Joined returns the groups with those that share a processor made one, under the reason of the first. It drops any of one processor.
func Joined(groups []Unrecognised) []Unrecognised {
	joined := make([]Unrecognised, len(groups))
	groupOf := map[int32]int{} // by processor
	for i, group := range groups {
		members := slices.Clone(group.Processors)
		first := i
		for _, processor := range group.Processors {
			if earlier, isTaken := groupOf[processor]; isTaken {
				members = append(members, joined[earlier].Processors...)
				joined[earlier].Processors = nil
				first = min(first, earlier)
			}
		}
		slices.Sort(members)
		joined[first] = Unrecognised{Processors: slices.Compact(members), Reason: groups[first].Reason}
		for _, processor := range joined[first].Processors {
			groupOf[processor] = first
		}
	}
	return slices.DeleteFunc(joined, func(group Unrecognised) bool { return len(group.Processors) < 2 })
}
