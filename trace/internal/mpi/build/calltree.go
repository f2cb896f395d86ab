package build

import (
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace/internal/mpi/catalog"
	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

// callTreeBuilder merges the call trees of the threads. Functions that none of them entered are left out.
type callTreeBuilder struct {
	tree      taskgraph.CallTree
	functions map[*catalog.Function]int
	sites     map[taskgraph.Site]int // without their visits
}

func newCallTreeBuilder() *callTreeBuilder {
	return &callTreeBuilder{functions: map[*catalog.Function]int{}, sites: map[taskgraph.Site]int{}}
}

// merge adds one thread's sites, in which a caller comes before what it calls, and returns their new numbers.
func (b *callTreeBuilder) merge(sites []timeline.Site) []int {
	numbers := make([]int, len(sites))
	for i, site := range sites {
		caller := taskgraph.None
		if site.Caller != timeline.NoSite {
			caller = numbers[site.Caller]
		}
		numbers[i] = b.siteAt(caller, site.Function, site.At)
		merged := &b.tree.Sites[numbers[i]]
		merged.Visits += site.Visits
		merged.Messages = merged.Messages.Plus(site.Messages)
	}
	return numbers
}

// site returns the number of a call path, which it adds if need be.
func (b *callTreeBuilder) site(caller int, function *catalog.Function) int {
	return b.siteAt(caller, function, taskgraph.Position{})
}

func (b *callTreeBuilder) siteAt(caller int, function *catalog.Function, at taskgraph.Position) int {
	if _, isKnown := b.functions[function]; !isKnown {
		b.functions[function] = len(b.tree.Functions)
		b.tree.Functions = append(b.tree.Functions, function.Function)
	}
	site := taskgraph.Site{Function: b.functions[function], Caller: caller, At: at}
	if _, isKnown := b.sites[site]; !isKnown {
		b.sites[site] = len(b.tree.Sites)
		b.tree.Sites = append(b.tree.Sites, site)
	}
	return b.sites[site]
}
