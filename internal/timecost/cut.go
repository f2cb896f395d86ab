package timecost

import (
	"math/rand/v2"
	"slices"

	"github.com/pathtune/pathtune/internal/base/meter"
)

// A cut is found by going out along the tree from both ends of the branch that leaves it. A branch between the two sides
// crosses the cut. To know when all are found, without seeing the whole network, each branch has a random label such that
// the labels at every node cancel under exclusive or. Then those of a whole cut cancel too, and those of a part of it only
// with a chance of 2^-64 (Pritchard and Thurimella, "Fast computation of small cuts via cycle space sampling", 2011).

const noBranch = -1

// cutSearch is what a simplex needs to find cuts.
type cutSearch struct {
	neighbours []neighbour
	firstOf    []int32  // by node: where its neighbours begin
	labels     []uint64 // by branch

	visits []visit // by node
	marks  []int   // by node: 2 × the latest search that has been there, + its side
	queue  []int32
	search int
	work   int
}

type neighbour struct {
	node   int32
	branch int32
}

// visit is how a search came to a node.
type visit struct {
	time  ticks // from an arbitrary zero, before the cut shrinks
	via   int32
	depth int32 // the number of branches from where the search began
	side  int32 // 0 on that of the first node, and 1 on that of the last
}

// crossing is a branch of a cut.
type crossing struct {
	branch    int32
	direction int32 // 1 if it leads to the side of the last node, or else -1
	room      ticks // how far the cut can shrink until the branch is tight
}

// prepareSearch takes the tree, as the branch into each node.
func (s *simplex) prepareSearch(treeInto []int32) {
	s.visits = make([]visit, s.nodes)
	s.marks = make([]int, s.nodes)
	s.listNeighbours()

	random := rand.NewPCG(1, 1)
	s.labels = make([]uint64, len(s.branches))
	sums := make([]uint64, s.nodes)
	label := func(i int32, label uint64) {
		s.labels[i] = label
		sums[s.branches[i].from] ^= label
		sums[s.branches[i].to] ^= label
	}
	for i, isInTree := range s.isInTree {
		if !isInTree {
			label(int32(i), random.Uint64())
		}
	}
	for node, i := range slices.Backward(treeInto) {
		if i != noBranch {
			label(i, sums[node])
		}
	}
}

func (s *simplex) listNeighbours() {
	s.firstOf = make([]int32, s.nodes+1)
	for _, b := range s.branches {
		s.firstOf[b.from]++
		s.firstOf[b.to]++
	}
	for node := range s.nodes {
		s.firstOf[node+1] += s.firstOf[node]
	}

	s.neighbours = make([]neighbour, s.firstOf[s.nodes])
	for i, b := range s.branches {
		s.firstOf[b.from]--
		s.neighbours[s.firstOf[b.from]] = neighbour{node: b.to, branch: int32(i)}
		s.firstOf[b.to]--
		s.neighbours[s.firstOf[b.to]] = neighbour{node: b.from, branch: int32(i)}
	}
}

func (s *simplex) neighboursOf(node int32) []neighbour {
	return s.neighbours[s.firstOf[node]:s.firstOf[node+1]]
}

// searchCut returns the branch with the least room in the cut of one that has left the tree.
// Unless it must see all, it ends at the first without room.
func (s *simplex) searchCut(left departure, seesAll bool) crossing {
	b := &s.branches[left.branch]
	sideOfTo := (1 + left.direction) / 2
	s.visits[b.from] = visit{via: noBranch, side: 1 - sideOfTo}
	s.visits[b.to] = visit{time: left.length, via: noBranch, side: sideOfTo}
	s.queue = append(s.queue[:0], b.from, b.to)
	s.search++

	tightest := crossing{branch: noBranch, room: endless}
	var labels uint64
	for done := 0; done < len(s.queue) && (done < 2 || labels != 0); done++ {
		node := s.queue[done]
		here := s.visits[node]
		s.marks[node] = 2*s.search + int(here.side)
		otherSide := s.marks[node] ^ 1
		neighbours := s.neighboursOf(node)
		s.work += len(neighbours)
		for _, n := range neighbours {
			if s.marks[n.node] == otherSide {
				labels ^= s.labels[n.branch]
				tightest = tighter(tightest, s.crossingOf(n.branch))
			} else if s.isInTree[n.branch] && n.branch != here.via {
				s.reach(n, node)
			}
		}
		if tightest.room == 0 && !seesAll {
			break
		}
	}
	meter.Add(len(s.queue))
	return tightest
}

// reach follows a branch of the tree from a node.
func (s *simplex) reach(n neighbour, from int32) {
	length := s.branches[n.branch].length
	if n.node < from {
		length = -length
	}
	before := &s.visits[from]
	s.visits[n.node] = visit{time: before.time + length, via: n.branch, depth: before.depth + 1, side: before.side}
	s.queue = append(s.queue, n.node)
}

func (s *simplex) crossingOf(i int32) crossing {
	b := &s.branches[i]
	slack := s.visits[b.to].time - s.visits[b.from].time - b.length
	switch {
	case s.visits[b.to].side == 1:
		return crossing{branch: i, direction: 1, room: slack}
	case b.next > b.first: // it grows, and gives back what it has saved
		return crossing{branch: i, direction: -1, room: s.pieces[b.next-1].span - slack}
	}
	return crossing{branch: i, direction: -1, room: endless}
}

func tighter(a, b crossing) crossing {
	if b.room < a.room || b.room == a.room && b.branch < a.branch {
		return b
	}
	return a
}

// times returns when each node comes within its strand, by a walk of all trees.
func (s *simplex) times() []visit {
	for _, t := range s.strands {
		root := s.branches[t.first].from
		s.visits[root] = visit{via: noBranch}
		s.queue = append(s.queue[:0], root)
		s.spread()
	}
	return s.visits
}

// spread goes on along the tree from the nodes in the queue, and adds all that it reaches.
func (s *simplex) spread() {
	for done := 0; done < len(s.queue); done++ {
		node := s.queue[done]
		for _, n := range s.neighboursOf(node) {
			if s.isInTree[n.branch] && n.branch != s.visits[node].via {
				s.reach(n, node)
			}
		}
	}
}
