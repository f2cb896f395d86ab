package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/ownership"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/report/text"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/internal/source"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// These keep the advice to a screen. JSON has all types, lines, loops and callees.
const (
	typesLookedInto = 3
	linesOfAType    = 3
	partsInSentence = 2
	// leastShownShare is the part of a type's time from which a line, a loop or a callee is listed.
	leastShownShare = 0.1
)

func sourcesOf(run *trace.Run) source.Files {
	checksums := map[string]uint32{}
	for _, function := range run.Graph.Calls().Functions {
		checksums[function.File] = max(checksums[function.File], function.Build.SourceChecksum)
	}
	return source.NewFiles(checksums)
}

func (w wording) isByLines() bool { return w.by == taskgraph.ByLine || w.by == taskgraph.ByLoop }

// insideOf returns what is known of the plan's i-th type, which may be nothing.
func (a advice) insideOf(i int) diagnose.Inside {
	if insides := hidden.Of(a.plan).Explanation.Insides; i < len(insides) {
		return insides[i]
	}
	return diagnose.Inside{}
}

// showInsides says which lines to open.
func (a advice) showInsides(doc *document.Document) {
	var lists document.ShareLists
	for i, planned := range a.plan.Recommendations[:min(len(a.plan.Recommendations), typesLookedInto)] {
		if ownership.IsWithoutCaller(planned.Function) {
			continue
		}
		inside := a.insideOf(i)
		parts := a.loopsAndCallees(inside)
		list := document.ShareList{Title: strings.TrimSpace("In " + a.nameOfPart(planned) + ": " + parts), IsCode: true}
		for rank, line := range inside.Lines[:min(len(inside.Lines), linesOfAType)] {
			if rank == 0 || line.Share >= leastShownShare {
				code := line.Line.Brief() + "  " + a.sources.Text(line.Line)
				list.Items = append(list.Items, document.ShareItem{Share: units.Percent(line.Share), Text: strings.TrimSpace(code)})
			}
		}
		if parts != "" || len(list.Items) > 0 {
			lists = append(lists, list)
		}
	}
	if len(lists) > 0 {
		doc.Add(lists)
	}
}

// nameOfPart adds the function to a line or a loop, whose own name lacks it.
func (a advice) nameOfPart(planned advisor.Candidate) string {
	name := a.nameInSentence(planned.Type)
	if function := a.nameInSentence(planned.Function.Name); a.isByLines() && !strings.HasPrefix(name+" ", function+" ") {
		return name + " of " + function
	}
	return name
}

func (a advice) loopsAndCallees(inside diagnose.Inside) string {
	var parts []string
	for _, loop := range inside.Loops[:min(len(inside.Loops), partsInSentence)] {
		if loop.Share >= leastShownShare && !a.isByLines() {
			parts = append(parts, fmt.Sprintf("%s%s (%s)", source.LoopPrefix, loop.Line.Brief(), units.Percent(loop.Share)))
		}
	}

	var callees []string
	for _, callee := range inside.Callees[:min(len(inside.Callees), partsInSentence)] {
		if callee.Share >= leastShownShare && callee.Function.Build.Library != ownership.Python {
			callees = append(callees, calleeInWords(callee))
		}
	}
	if callees != nil {
		parts = append(parts, "calls of "+joinWith("and", callees))
	}
	return strings.Join(parts, ", ")
}

// calleeInWords names the library too, unless it comes with the language. That is in the brackets, since what stands
// before them can be typed back.
func calleeInWords(callee diagnose.CalleeShare) string {
	note := units.Percent(callee.Share)
	library := callee.Function.Build.Library
	if library != "" && library != callee.Function.Name && !ownership.IsBasic(library) {
		note += ", in " + library
	}
	return fmt.Sprintf("%s (%s)", naming.Short(callee.Function), note)
}

// missingSymbols says what would give the plan's code its names, lines or callers.
func (a advice) missingSymbols() string {
	var unnamed, withoutLines []source.Build
	libraries := ownership.LibrariesOf(a.run.Graph.Calls().Functions)
	lacksCallPaths := rundata.Of(a.run).LacksCallPaths
	isSeen := map[taskgraph.Function]bool{} // a plan by task has a function many times
	for _, planned := range a.plan.Recommendations {
		build := planned.Function.Build
		if build == (source.Build{}) && !lacksCallPaths || isSeen[planned.Function] {
			continue
		}
		isSeen[planned.Function] = true
		isLibrary := libraries.Of(planned.Function) != ""
		switch {
		case isLibrary && lacksCallPaths:
			return "To see which of your functions call the libraries, record again with call paths."
		case build.IsUnnamed:
			unnamed = append(unnamed, build)
		case build.Object != "" && planned.Function.File == "" && !isLibrary:
			withoutLines = append(withoutLines, build)
		}
	}
	lacking := slices.Concat(unnamed, withoutLines)
	if len(lacking) == 0 {
		return ""
	}

	first := lacking[0]
	wanted := "lines"
	if first.IsUnnamed {
		wanted = "names and lines"
	}
	remedy := "build it with -g or install its debug symbols,"
	if first.DebugPackage != "" {
		remedy = "install " + first.DebugPackage
	}
	return fmt.Sprintf("For %s in %s, %s and record again.", wanted, path.Base(first.Object), remedy)
}

// recommendationJSON is a type of the plan.
type recommendationJSON struct {
	candidateJSON
	Lines   []lineJSON   `json:"lines"`
	Loops   []lineJSON   `json:"loops"`
	Callees []calleeJSON `json:"callees"`
}

type lineJSON struct {
	Source string  `json:"source"`
	Share  float64 `json:"share"`
	Text   *string `json:"text"`
}

type calleeJSON struct {
	Name      string  `json:"name"`
	ShortName string  `json:"short_name"`
	Share     float64 `json:"share"`
	Library   *string `json:"library"`
}

func (a advice) recommendationsJSON() []recommendationJSON {
	list := make([]recommendationJSON, len(a.plan.Recommendations))
	for i, planned := range a.plan.Recommendations {
		inside := a.insideOf(i)
		list[i] = recommendationJSON{
			candidateJSON: a.candidateJSON(planned, a.plan.Makespan),
			Lines:         mapped(inside.Lines, a.lineJSON),
			Loops:         mapped(inside.Loops, a.lineJSON),
			Callees:       mapped(inside.Callees, newCalleeJSON),
		}
	}
	return list
}

func (a advice) lineJSON(line diagnose.LineShare) lineJSON {
	return lineJSON{Source: line.Line.String(), Share: line.Share, Text: text.OrNull(a.sources.Text(line.Line))}
}

func newCalleeJSON(callee diagnose.CalleeShare) calleeJSON {
	function := callee.Function
	return calleeJSON{
		Name:      function.Name,
		ShortName: naming.Short(function),
		Share:     callee.Share,
		Library:   text.OrNull(function.Build.Library),
	}
}
