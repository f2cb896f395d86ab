package graph

// Merge returns a smaller graph that has the same makespan at every scale, but for rounding. Each chain of tasks becomes one,
// whose work is summed by the keys that newKey gives, which lie below keys. The tasks are on no processor.
func Merge(edges *Edges, work *Work, newKey []int32, keys int) (*Edges, *Work) {
	c := findChains(edges)
	merged, sums := NewEdges(0, c.count, max(c.edges-c.count, 0)), make([]float64, keys)
	mergedWork := NewWork((keys+1)/2, c.count, min(len(work.Key), c.count*keys))
	mergedAs := make([]int32, len(edges.End))
	var touched []int32
	for head := int32(1); head <= edges.Sink(); head++ {
		if c.successors[head] == 0 || mergedAs[head] != 0 {
			continue
		}
		task := merged.Begin(NoProcessor)
		for edge := edges.End[head-1]; edge < edges.End[head]; edge++ {
			if !c.isIdle[edge] {
				merged.AfterDelay(mergedAs[edges.From[edge]], edges.DelayOf(edge))
			}
		}
		for t := head; t != 0; t = c.next[t] {
			mergedAs[t] = task
			for entry := work.End[t-1]; entry < work.End[t]; entry++ {
				key := newKey[work.Key[entry]]
				if sums[key] == 0 && work.Time[entry] > 0 {
					touched = append(touched, key)
				}
				sums[key] += work.Time[entry]
			}
		}
		for _, key := range touched {
			mergedWork.Spend(Key(key), sums[key])
			sums[key] = 0
		}
		mergedWork.EndTask()
		touched = touched[:0]
	}
	merged.Finish()
	mergedWork.EndTask()
	return merged, mergedWork
}

// CountChains returns how many tasks Merge would leave.
func CountChains(edges *Edges) int { return findChains(edges).count }

// chains are runs of tasks in which each is the only one to wait for the one before, and waits for no other.
type chains struct {
	isIdle       []bool  // by edge: it passes a barrier or repeats another, so it never decides a start
	successors   []uint8 // by task, counted up to 2
	next         []int32 // by task: the next in its chain, or 0
	count, edges int     // that remain
}

func findChains(e *Edges) chains {
	c := chains{isIdle: make([]bool, len(e.From)), successors: make([]uint8, len(e.End)), next: make([]int32, len(e.End))}
	barriers := e.barriers
	if e.Delay != nil {
		barriers = nil
	}
	c.successors[e.Sink()] = 1
	for task := e.Sink(); task > 0; task-- {
		if c.successors[task] == 0 {
			continue
		}
		if c.successors[task] > 1 {
			c.next[task] = 0
		}
		for len(barriers) > 0 && barriers[len(barriers)-1] >= task {
			barriers = barriers[:len(barriers)-1]
		}
		kept, last := 0, uint32(0)
		for edge := e.End[task-1]; edge < e.End[task]; edge++ {
			from := e.From[edge]
			passes := len(barriers) > 0 && from < barriers[len(barriers)-1]
			if c.isIdle[edge] = passes || kept > 0 && from == e.From[last] && e.DelayOf(edge) <= e.DelayOf(last); !c.isIdle[edge] {
				kept, last, c.successors[from] = kept+1, edge, min(c.successors[from]+1, 2)
			}
		}
		if kept == 1 && e.DelayOf(last) == 0 {
			c.next[e.From[last]] = task
		}
		if c.edges += kept; c.next[task] == 0 {
			c.count++
		}
	}
	return c
}
