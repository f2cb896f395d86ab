package naming

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// Names has the short names of a run's types. No two are the same. In the zero value, every type keeps its full name.
type Names struct {
	short map[string]string // by a function's full name
	code  map[string]symbol // likewise; nil unless the run is of a program
}

// Of returns the names for tables and sentences. A plain graph keeps its own, and so does a workflow if they all fit.
func Of(run *trace.Run) Names {
	isTooLong := func(f taskgraph.Function) bool { return length(f.Name) > MaxLength }
	if replay.TraitsOf(run).NamesHaveScopes && !slices.ContainsFunc(run.Graph.Calls().Functions, isTooLong) {
		return Names{}
	}
	return Briefest(run)
}

// Briefest is Of for figures, which have less room: a workflow's steps always lose the scopes that they do not need.
func Briefest(run *trace.Run) Names {
	switch traits := replay.TraitsOf(run); {
	case traits.NamesHaveScopes:
		return ofSteps(run.Graph.Calls().Functions)
	case traits.NamesAreSymbols:
		return ofCode(run.Graph)
	}
	return Names{}
}

// ofCode names the functions of a program. Each gets the least detail that tells it from the others that ran.
func ofCode(g *taskgraph.Graph) Names {
	functions := g.Calls().Functions
	symbols := symbolsOf(g.Calls())
	names := Names{short: map[string]string{}, code: map[string]symbol{}}
	chooser := chooser{ownerOf: map[string]string{}, short: names.short}

	var all []candidate
	hasRun := functionsThatRan(g)
	for i, f := range functions {
		chooser.ownerOf[f.Name] = f.Name // a full name always means its own function
		if f.Kind == taskgraph.Code {
			names.code[f.Name] = symbols[i]
			all = append(all, candidate{fullName: f.Name, symbol: symbols[i], hasRun: hasRun[i]})
		}
	}
	chooser.chooseAll(all)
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

// cutSegment splits "f#2" into "f" and "#2". The segment is empty if the name ends in none.
func cutSegment(name string) (function, segment string) {
	beforeNumber := strings.TrimRight(name, "0123456789")
	function, hasSign := strings.CutSuffix(beforeNumber, "#")
	if !hasSign || beforeNumber == name {
		return name, ""
	}
	return function, name[len(function):]
}

// functionsThatRan says for each function whether it has time or calls another. A trace may define many more.
func functionsThatRan(g *taskgraph.Graph) []bool {
	calls := g.Calls()
	hasRun := make([]bool, len(calls.Functions))
	for i, site := range calls.Sites {
		if graph.Of(g).Work.SiteTotal(i) > 0 {
			hasRun[site.Function] = true
		}
		if site.Caller != taskgraph.None {
			hasRun[calls.Sites[site.Caller].Function] = true
		}
	}
	return hasRun
}

// candidate is a function that needs a name.
type candidate struct {
	symbol
	fullName string
	hasRun   bool
}

// chooser gives out names, each once.
type chooser struct {
	ownerOf map[string]string // the full name, by every name that is taken
	short   map[string]string // by full name
}

// chooseAll serves the functions that ran first, so that the others cannot make their names longer.
func (c chooser) chooseAll(all []candidate) {
	for _, hasRun := range []bool{true, false} {
		var plainNames []string
		rivals := map[string][]candidate{}
		for _, next := range all {
			if next.hasRun == hasRun {
				name := next.shortest(MaxLength)
				plainNames = append(plainNames, name)
				rivals[name] = append(rivals[name], next)
			}
		}
		for _, name := range plainNames {
			if len(rivals[name]) == 1 && c.give(name, rivals[name][0]) {
				delete(rivals, name)
			}
		}
		for _, name := range plainNames {
			c.tellApart(rivals[name])
			delete(rivals, name)
		}
	}
}

// tellApart names functions that would be called the same.
func (c chooser) tellApart(rivals []candidate) {
	for _, shown := range details[1:] {
		if !slices.ContainsFunc(rivals, c.lacksName) {
			return
		}
		spellings := make([]string, len(rivals))
		uses := map[string]int{}
		for i, rival := range rivals {
			spellings[i] = rival.spellWithin(MaxLength, shown)
			uses[spellings[i]]++
		}
		for i, rival := range rivals {
			// Where a rival has a module or template arguments, the bare name would seem to stand for both.
			isBare := shown&withSuffix == 0 && spellings[i] == rival.shortest(MaxLength) && spellings[i] != rival.fullName
			if uses[spellings[i]] == 1 && !isBare {
				c.give(spellings[i], rival)
			}
		}
	}
	c.markApart(rivals)
}

// markWord is a word that is short enough to leave room for the name that it marks.
var markWord = regexp.MustCompile(`\b\w{1,30}\b`)

// markApart names the rivals whose details are too long, by a word that is in no other's full name, or else by a checksum.
func (c chooser) markApart(rivals []candidate) {
	words := make([][]string, len(rivals))
	uses := map[string]int{}
	for i, rival := range rivals {
		words[i] = markWord.FindAllString(rival.fullName, -1)
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words[i]))) {
			uses[word]++
		}
	}
	for i, rival := range rivals {
		own := slices.IndexFunc(words[i], func(word string) bool { return uses[word] == 1 })
		if own >= 0 {
			c.give(rival.marked(words[i][own], MaxLength), rival)
		}
		for salted := rival.fullName; c.lacksName(rival); salted += "'" { // two checksums may be equal
			c.give(rival.withChecksum(salted), rival)
		}
	}
}

func (c chooser) lacksName(function candidate) bool {
	_, hasName := c.short[function.fullName]
	return !hasName
}

// give names a function, unless it has a name already, or this one is taken or too long.
func (c chooser) give(name string, function candidate) bool {
	owner, isTaken := c.ownerOf[name]
	if !c.lacksName(function) || isTaken && owner != function.fullName || length(name) > MaxLength {
		return false
	}
	c.ownerOf[name] = function.fullName
	c.short[function.fullName] = name
	return true
}
