package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/base/numeric"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/diagnose"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/ownership"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/source"
)

// What a page lists of a function. All are judgements.
const (
	mostItemsOfCode = 8
	leastItemShare  = 0.01
	// mostOpenCode is how many of the plan's functions show without being chosen.
	mostOpenCode = 5
	// longestSourceLine is in characters. It keeps generated code from filling the page.
	longestSourceLine = 200
)

// pointToCode follows the plan's table. A function there is a link to its code, but a line's name does not say where it is.
func (o overview) pointToCode(doc *document.Document) {
	if o.isByLines() {
		o.showInsides(doc)
	}
}

// showCode leads from the plan to the lines to open.
func (o overview) showCode(doc *document.Document) {
	code := o.data.Code
	if code == nil || len(code.Tree.Rows) == 0 {
		return
	}

	colours := o.colours()
	figure := document.Flame{
		Measures: o.measures(),
		Root:     o.frameOf(reportdata.TreeRow{CallNode: code.Root}, document.Key{Name: "All calls", Colour: document.Overhead}),
		Keys:     slices.DeleteFunc(colours.legend("function", o.communicationKey(), o.overheadKey()), o.lacksFrame),
	}
	figure.Root.Callees, _ = o.framesAt(0, code.Tree.Rows, colours)
	figure.Root.CodeName = ""
	for i, facts := range code.Functions {
		described := o.describeCode(facts)
		described.IsAlwaysShown = facts.IsPlanned && i < mostOpenCode
		figure.Code = append(figure.Code, described)
	}

	doc.Add(document.Heading("From the plan to the code"))
	doc.Add(figure)
	doc.Add(document.Aside(o.remarkOnSource()))
}

func (o overview) lacksFrame(key document.Key) bool {
	colours := o.colours()
	return !slices.ContainsFunc(o.data.Code.Tree.Rows, func(row reportdata.TreeRow) bool {
		return o.keyOfFrame(row, colours).Colour == key.Colour
	})
}

// measures go in the order of frameOf.
func (o overview) measures() []document.Measure {
	const layout = "Each function stands above those that it calls."
	hidden := ""
	if tree := o.data.Code.Tree; tree.HiddenCalls > 0 {
		hidden = fmt.Sprintf("Calls under %s are left out.", units.Percent(tree.Cutoff))
	}
	gain := "A width is the gain from one function alone at its limit, and for a caller the sum of those below it. " +
		"Tuned together, they may gain more or less than that sum."
	switch {
	case o.data.Code.Gains[o.data.Code.Root] == 0:
		gain = "No function gains anything alone, so there is nothing to draw."
	case slices.ContainsFunc(o.data.Code.Functions, func(facts reportdata.FunctionFacts) bool { return facts.Gain == nil }):
		gain += " It is worked out for the functions with most time on the critical path, and counts as 0 for the others."
	}
	if o.data.HasRanges {
		gain += " These gains are for the recorded order."
	}
	return []document.Measure{
		{Name: "Critical time", Note: joinSentences("A width is time on the critical path.", layout, hidden)},
		{Name: "Total time", Note: joinSentences("A width is time on all processors, without waiting, as in a profile.", layout, hidden)},
		{Name: "Gain", Note: gain},
	}
}

// framesAt takes the first rows as long as they are of some depth or deeper, and returns the others too.
func (o overview) framesAt(depth int, rows []reportdata.TreeRow, colours palette) (frames []document.Frame, rest []reportdata.TreeRow) {
	for len(rows) > 0 && rows[0].Depth == depth {
		frame := o.frameOf(rows[0], o.keyOfFrame(rows[0], colours))
		frame.Callees, rows = o.framesAt(depth+1, rows[1:], colours)
		frames = append(frames, frame)
	}
	return frames, rows
}

// keyOfFrame gives a library the colour of the function that is charged for it.
func (o overview) keyOfFrame(row reportdata.TreeRow, colours palette) document.Key {
	charged := o.data.Subject.Graph.Calls().Functions[row.Charged]
	key := colours.keyOf(o.briefName(charged.Name), charged.Kind)
	if row.IsLibrary {
		key.Name = o.names.OfFunction(row.Function)
	}
	return key
}

