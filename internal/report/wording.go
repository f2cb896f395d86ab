package report

import (
	"fmt"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/graph"
	"github.com/pathtune/pathtune/internal/naming"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// wording has the phrases about a run that several results share. Each of those results embeds it.
type wording struct {
	run    *trace.Run
	by     taskgraph.By
	traits replay.Traits
	names  naming.Names
	// blindSpot is zero in a result that predicts nothing from the run's own order.
	blindSpot blindSpot
	// sparesFlags is as in document.Document.
	sparesFlags bool
}

// newWording is about one run. The others are those whose functions the result names too.
func newWording(run *trace.Run, by taskgraph.By, others ...*trace.Run) wording {
	return wording{run: run, by: by, traits: replay.TraitsOf(run), names: naming.Of(append([]*trace.Run{run}, others...)...)}
}

// newModelWording is for a result that rests on the model of the run, and so must say what that leaves unexplained.
func newModelWording(run *trace.Run, by taskgraph.By) wording {
	w := newWording(run, by)
	w.blindSpot = w.blindSpotOf(run)
	return w
}

// newDocument starts with any reason not to trust what follows.
func (w wording) newDocument() *document.Document {
	doc := newDocument(w.run.Warnings)
	doc.SparesFlags = w.sparesFlags
	if w.blindSpot.IsLarge() {
		doc.Add(document.Alert(w.blindSpot.verdict()))
	}
	return doc
}

func (w wording) time(value float64) string { return units.Time(value, w.run.Unit) }

// name is what a table calls a type, and nameInSentence what a sentence does.
func (w wording) name(full string) string { return w.names.Short(full) }

func (w wording) nameInSentence(full string) string { return printable.Short(w.name(full)) }

// noun is what the user calls a type.
func (w wording) noun() string {
	switch w.by {
	case taskgraph.BySegment:
		return "segment"
	case taskgraph.ByTask:
		return "task"
	case taskgraph.ByLine:
		return "line"
	case taskgraph.ByLoop:
		return "loop"
	case taskgraph.ByKernel:
		return "kernel"
	case taskgraph.ByOperator:
		return "operator"
	case taskgraph.ByAnnotation:
		return "annotation"
	default:
		return w.traits.Noun
	}
}

// aNoun has the indefinite article before it.
func (w wording) aNoun() string {
	if strings.IndexAny(w.noun(), "aeiou") == 0 {
		return "an " + w.noun()
	}
	return "a " + w.noun()
}

func (w wording) nouns() string { return units.Plural(w.noun()) }

// nounHeading is the noun at the head of a column.
func (w wording) nounHeading() string { return capitalised(w.noun()) }

// outcome says how long the run takes before and after a change.
func (w wording) outcome(p advisor.Prediction) string {
	return joinSentences(w.outcomeOfRun(p), w.stepOutcome(p))
}

func (w wording) outcomeOfRun(p advisor.Prediction) string {
	if reportdata.IsWide(p.Range, p.Makespan) {
		return w.outcomeOverRange(p)
	}
	times := fmt.Sprintf("takes %s now and %s after", w.time(p.Makespan), w.time(p.Predicted))
	saving := p.Makespan - p.Predicted
	if saving != 0 && w.time(p.Makespan) == w.time(p.Predicted) {
		times = fmt.Sprintf("takes %s now and nearly as long after", w.time(p.Makespan))
	}
	if saving < 0 {
		return fmt.Sprintf("The run %s: a loss of %s.", times, units.Percent(-p.Gain()))
	}

	gain := fmt.Sprintf("%s: %s less, a gain of %s", times, w.time(saving), units.Percent(p.Gain()))
	recorded := w.time(w.run.Measured)
	switch gap := reportdata.GapToRecord(w.run, p.Makespan); {
	case gap < 0:
		return fmt.Sprintf("In the model, the run %s. The recorded run took %s, which is %s less than the model.",
			gain, recorded, w.time(-gap))
	case gap > 0:
		return fmt.Sprintf("In the model, the run %s. Against the recorded %s, with its %s unexplained, the gain is %s.",
			gain, recorded, w.time(gap), percentOf(saving, w.run.Measured))
	}
	return fmt.Sprintf("The run %s.", gain)
}

// bound goes on from "can". A bound that prints like the time reached would seem to be met, so it gives the difference then.
func (w wording) bound(bound, reached float64) string {
	if bound < reached && w.time(bound) == w.time(reached) {
		return "save more than a further " + w.time(reached-bound)
	}
	return "get below " + w.time(bound)
}

// spentOn lists the largest parts of a critical path of the given length.
func (w wording) spentOn(path advisor.Breakdown, length float64) string {
	var parts []string
	add := func(name string, time float64) {
		parts = append(parts, fmt.Sprintf("%s (%s)", name, percentOf(time, length)))
	}

	summary := reportdata.SummarisePath(path, length)
	for _, usage := range summary.Main {
		add(w.inPlainWords(usage.Type, usage.Function), usage.Critical)
	}
	if summary.Delay > 0 {
		add(w.delays(), summary.Delay)
	}
	if summary.Rest > 0 {
		add("smaller parts", summary.Rest)
	}
	return joinWith("and", parts)
}

// delays is what those of the run's edges are.
func (w wording) delays() string {
	if graph.Of(w.run.Graph).HasStreams() {
		return "the latency of launches"
	}
	return "delays between processors"
}

// assumption is what a prediction rests on, as the end of a sentence.
func (w wording) assumption(model advisor.Model) string {
	if model == advisor.Redispatched {
		return w.traits.QueuedAssumption
	}
	return w.traits.FixedAssumption
}

// evidence says what is recorded and what is guessed. It is empty for a graph that is the run event for event.
func (w wording) evidence() string {
	built := w.traits.Reconstruction
	if built == nil {
		return ""
	}

	edges := "Dependencies are recorded."
	switch built.Edges {
	case trace.Inferred:
		edges = fmt.Sprintf("Dependencies are inferred from %s.", built.Basis)
	case trace.Unknown:
		edges = "No dependencies are known."
	}

	order := fmt.Sprintf("The order is from recorded times, on %s.", w.cores())
	switch built.Order {
	case trace.Simulated:
		order = fmt.Sprintf("The order is simulated on %s.", w.cores())
	case trace.Unknown:
		order = "No order or machine is recorded, so cores are unlimited; --processors N limits them."
		if w.sparesFlags {
			order = "No order or machine is recorded, so cores are unlimited."
		}
	}
	return joinSentences(edges, order, w.limits(), w.quotas())
}

func (w wording) quotas() string {
	var quotas []string
	for _, quota := range w.traits.Quotas {
		quotas = append(quotas, fmt.Sprintf("%s (%d)", w.nameInSentence(quota.Name), quota.Size))
	}
	if quotas == nil {
		return ""
	}
	return fmt.Sprintf("The times suggest a limit on tasks at once for %s.", firstFewNames(quotas))
}

func (w wording) cores() string {
	if len(w.traits.Hosts) == 0 {
		return "unlimited cores"
	}
	return units.Count(w.traits.Cores, "core")
}
