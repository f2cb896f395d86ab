package naming

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/taskgraph"
)

// symbolsOf parses the name of each function. An OpenMP construct whose name does not say which function holds it
// is named after the function around its line, or else after its caller.
func symbolsOf(calls taskgraph.CallTree) []symbol {
	symbols := make([]symbol, len(calls.Functions))
	inFile := map[string][]int{}
	for i, f := range calls.Functions {
		symbols[i] = parse(f)
		if f.LastLine > 0 && mayHold(f, symbols[i]) {
			inFile[path.Base(f.File)] = append(inFile[path.Base(f.File)], i)
		}
	}

	callers := callersOfConstructs(calls, symbols)
	for i, construct := range symbols {
		if construct.scopes != nil {
			continue
		}
		line, _ := strconv.Atoi(construct.line)
		// The instances of a template have the same lines, so those that call it come first.
		holder := functionAround(calls, slices.Concat(callers[i], inFile[construct.file]), line)
		if holder == taskgraph.None && len(callers[i]) == 1 { // With more, the holder was inlined into each.
			holder = callers[i][0]
		}
		if holder != taskgraph.None {
			symbols[i].scopes = symbols[holder].scopes
			symbols[i].module = symbols[holder].module
		}
	}
	return symbols
}

// callersOfConstructs returns the callers that may hold each construct which lacks a name. Copies of a function count once.
func callersOfConstructs(calls taskgraph.CallTree, symbols []symbol) map[int][]int {
	callers := map[int][]int{}
	for _, site := range calls.Sites {
		if symbols[site.Function].scopes != nil {
			continue
		}
		caller := callerThatHolds(calls, symbols, site)
		isSame := func(known int) bool {
			return known == caller || symbols[known].holderKey() == symbols[caller].holderKey()
		}
		if caller != taskgraph.None && !slices.ContainsFunc(callers[site.Function], isSame) {
			callers[site.Function] = append(callers[site.Function], caller)
		}
	}
	return callers
}

// mayHold is false for the runtime of clang, which stands between a function and its regions, and for time without a name.
func mayHold(f taskgraph.Function, s symbol) bool {
	isStandIn := strings.HasPrefix(f.Name, "(") && f.Name == s.spell(0)
	return f.Kind == taskgraph.Code && s.construct == "" && !strings.HasPrefix(f.Name, "__kmp") && !isStandIn
}

// callerThatHolds returns the nearest caller that may hold a construct, or None. One in another file does not:
// the true holder was then inlined into it, or is not instrumented. Nor does the start of a worker thread.
func callerThatHolds(calls taskgraph.CallTree, symbols []symbol, construct taskgraph.Site) int {
	for site := construct.Caller; site != taskgraph.None; site = calls.Sites[site].Caller {
		caller := calls.Sites[site].Function
		if !mayHold(calls.Functions[caller], symbols[caller]) {
			continue
		}
		if !symbols[caller].mayShareFile(symbols[construct.Function]) || calls.Functions[caller].Name == "start_thread" {
			break
		}
		return caller
	}
	return taskgraph.None
}

// functionAround returns the innermost of some functions that is known to span a line, or None. Of equals it takes the first.
func functionAround(calls taskgraph.CallTree, functions []int, line int) int {
	innermost := taskgraph.None
	for _, i := range functions {
		f := calls.Functions[i]
		if 0 < line && f.Line <= line && line <= f.LastLine && (innermost == taskgraph.None || f.Line > calls.Functions[innermost].Line) {
			innermost = i
		}
	}
	return innermost
}