func (o overview) frameOf(row reportdata.TreeRow, key document.Key) document.Frame {
	code := o.data.Code
	times := row.Inclusive
	gain := code.Gains[row.CallNode]
	charged := o.briefName(o.data.Subject.Graph.Calls().Functions[row.Charged].Name)
	frame := document.Frame{
		Key:    key,
		Values: []float64{times.Critical, times.Total, gain},
		Texts: []string{
			fmt.Sprintf("%s, %s", percentOf(times.Critical, o.data.Makespan()), o.time(times.Critical)),
			fmt.Sprintf("%s, %s", percentOf(times.Total, code.Root.Inclusive.Total), o.time(times.Total)),
			units.Percent(gain),
		},
		CodeName: charged,
	}
	if len(row.Callees) > 0 && gain > 0 {
		frame.Texts[2] += " in sum"
	}

	var remarks []string
	if row.IsLibrary {
		remarks = append(remarks, "A library call, which counts for "+charged+".")
	}
	if row.Skipped > 0 {
		remarks = append(remarks, fmt.Sprintf("It is reached through %s.", units.Count(row.Skipped, "further call")))
	}
	frame.Remark = joinSentences(remarks...)
	return frame
}

func (o overview) describeCode(facts reportdata.FunctionFacts) document.Code {
	code := document.Code{Name: o.briefName(facts.Name), Source: briefSource(facts.Function), Summary: o.summaryOfCode(facts)}
	add := func(list document.ShareList) {
		if len(list.Items) > 0 {
			code.Lists = append(code.Lists, list)
		}
	}
	add(document.ShareList{Title: "Hot lines", IsCode: true, Items: o.hotLines(facts.Inside.Lines, "")})
	add(document.ShareList{Title: "Loops", IsCode: true, Items: o.hotLines(facts.Inside.Loops, source.LoopPrefix)})
	add(document.ShareList{Title: "Library calls", Items: libraryCalls(facts.Inside.Callees)})

	for _, evidence := range facts.Evidence {
		gain := gainOf(reportdata.Option{Kind: reportdata.Mend, Gain: evidence.Gain, Evidence: evidence})
		code.Findings = append(code.Findings, fmt.Sprintf("Remedy, for a gain of %s: %s", gain, o.mending(evidence).text))
	}
	return code
}

func (o overview) summaryOfCode(facts reportdata.FunctionFacts) string {
	if facts.Total == 0 {
		return "All its time is in the functions that it calls."
	}
	summary := fmt.Sprintf("Its own time is %s on all processors, and %s on the critical path (%s).",
		o.time(facts.Total), o.time(facts.Critical), units.Percent(numeric.Ratio(facts.Critical, o.data.Makespan())))
	if facts.Gain != nil && !o.data.HasRanges {
		summary += fmt.Sprintf(" Taking %s off it alone brings %s.", units.Percent(facts.Limit), gainOrLoss(*facts.Gain))
	}
	return summary
}

func (o overview) hotLines(lines []diagnose.LineShare, prefix string) (items []document.ShareItem) {
	for _, line := range lines[:min(len(lines), mostItemsOfCode)] {
		if line.Share >= leastItemShare {
			text := fmt.Sprintf("%s%s  %.*s", prefix, line.Line.Brief(), longestSourceLine, o.sources.Text(line.Line))
			items = append(items, document.ShareItem{Share: units.Percent(line.Share), Text: strings.TrimSpace(text)})
		}
	}
	return items
}

func libraryCalls(callees []diagnose.CalleeShare) (items []document.ShareItem) {
	for _, callee := range callees[:min(len(callees), mostItemsOfCode)] {
		library := callee.Function.Build.Library
		if callee.Share < leastItemShare || library == ownership.Python {
			continue
		}
		name := naming.Short(callee.Function)
		if library != "" && library != callee.Function.Name {
			name += ", in " + library
		}
		items = append(items, document.ShareItem{Share: units.Percent(callee.Share), Text: name})
	}
	return items
}

// remarkOnSource says why lines, or their text, are missing.
func (o overview) remarkOnSource() string {
	hasText := func(facts reportdata.FunctionFacts) bool {
		return slices.ContainsFunc(facts.Inside.Lines, func(line diagnose.LineShare) bool { return o.sources.Text(line.Line) != "" })
	}
	const shares = "Shares of lines, loops and calls are of the function's time on the paths that matter."
	switch {
	case !o.data.Code.HasLines():
		return "The trace does not say in which lines the time is spent."
	case !o.withSource:
		return shares + " The text of the lines is left out, since pages are passed on."
	case !slices.ContainsFunc(o.data.Code.Functions, hasText):
		return shares + " The text of the lines is missing, since their files are not where they were compiled, or have changed."
	}
	return shares + " This page holds source text."
}
