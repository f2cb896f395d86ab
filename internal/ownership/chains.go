package ownership

import (
	"strings"

	"github.com/pathtune/pathtune/taskgraph"
)

// Chain says how a site is reached from the function that is charged for it.
type Chain struct {
	// Entry is the function that it has called, or nil if the site is its own code.
	Entry *taskgraph.Function
	// Library is the one that does the work: the innermost that is not basic, as BLAS below NumPy, or else the entry's.
	Library string
}

// ChainsOf returns the chain of each site.
func ChainsOf(calls taskgraph.CallTree) []Chain {
	chains := make([]Chain, len(calls.Sites))
	for i, site := range calls.Sites {
		if site.Callee == nil {
			continue
		}

		var chain Chain
		if above := chargedAlikeAbove(calls, i); above != taskgraph.None {
			chain = chains[above]
		}
		library := site.Callee.Build.Library
		if chain.Entry == nil {
			chain.Entry = site.Callee
		}
		if library != "" && (chain.Library == "" || !IsBasic(library)) {
			chain.Library = library
		}
		chains[i] = chain
	}
	return chains
}

// chargedAlikeAbove returns the nearest caller of a site that has the same Function, or None.
func chargedAlikeAbove(calls taskgraph.CallTree, site int) int {
	above := calls.Sites[site].Caller
	for above != taskgraph.None && calls.Sites[above].Function != calls.Sites[site].Function {
		above = calls.Sites[above].Caller
	}
	return above
}

// CalledFrom names the time of a library below one function.
func CalledFrom(library, caller string) string { return library + calledFrom + caller }

const calledFrom = ", called from "

// CutCalledFrom is the inverse of CalledFrom.
func CutCalledFrom(name string) (library, caller string, hasCaller bool) {
	return strings.Cut(name, calledFrom)
}
