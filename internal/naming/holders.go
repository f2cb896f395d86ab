package naming

import (
	"path"
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/taskgraph"
)

// symbolsOf parses the name of each function. An OpenMP construct whose name does not say which function holds it
// is named after its caller, or else after the function around its line.
func symbolsOf(calls taskgraph.CallTree) []symbol {
	symbols := make([]symbol, len(calls.Functions))
	inFile := map[string][]int{}
	for i, f := range calls.Functions {
		symbols[i] = parse(f)
		if f.Line > 0 && mayHold(f, symbols[i]) {
			inFile[path.Base(f.File)] = append(inFile[path.Base(f.File)], i)
		}
	}

	for _, site := range calls.Sites {
		if construct := &symbols[site.Function]; construct.scopes == nil {
			construct.setHolder(symbols, callerThatHolds(calls, symbols, site))
		}
	}
	for i := range symbols {
		if construct := &symbols[i]; construct.scopes == nil {
			line, _ := strconv.Atoi(construct.line)
			construct.setHolder(symbols, functionAround(calls, inFile[construct.file], line))
		}
	}
	return symbols
}

func (s *symbol) setHolder(symbols []symbol, holder int) {
	if holder != taskgraph.None {
		s.scopes = symbols[holder].scopes
		s.module = symbols[holder].module
	}
}

// mayHold is false for the runtime of clang, which stands between a function and its regions, and for time without a name.
func mayHold(f taskgraph.Function, s symbol) bool {
	isStandIn := strings.HasPrefix(f.Name, "(") && f.Name == s.spell(0)
	return f.Kind == taskgraph.Code && s.construct == "" && !strings.HasPrefix(f.Name, "__kmp") && !isStandIn
}

// callerThatHolds returns the nearest caller that may hold a construct, or None. One in another file does not:
// the true holder was then inlined into it, or is not instrumented. Nor does the start of a worker thread.
func callerThatHolds(calls taskgraph.CallTree, symbols []symbol, construct taskgraph.Site) int {
	file := symbols[construct.Function].file
	for site := construct.Caller; site != taskgraph.None; site = calls.Sites[site].Caller {
		caller := calls.Sites[site].Function
		if !mayHold(calls.Functions[caller], symbols[caller]) {
			continue
		}
		isElsewhere := file != "" && symbols[caller].file != "" && symbols[caller].file != file
		if isElsewhere || calls.Functions[caller].Name == "start_thread" {
			break
		}
		return caller
	}
	return taskgraph.None
}

// functionAround returns the innermost of some functions that is known to span a line, or None.
func functionAround(calls taskgraph.CallTree, functions []int, line int) int {
	innermost := taskgraph.None
	for _, i := range functions {
		f := calls.Functions[i]
		if f.Line <= line && line <= f.LastLine && (innermost == taskgraph.None || f.Line > calls.Functions[innermost].Line) {
			innermost = i
		}
	}
	return innermost
}
