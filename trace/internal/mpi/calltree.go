package mpi

import "github.com/pathtune/pathtune/taskgraph"

// callTreeBuilder merges the ranks' call trees. Functions that no rank entered are left out.
type callTreeBuilder struct {
	tree      taskgraph.CallTree
	functions map[*function]int
	sites     map[taskgraph.Site]int
}

func newCallTreeBuilder() callTreeBuilder {
	return callTreeBuilder{functions: map[*function]int{}, sites: map[taskgraph.Site]int{}}
}

// merge adds one rank's sites and returns their new numbers.
func (b *callTreeBuilder) merge(local []localSite) []int {
	merged := make([]int, len(local))
	for i, site := range local {
		caller := taskgraph.None
		if site.caller != noSite {
			caller = merged[site.caller]
		}
		merged[i] = b.site(caller, site.function)
		b.tree.Sites[merged[i]].Visits += site.visits
	}
	return merged
}

func (b *callTreeBuilder) site(caller int, f *function) int {
	if _, known := b.functions[f]; !known {
		b.functions[f] = len(b.tree.Functions)
		b.tree.Functions = append(b.tree.Functions, f.Function)
	}
	site := taskgraph.Site{Function: b.functions[f], Caller: caller}
	if _, known := b.sites[site]; !known {
		b.sites[site] = len(b.tree.Sites)
		b.tree.Sites = append(b.tree.Sites, site)
	}
	return b.sites[site]
}
