package graph

import (
	"slices"
	"testing"
)

// edgesOf builds tasks on no processor. The i-th list has the predecessors of task i+1.
func edgesOf(predecessors ...[]int32) *Edges {
	edges := NewEdges(0, len(predecessors), 0)
	for _, list := range predecessors {
		edges.Begin(NoProcessor)
		for _, from := range list {
			edges.After(from)
		}
	}
	edges.Finish()
	return edges
}

func TestTheLayoutInThePackageComment(t *testing.T) {
	edges := edgesOf(nil, nil, []int32{1, 2})
	if !slices.Equal(edges.End, []uint32{0, 1, 2, 4, 5}) || !slices.Equal(edges.From, []int32{0, 0, 1, 2, 3}) {
		t.Errorf("got End %v and From %v", edges.End, edges.From)
	}
}

func TestBarriers(t *testing.T) {
	for name, c := range map[string]struct {
		edges *Edges
		want  []int32
	}{
		"a chain":                 {edgesOf(nil, []int32{1}), []int32{1, 2, 3}},
		"a diamond":               {edgesOf(nil, []int32{1}, []int32{1}, []int32{2, 3}), []int32{1, 4, 5}},
		"a late task bypasses it": {edgesOf(nil, nil, []int32{1, 2}, []int32{1}), []int32{5}},
	} {
		if !slices.Equal(c.edges.barriers, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.edges.barriers, c.want)
		}
	}
}

func TestSideColumnsExistOnlyWhereNeeded(t *testing.T) {
	edges := NewEdges(2, 3, 2)
	first := edges.Begin(0)
	edges.Begin(0)
	edges.AfterDelay(first, 7) // on the same processor, so the delay does not count
	edges.Begin(1)
	edges.After(first)
	edges.Describe(MessageEdge, 0)
	edges.Finish()

	message, _ := edges.Into(3)
	if edges.Delay != nil || edges.Bytes != nil || len(edges.Kind) != len(edges.From) {
		t.Errorf("got delays %v, bytes %v and kinds %v", edges.Delay, edges.Bytes, edges.Kind)
	}
	if edges.KindOf(message) != MessageEdge || edges.KindOf(message-1) != PlainEdge {
		t.Errorf("got kinds %v, want a message only at edge %d", edges.Kind, message)
	}
}

func TestGroupBy(t *testing.T) {
	groupOf := []int{2, 0, 2, 2, 0}
	groups := GroupBy(4, len(groupOf), func(member int) int { return groupOf[member] })

	for group, want := range [][]int32{{1, 4}, {}, {0, 2, 3}, {}} {
		if got := groups.Of(group); !slices.Equal(got, want) {
			t.Errorf("group %d: got %v, want %v", group, got, want)
		}
	}
}
