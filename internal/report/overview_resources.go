package report

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/requests"
)

// All three are judgements.
const (
	// mostRequestRowsOnPage is above the steps of any real pipeline.
	mostRequestRowsOnPage = 300
	mostLoadsShown        = 6
	// mostStepsOfLoad is about as many as a plot is wide in pixels.
	mostStepsOfLoad = 500
)

func (o overview) showRequestsToChange(doc *document.Document) {
	advised := reportdata.RequestsOf(o.plan)
	if advised == nil {
		return
	}
	doc.Add(document.Heading("The requests to change"))
	switch {
	case !advised.KnowsUse():
		doc.Say("The record does not show how much of their cores and memory the tasks used, so there is no telling what they could spare.")
	case advised.IsEmpty():
		o.sayRequestsStay(doc, advised.Advice)
	default:
		o.showChangedRequests(doc, advised.Advice, mostRequestRowsOnPage)
		doc.Asidef("Busy is the most cores that a task kept busy on average, and Peak the most memory that one used. %s",
			o.requestsRemark(advised.Advice))
	}
}

// showResources plots what a workflow's tasks hold over time.
func (o overview) showResources(doc *document.Document, now *replay.Timetable) {
	loads := requests.LoadsOf(o.run, now)
	if len(loads) == 0 {
		return
	}

	var plots document.Plots
	isSliced := false
	for _, load := range loads[:min(len(loads), mostLoadsShown)] {
		times, areSlices := timesOfLoad(load, now.Makespan)
		plots = append(plots, o.loadPlot(load, times))
		isSliced = isSliced || areSlices
	}

	var notes []string
	hasMemory := slices.ContainsFunc(loads, func(load requests.Load) bool { return load.Resource == requests.Memory })
	if !hasMemory {
		notes = append(notes, "The record says nothing of memory.")
	}
	if slices.ContainsFunc(loads, func(load requests.Load) bool { return len(load.Used) > 0 }) {
		notes = append(notes, "A task's use counts for all its time: for cores its mean, and for memory its peak.")
	}
	if len(o.traits.Hosts) > 1 {
		notes = append(notes, fmt.Sprintf("These are sums over %d hosts. One may be full while others have room.", len(o.traits.Hosts)))
	}
	if isSliced {
		notes = append(notes, fmt.Sprintf("Each step is the mean over %s.", o.time(now.Makespan/mostStepsOfLoad)))
	}

	doc.Add(document.Heading("Cores and memory in use"))
	doc.Add(plots)
	if notes != nil {
		doc.Add(document.Aside(joinSentences(notes...)))
	}
}

// timesOfLoad returns those at which it changes, or equal slices if there are too many. They go from 0 to the makespan.
func timesOfLoad(load requests.Load, makespan float64) (times []float64, areSlices bool) {
	const rounding = 1e-6 // of the run: a job that follows another leaves no gap
	for _, level := range slices.Concat(load.Held, load.Used, requests.Levels{{Time: 0}, {Time: makespan}}) {
		times = append(times, level.Time)
	}
	slices.Sort(times)
	times = slices.CompactFunc(times, func(a, b float64) bool { return max(a-b, b-a) < rounding*makespan })
	if len(times) <= mostStepsOfLoad {
		return times, false
	}
	return mapped(numbersBelow(mostStepsOfLoad+1), func(i int) float64 { return makespan * float64(i) / mostStepsOfLoad }), true
}

func (o overview) loadPlot(load requests.Load, times []float64) document.Plot {
	name := capitalised(printable.Text(load.Resource))
	plot := document.Plot{
		Title:     name,
		XAxis:     document.Axis{Name: "Time", Kind: document.Time, Unit: o.run.Unit},
		YAxis:     document.Axis{Name: name, Kind: document.Count},
		X:         times,
		IsStepped: true,
	}
	amount := units.Number
	if load.Resource == requests.Memory {
		plot.YAxis.Kind = document.Memory
		amount = units.Memory
	}

	var sentences []string
	addLine := func(key document.Key, levels requests.Levels, verb string) {
		if len(levels) == 0 {
			return
		}
		means := levels.Means(times)
		plot.Lines = append(plot.Lines, document.Line{Key: key, Y: append(means, means[len(means)-1])})
		mean := levels.Means([]float64{0, times[len(times)-1]})[0]
		sentences = append(sentences, fmt.Sprintf("%s %s on average, and %s at most.", verb, amount(mean), amount(levels.Peak())))
	}
	addLine(document.Key{Name: "Asked for"}, load.Held, "Running tasks ask for")
	addLine(document.Key{Name: "Used", Colour: 1}, load.Used, "Running tasks use")

	limit := "No limit is known."
	if load.Limit > 0 {
		plot.Ceiling = new(float64(load.Limit))
		limit = fmt.Sprintf("The dashed line is the limit of %s.", amount(*plot.Ceiling))
	}
	if load.IsLimitInferred {
		limit = fmt.Sprintf("The dashed line is the inferred limit of %s.", amount(*plot.Ceiling))
	}
	plot.Note = joinSentences(append(sentences, limit)...)
	return plot
}

