package taskgraph

import (
	"github.com/pathtune/pathtune/internal/graph"
	origin "github.com/pathtune/pathtune/internal/source"
)

// linesType is a line, a loop, or the rest of a function that has some. The last has no first line.
type linesType struct {
	name  string
	first origin.Line
	last  int
}

// linesKey tells those types apart. One line is one change to the source, so it is one type in all the functions that a
// template makes of it.
type linesKey struct {
	first  origin.Line
	restOf int // the function, where there is no first line
}

// divideByLines gives type k to function k, which keeps its time only if it has no line or loop. Then come the parts.
func (ts *Types) divideByLines(by By) {
	ts.divideByFunction()
	calls := ts.graph.Calls()
	ts.lines = make([]linesType, ts.Len())
	firstLines, isDivided := ts.firstLines(by)

	typeOf := map[linesKey]int32{}
	for site, first := range firstLines {
		function := calls.Sites[site].Function
		if !isDivided[function] || ts.graph.work().SiteTotal(site) == 0 {
			continue
		}
		key := linesKey{first: first}
		if !first.IsKnown() {
			key = linesKey{restOf: function}
		}

		k, isKnown := typeOf[key]
		if !isKnown {
			k = int32(ts.addType(typeOrigin{function: int32(function)}))
			typeOf[key] = k
			ts.lines = append(ts.lines, linesType{first: key.first, last: first.Number})
		}
		ts.lines[k].last = max(ts.lines[k].last, calls.ChargedAt(site).Line.Number)
		ts.typeOfKey[graph.KeyOf(site)] = k
		ts.typeOfKey[graph.KeyOf(site).Resumed()] = k
	}
	ts.nameLines(by, len(calls.Functions))
}

// firstLines returns the line or the loop of each site, and for each function whether it has time in any.
func (ts *Types) firstLines(by By) (bySite []origin.Line, isDivided []bool) {
	calls := ts.graph.Calls()
	bySite = make([]origin.Line, len(calls.Sites))
	isDivided = make([]bool, len(calls.Functions))
	for site := range calls.Sites {
		at := calls.ChargedAt(site)
		bySite[site] = at.Line
		if by == ByLoop {
			bySite[site] = at.Loop
		}
		if bySite[site].IsKnown() && calls.FunctionAt(site).Kind == Code && ts.graph.work().SiteTotal(site) > 0 {
			isDivided[calls.Sites[site].Function] = true
		}
	}
	return bySite, isDivided
}

// nameLines leaves out a file's folder, unless two types would then have one name.
func (ts *Types) nameLines(by By, firstPart int) {
	prefix, rest := "", origin.WithoutLine
	if by == ByLoop {
		prefix, rest = origin.LoopPrefix, origin.OutsideLoops
	}
	uses := map[string]int{}
	for _, lines := range ts.lines {
		uses[lines.first.Brief()]++
	}

	for k := firstPart; k < ts.Len(); k++ {
		switch lines := &ts.lines[k]; {
		case !lines.first.IsKnown():
			lines.name = ts.Function(k).Name + rest
		case uses[lines.first.Brief()] > 1:
			lines.name = prefix + lines.first.String()
		default:
			lines.name = prefix + lines.first.Brief()
		}
	}
}
