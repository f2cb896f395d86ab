package stretch

import (
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/taskgraph"
)

// SpansRanks reports whether some processors have the first threads of several ranks.
func (f *Finder) SpansRanks(processors []int32) bool {
	ranks := 0
	for _, processor := range processors {
		if isFirstThread(f.graph, int(processor)) {
			ranks++
		}
	}
	return ranks > 1
}

// AmongRanks is Among for several ranks. They share no memory, so only through a window can they deal work, or wait, unseen.
func (f *Finder) AmongRanks(processors []int32) []Stretch {
	return slices.DeleteFunc(f.Among(processors), func(s Stretch) bool { return !slices.ContainsFunc(s.Tasks, f.usesWindow) })
}

func (f *Finder) usesWindow(task taskgraph.Task) bool {
	for work := range f.graph.Work(task) {
		if role := f.graph.Calls().FunctionAt(work.Site).Role; role == graph.OneSided || role == graph.OneSidedAccess {
			return true
		}
	}
	return false
}