// showCoreCurve says how many cores are enough, and says so too if the run has them.
func (o overview) showCoreCurve(doc *document.Document) {
	curve := o.data.Cores
	if curve == nil || len(curve.Counts) < 2 {
		return
	}

	counts := mapped(curve.Counts, func(cores int) float64 { return float64(cores) })
	plot := document.Plot{
		XAxis:       document.Axis{Name: "Cores", Kind: document.Count}.Spanning(counts),
		YAxis:       document.Axis{Name: "Run time", Kind: document.Time, Unit: o.run.Unit}.Spanning(curve.Makespans),
		X:           counts,
		Lines:       []document.Line{{Y: curve.Makespans}},
		ShowsPoints: true,
	}
	notes := []string{"Nothing is tuned here, each task keeps its time and its requests, and any task may have any core."}
	if curve.Enough > 0 {
		plot.Mark = &[2]float64{float64(curve.Enough), curve.AtEnough}
		notes = append(notes, "The ring marks the number that is enough.")
	}
	if curve.Own > 0 {
		plot.Limit = new(float64(curve.Own))
		notes = append(notes, "The dashed line is at the run's own.")
	}

	doc.Add(document.Heading("How many cores are enough"))
	doc.Say(joinSentences(o.verdictOnCores(curve), o.limitBesideCores(curve)))
	doc.Add(document.Plots{plot})
	doc.Add(document.Aside(joinSentences(notes...)))
}

func (o overview) verdictOnCores(curve *reportdata.CoreCurve) string {
	now := o.run.Graph.Makespan()
	worth := units.Percent(reportdata.WorthMoreProcessors)
	enough := fmt.Sprintf("On %s the run takes %s", units.Count(curve.Enough, "core"), o.time(curve.AtEnough))
	gain := reportdata.Gain(now, curve.Shortest)

	noHelp := fmt.Sprintf("More than its %s would not help.", o.cores())
	if gain > reportdata.NegligibleGain {
		noHelp = fmt.Sprintf("More than its %s would hardly help: any number gains %s at most.", o.cores(), units.Percent(gain))
	}
	switch {
	case curve.Enough == 0:
		return fmt.Sprintf("More cores help all the way: with no limit on them, the run would take %s.", o.time(curve.Shortest))
	case curve.Own == 0:
		return fmt.Sprintf("%s, which is within %s of its time with no limit on them. More would hardly help.", enough, worth)
	case curve.Enough > curve.Own:
		return fmt.Sprintf("More cores would help. %s, a gain of %s against its %s. That many are enough: more gain under %s.",
			enough, percentGained(now, curve.AtEnough), o.cores(), worth)
	case gain > reportdata.WorthMoreProcessors:
		return fmt.Sprintf("The run's %s would be enough if any task could have any of them. %s, a gain of %s.",
			o.cores(), enough, percentGained(now, curve.AtEnough))
	case curve.Enough < curve.Own:
		return fmt.Sprintf("%s Fewer would do. %s, against %s now.", noHelp, enough, o.time(now))
	}
	return noHelp
}

// limitBesideCores is empty unless tasks would still wait for something else.
func (o overview) limitBesideCores(curve *reportdata.CoreCurve) string {
	if reportdata.Gain(curve.Shortest, curve.WithoutLimits) <= reportdata.WorthMoreProcessors {
		return ""
	}
	waitedFor := "their turn within a " + o.traits.Noun
	if len(o.traits.Resources) > 0 {
		waitedFor = joinWith("or", o.resourceNames())
	}
	return fmt.Sprintf("With more cores, tasks still wait for %s. Without that limit too, it would take %s.",
		waitedFor, o.time(curve.WithoutLimits))
}
