package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// wording phrases what several results have in common.
type wording struct {
	run *trace.Run
	by  taskgraph.By
	// blindSpot is zero in a result that predicts nothing from the run's own order.
	blindSpot blindSpot
}

// wordingOf is for a result that rests on the model of the run.
func wordingOf(run *trace.Run, by taskgraph.By) wording {
	return wording{run: run, by: by, blindSpot: blindSpotOf(run)}
}

func (w wording) time(value float64) string { return units.Time(value, w.run.Unit) }

func percentOf(part, whole float64) string {
	if whole == 0 {
		return units.Percent(0)
	}
	return units.Percent(part / whole)
}

// noun is what a type is called.
func (w wording) noun() string {
	switch {
	case w.by == taskgraph.BySegment:
		return "segment"
	case w.by == taskgraph.ByTask:
		return "task"
	case w.run.Pinned:
		return "function"
	}
	return "type"
}

func (w wording) heading() string { return capitalised(w.noun()) }

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

const unreliable = "These figures are unreliable: "

// begin starts a document about a prediction, with the reason not to trust it if there is one.
func begin(warnings []trace.Warning) *Document {
	d := &Document{}
	for _, warning := range warnings {
		if warning.Code == trace.Unreliable {
			d.Say(unreliable+"%s.", warning.Message)
		}
	}
	return d
}

func (w wording) begin() *Document {
	d := begin(w.run.Warnings)
	w.blindSpot.say(d)
	return d
}

func (w wording) outcome(p advisor.Prediction) string {
	if p.Predicted > p.Makespan {
		return fmt.Sprintf("The run takes %s now and %s after: a loss of %s.", w.time(p.Makespan), w.time(p.Predicted), units.Percent(-p.Gain()))
	}
	subject, record := "The run", w.againstRecord(p)
	if record != "" {
		subject = "In the model, the run"
	}
	return fmt.Sprintf("%s takes %s now and %s after: %s less, a gain of %s.%s",
		subject, w.time(p.Makespan), w.time(p.Predicted), w.time(p.Makespan-p.Predicted), units.Percent(p.Gain()), record)
}

// spentOn lists the largest parts of a critical path of the given length.
func (w wording) spentOn(b advisor.Breakdown, length float64) string {
	const mostNamed, smallestNamed = 4, 0.01
	var parts []string
	rest := length - b.Delay
	for i, usage := range b.Types {
		if i > 0 && (i == mostNamed || usage.Critical < smallestNamed*length) {
			break
		}
		parts, rest = append(parts, fmt.Sprintf("%s (%s)", printable.Short(usage.Type), percentOf(usage.Critical, length))), rest-usage.Critical
	}
	if b.Delay > 0 {
		parts = append(parts, fmt.Sprintf("delays between processors (%s)", percentOf(b.Delay, length)))
	}
	if rest >= smallestNamed*length {
		parts = append(parts, fmt.Sprintf("smaller parts (%s)", percentOf(rest, length)))
	}
	return joinWithAnd(parts)
}

func joinWithAnd(parts []string) string { return joinWith("and", parts) }

func joinWith(word string, parts []string) string {
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	return strings.Join(parts[:len(parts)-1], ", ") + " " + word + " " + parts[len(parts)-1]
}

func (w wording) traits() replay.Traits { return replay.TraitsOf(w.run) }

func (w wording) assumption(model advisor.Model) string {
	if model == advisor.Redispatched {
		return w.traits().QueuedAssumption
	}
	return w.traits().FixedAssumption
}

// taskNames gives the name by which the user knows a task.
type taskNames func(taskgraph.Task) string

func (w wording) names() taskNames { return w.run.Graph.ID }

func (name taskNames) ids(tasks []taskgraph.Task) []string {
	ids := make([]string, len(tasks))
	for i, t := range tasks {
		ids[i] = name(t)
	}
	return ids
}

// route names a path by its two ends.
func (name taskNames) route(tasks []taskgraph.Task) string {
	const shownAtEachEnd = 5
	ids := name.ids(tasks[:min(len(tasks), 2*shownAtEachEnd+1)])
	if len(tasks) > len(ids) {
		ids = slices.Concat(ids[:shownAtEachEnd], []string{"…"}, name.ids(tasks[len(tasks)-shownAtEachEnd:]))
	}
	return strings.Join(ids, " → ")
}

// someOf lists the first few of count names.
func someOf(count int, name func(i int) string) string {
	const mostNamed = 3
	var names []string
	for i := range min(count, mostNamed) {
		names = append(names, name(i))
	}
	if count > mostNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), count-mostNamed)
	}
	return strings.Join(names, ", ")
}

// briefSource keeps the last folder of a long path.
func briefSource(f taskgraph.Function) string {
	const longest = 30
	parts := strings.Split(f.Source(), "/")
	if len(f.Source()) <= longest || len(parts) <= 2 {
		return f.Source()
	}
	return "…/" + strings.Join(parts[len(parts)-2:], "/")
}
