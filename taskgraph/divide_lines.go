package taskgraph

import (
	"github.com/pathtune/pathtune/internal/graph"
	origin "github.com/pathtune/pathtune/internal/source"
)

// linesType is a line or a loop.
type linesType struct {
	name  string
	first origin.Line
	last  int
}

// divideByLines gives type k to function k, which keeps the time that has no line or loop. Then come the lines or loops.
// One line is one change to the source, so it is one type in all the functions that a template makes of it.
func (ts *Types) divideByLines(by By) {
	ts.divideByFunction()
	calls := ts.graph.Calls()
	ts.lines = make([]linesType, ts.Len())

	typeOf := map[origin.Line]int32{}
	for site := range calls.Sites {
		at := calls.ChargedAt(site)
		first := at.Line
		if by == ByLoop {
			first = at.Loop
		}
		if !first.IsKnown() || calls.FunctionAt(site).Kind != Code || ts.graph.work().SiteTotal(site) == 0 {
			continue
		}

		k, isKnown := typeOf[first]
		if !isKnown {
			k = int32(ts.addType(typeOrigin{function: int32(calls.Sites[site].Function)}))
			typeOf[first] = k
			ts.lines = append(ts.lines, linesType{first: first, last: first.Number})
		}
		ts.lines[k].last = max(ts.lines[k].last, at.Line.Number)
		ts.typeOfKey[graph.KeyOf(site)] = k
		ts.typeOfKey[graph.KeyOf(site).Resumed()] = k
	}
	ts.nameLines(by)
}

// nameLines leaves out a file's folder, unless two types would then have one name.
func (ts *Types) nameLines(by By) {
	uses := map[string]int{}
	for _, lines := range ts.lines {
		uses[lines.first.Brief()]++
	}
	for k, lines := range ts.lines {
		if !lines.first.IsKnown() {
			continue
		}
		name := lines.first.Brief()
		if uses[name] > 1 {
			name = lines.first.String()
		}
		if by == ByLoop {
			name = origin.LoopPrefix + name
		}
		ts.lines[k].name = name
	}
}

func (ts *Types) isLines(k int) bool { return ts.lines != nil && ts.lines[k].name != "" }
