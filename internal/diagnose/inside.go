package diagnose

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/ownership"
	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/taskgraph"
)

// Inside is where one type of a plan spends its time on the paths that matter. Each list has the largest share first.
type Inside struct {
	// Lines and Loops count a library call for the line that makes it. A loop lacks the time of the loops within it.
	Lines, Loops []LineShare
	Callees      []CalleeShare

	shares []siteShare
}

// LineShare is a line, or the loop that begins there.
type LineShare struct {
	Line  source.Line
	Share float64
}

// CalleeShare is a library's function, with all that runs within it.
type CalleeShare struct {
	Function taskgraph.Function
	Share    float64
}

type siteShare struct {
	site  int
	share float64
}

func newInside(calls taskgraph.CallTree, chains []ownership.Chain, shares []siteShare) Inside {
	inside := Inside{shares: shares}
	for _, line := range sumBy(shares, func(site int) source.Line { return calls.ChargedAt(site).Line }) {
		inside.Lines = append(inside.Lines, LineShare{Line: line.key, Share: line.share})
	}
	for _, loop := range sumBy(shares, func(site int) source.Line { return calls.ChargedAt(site).Loop }) {
		inside.Loops = append(inside.Loops, LineShare{Line: loop.key, Share: loop.share})
	}

	inside.Callees = calleesOf(chains, shares)
	return inside
}

// InsidesOf looks into some functions, by their time on the critical path. For one that has none there, it goes by all its time.
func InsidesOf(g *taskgraph.Graph, functions []int) []Inside {
	a := newAnalysis(g)
	chains := ownership.ChainsOf(a.calls)
	sitesOf := graph.GroupBy(len(a.calls.Functions), len(a.calls.Sites), func(site int) int { return a.calls.Sites[site].Function })

	var insides []Inside
	for _, function := range functions {
		critical := map[int]float64{}
		total := map[int]float64{}
		for _, site := range sitesOf.Of(function) {
			if time := a.criticalTime[site]; time > 0 {
				critical[int(site)] = time
			}
			if time := a.work.SiteTotal(int(site)); time > 0 {
				total[int(site)] = time
			}
		}
		if len(critical) == 0 {
			critical = total
		}
		insides = append(insides, newInside(a.calls, chains, sharesOf(critical)))
	}
	return insides
}

// calleesOf takes all with one short name as one, as whatif does: the instances of a template, and a function's copies in
// several runs. The largest stands for them.
func calleesOf(chains []ownership.Chain, shares []siteShare) (callees []CalleeShare) {
	indexByName := map[string]int{}
	for _, callee := range sumBy(shares, func(site int) taskgraph.Function { return calleeOf(chains[site]) }) {
		name := naming.Short(callee.key)
		if _, isListed := indexByName[name]; !isListed {
			indexByName[name] = len(callees)
			callees = append(callees, CalleeShare{Function: callee.key})
		}
		callees[indexByName[name]].Share += callee.share
	}
	slices.SortStableFunc(callees, func(a, b CalleeShare) int { return cmp.Compare(b.Share, a.Share) })
	return callees
}

// calleeOf returns the zero value for a function's own code, and the library itself for an entry without a name.
func calleeOf(chain ownership.Chain) taskgraph.Function {
	switch entry := chain.Entry; {
	case entry == nil || entry.Build.Object == source.Kernel:
		return taskgraph.Function{}
	case entry.Build.IsUnnamed && entry.Build.Library != "":
		return taskgraph.Function{Name: entry.Build.Library, Build: source.Build{Library: entry.Build.Library}}
	}
	return *chain.Entry
}

// keyShare is the share of all sites with one key.
type keyShare[Key comparable] struct {
	key   Key
	share float64
}

// sumBy returns the largest sum first, and leaves out the sites whose key is the zero value.
func sumBy[Key comparable](shares []siteShare, keyOf func(site int) Key) (sums []keyShare[Key]) {
	var none Key
	indexOf := map[Key]int{}
	for _, part := range shares {
		key := keyOf(part.site)
		if key == none {
			continue
		}
		if _, isKnown := indexOf[key]; !isKnown {
			indexOf[key] = len(sums)
			sums = append(sums, keyShare[Key]{key: key})
		}
		sums[indexOf[key]].share += part.share
	}
	slices.SortStableFunc(sums, func(a, b keyShare[Key]) int { return cmp.Compare(b.share, a.share) })
	return sums
}
