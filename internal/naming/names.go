package naming

import (
	"maps"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Names has the short names of a run's types. No two are the same. In the zero value, every type keeps its full name.
type Names struct {
	short   map[string]string // by a function's full name
	ownerOf map[string]string // the full name, by every short and full one
	code    map[string]symbol // by full name; nil unless the run is of a program
	hasRun  map[string]bool   // likewise
}

// Of returns the names for tables and sentences about some runs of one program, of which there is at least one.
// A plain graph keeps its own, and so does a workflow if they all fit.
func Of(runs ...*trace.Run) Names {
	isTooLong := func(name string) bool { return length(name) > MaxLength }
	if replay.TraitsOf(runs[0]).NamesHaveScopes && !slices.ContainsFunc(fullNames(runs), isTooLong) {
		return Names{}
	}
	return Briefest(runs...)
}

// Briefest is Of for figures, which have less room: a workflow's steps always lose the scopes that they do not need.
func Briefest(runs ...*trace.Run) Names {
	switch traits := replay.TraitsOf(runs[0]); {
	case traits.NamesHaveScopes:
		return ofSteps(fullNames(runs))
	case traits.NamesAreSymbols:
		return ofCode(runs)
	}
	return Names{}
}

// fullNames has the name of each function once.
func fullNames(runs []*trace.Run) []string {
	var names []string
	for _, run := range runs {
		for _, f := range run.Graph.Calls().Functions {
			names = append(names, f.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ofCode names the functions of a program. Each gets the least detail that tells it from the others that ran.
// Where the runs disagree on a function's line, the first one counts.
func ofCode(runs []*trace.Run) Names {
	names := Names{short: map[string]string{}, ownerOf: map[string]string{}, code: map[string]symbol{}, hasRun: map[string]bool{}}
	for _, run := range slices.Backward(runs) {
		calls := run.Graph.Calls()
		for i, s := range symbolsOf(calls) {
			f := calls.Functions[i]
			names.ownerOf[f.Name] = f.Name // a full name always means its own function
			if f.Kind == taskgraph.Code {
				names.code[f.Name] = s
			}
		}
		markThoseThatRan(run.Graph, names.hasRun)
	}

	// Those that ran are served first, so that the others cannot make their names longer.
	var ran, idle []candidate
	for _, name := range slices.Sorted(maps.Keys(names.code)) {
		next := candidate{symbol: names.code[name], fullName: name}
		if names.hasRun[name] {
			ran = append(ran, next)
		} else {
			idle = append(idle, next)
		}
	}
	names.choose(ran)
	names.choose(idle)
	return names
}

// Short returns the short name of the type or the function with a full name. A task, a line and a loop keep theirs.
func (n Names) Short(fullName string) string {
	if short, isKnown := n.short[fullName]; isKnown {
		return short
	}
	function, segment := cutSegment(fullName)
	code, isCode := n.code[function]
	if !isCode {
		return fullName
	}
	if short := n.short[function] + segment; length(short) <= MaxLength {
		return short
	}
	return code.withChecksum(function) + segment
}

// OfFunction is Short for a function that may be a library's, which the run does not list. Such a name need not be unique.
func (n Names) OfFunction(f taskgraph.Function) string {
	if _, isListed := n.ownerOf[f.Name]; n.code != nil && !isListed {
		return Short(f)
	}
	return n.Short(f.Name)
}

// meanings returns the full names of the functions or segments that a text may stand for. A full or a short name has one.
func (n Names) meanings(text string) map[string]bool {
	if fullName, isKnown := n.ownerOf[text]; isKnown {
		return map[string]bool{fullName: true}
	}
	function, segment := cutSegment(text)
	if fullName, isKnown := n.ownerOf[function]; isKnown && n.code != nil {
		return map[string]bool{fullName + segment: true}
	}

	isMeant := map[string]bool{}
	for fullName, s := range n.code {
		if s.isSpelt(function, fullName) {
			isMeant[fullName+segment] = true
		}
	}
	return isMeant
}

// globFits reports whether a glob fits a type's full name or its short one, which may also have all its namespaces and no detail.
func (n Names) globFits(pattern Pattern, fullName string) bool {
	s, isCode := n.code[fullName]
	return pattern.globFits(fullName, n.Short(fullName)) || isCode && pattern.globFits(s.spell(0))
}

// cutSegment splits "f#2" into "f" and "#2", and likewise the rest of a function beside its lines or loops.
// The segment is empty if the name ends in none.
func cutSegment(name string) (function, segment string) {
	for _, rest := range []string{source.WithoutLine, source.OutsideLoops} {
		if function, isRest := strings.CutSuffix(name, rest); isRest {
			return function, rest
		}
	}
	beforeNumber := strings.TrimRight(name, "0123456789")
	function, hasSign := strings.CutSuffix(beforeNumber, "#")
	if !hasSign || beforeNumber == name {
		return name, ""
	}
	return function, name[len(function):]
}

// markThoseThatRan adds the functions that have time or call another. A trace may define many more.
func markThoseThatRan(g *taskgraph.Graph, hasRun map[string]bool) {
	calls := g.Calls()
	for i, site := range calls.Sites {
		if graph.Of(g).Work.SiteTotal(i) > 0 {
			hasRun[calls.FunctionAt(i).Name] = true
		}
		if site.Caller != taskgraph.None {
			hasRun[calls.FunctionAt(site.Caller).Name] = true
		}
	}
}
