package graph

// Merge returns a smaller graph that has the same makespan at every scale, but for rounding. Each chain of tasks becomes
// one task on no processor. Its work is summed by the keys that newKey gives, which lie below keys.
func Merge(edges *Edges, work *Work, newKey []int32, keys int) (*Edges, *Work) {
	chains := findChains(edges)
	mergedEdges := NewEdges(0, chains.count, max(chains.keptEdges-chains.count, 0))
	sitesForKeys := (keys + 1) / 2
	mergedWork := NewWork(sitesForKeys, chains.count, min(len(work.Key), chains.count*keys))

	mergedInto := make([]int32, len(edges.End)) // by task; Source until its chain has been merged
	sums := NewSparseSums(keys)
	for head := int32(Source + 1); head <= edges.Sink(); head++ {
		if chains.successors[head] == 0 || mergedInto[head] != Source {
			continue
		}

		merged := mergedEdges.Begin(NoProcessor)
		for edge, end := edges.Into(head); edge < end; edge++ {
			if !chains.isRedundant[edge] {
				mergedEdges.AfterDelay(mergedInto[edges.From[edge]], edges.DelayOf(edge))
			}
		}

		for task := head; task != endOfChain; task = chains.next[task] {
			mergedInto[task] = merged
			for entry, end := work.Entries(task); entry < end; entry++ {
				sums.Add(int(newKey[work.Key[entry]]), work.Time[entry])
			}
		}
		for _, key := range sums.Used {
			mergedWork.Spend(Key(key), sums.Sum[key])
		}
		mergedWork.EndTask()
		sums.Clear()
	}

	mergedEdges.Finish()
	mergedWork.EndTask()
	return mergedEdges, mergedWork
}

// CountChains returns how many tasks Merge would leave.
func CountChains(edges *Edges) int { return findChains(edges).count }

// chains are runs of tasks in which each is the only one to wait for the one before, and waits for no other.
// Redundant edges do not count as waiting.
type chains struct {
	isRedundant []bool  // by edge: it bypasses a barrier or repeats another edge, so it never decides a start
	successors  []uint8 // by task, counted up to severalSuccessors
	next        []int32 // by task: the next in its chain, or endOfChain

	count     int
	keptEdges int
}

const (
	severalSuccessors = 2
	endOfChain        = Source // which follows no task
)

// findChains goes through the tasks backwards, so that it knows all successors of a task when it gets there.
func findChains(edges *Edges) *chains {
	c := &chains{
		isRedundant: make([]bool, len(edges.From)),
		successors:  make([]uint8, len(edges.End)),
		next:        make([]int32, len(edges.End)),
	}
	c.successors[edges.Sink()] = 1

	// An edge with a delay may outlast a barrier that it bypasses.
	barriers := edges.barriers
	if edges.Delay != nil {
		barriers = nil
	}

	for task := edges.Sink(); task > Source; task-- {
		if c.successors[task] == 0 {
			continue
		}
		if c.successors[task] == severalSuccessors {
			c.next[task] = endOfChain
		}
		if c.next[task] == endOfChain {
			c.count++
		}

		for len(barriers) > 0 && barriers[len(barriers)-1] >= task {
			barriers = barriers[:len(barriers)-1]
		}
		barrierBefore := int32(Source)
		if len(barriers) > 0 {
			barrierBefore = barriers[len(barriers)-1]
		}
		c.siftEdgesInto(task, edges, barrierBefore)
	}
	return c
}

// siftEdgesInto marks a task's redundant edges. If one without a delay is left, the task may continue that edge's chain.
func (c *chains) siftEdgesInto(task int32, edges *Edges, barrierBefore int32) {
	kept := 0
	lastKept := uint32(0)
	for edge, end := edges.Into(task); edge < end; edge++ {
		from := edges.From[edge]
		isRepeat := kept > 0 && from == edges.From[lastKept] && edges.DelayOf(edge) <= edges.DelayOf(lastKept)
		if from < barrierBefore || isRepeat {
			c.isRedundant[edge] = true
			continue
		}
		kept++
		lastKept = edge
		c.successors[from] = min(c.successors[from]+1, severalSuccessors)
	}

	c.keptEdges += kept
	if kept == 1 && edges.DelayOf(lastKept) == 0 {
		c.next[edges.From[lastKept]] = task
	}
}
