package report

import (
	"strings"
	"testing"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/testenv"
	"github.com/pathtune/pathtune/internal/warning"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// halvingA is a run of one task, a, and the plan that halves its 10.
func halvingA(t *testing.T) (*trace.Run, *advisor.Plan) {
	t.Helper()
	path := testenv.Save(t, "graph.json", `{"pathtune": 1, "tasks": [{"id": "a", "duration": 10}]}`)
	run, err := trace.Read(t.Context(), path, trace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	a := advisor.Usage{Type: "a", Total: 10, Critical: 10}
	after := advisor.Breakdown{Types: []advisor.Usage{{Type: "a", Total: 5, Critical: 5}}}
	return run, &advisor.Plan{
		Prediction:      advisor.Prediction{Makespan: 10, Predicted: 5, Model: advisor.Fixed, After: after},
		Optimal:         true,
		Floor:           5,
		CodeTime:        10,
		Recommendations: []advisor.Candidate{{Usage: a, Improvement: 0.5, Limit: 0.5, Effort: 50}},
	}
}

// adviceIn returns what is written, with all white space as single spaces.
func adviceIn(t *testing.T, format Format, run *trace.Run, plan *advisor.Plan) (results, notes string) {
	t.Helper()
	var toResults, toNotes strings.Builder
	out := Output{Results: &toResults, Notes: &toNotes, Format: format}
	if err := Advice(out, run, advisor.Options{Top: 1, MaxImprovement: 0.5}, plan); err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(toResults.String()), " "), toNotes.String()
}

func TestEveryFormatHasThePlan(t *testing.T) {
	const verdict = "Speed up 1 task. The run takes 10 now and 5 after: 5 less, a gain of 50%. No other choice of up to 1 task gains more."
	run, plan := halvingA(t)
	for format, want := range map[Format]string{
		Text:     verdict + " Task Take off That is Profile Critical path Gain alone a 50% 5 of 10 100% 100% Take",
		Markdown: "| a | 50% | 5 of 10 | 100% | 100% | |",
		HTML:     "<p>" + verdict + "</p>",
		JSON:     `{ "makespan": 10, "predicted": 5, "gain": 0.5, "range": null, "unit": null,`,
		CSV:      "a,0.5,,0.5,10,10,,50,10,5,0.5,true",
	} {
		if got, _ := adviceIn(t, format, run, plan); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q: %.800s", format, want, got)
		}
	}
}

func TestABottleneckIsSaidOnce(t *testing.T) {
	run, plan := halvingA(t)
	plan.Bottlenecks = &advisor.Bottlenecks{UnlimitedCores: 2, LimitedBy: []advisor.Obstacle{advisor.Capacity}}
	plan.Warnings = []trace.Warning{warning.LimitedByCapacity.New(1, "too few cores")}

	if results, notes := adviceIn(t, Text, run, plan); !strings.HasPrefix(results, "The run is limited by capacity") || notes != "" {
		t.Errorf("the text is %q, with the notes %q", results, notes)
	}
	if _, notes := adviceIn(t, CSV, run, plan); notes != "pathtune: warning: too few cores\n" {
		t.Errorf("CSV has the notes %q", notes)
	}
}

func TestAnUnreliableRunSaysSoFirst(t *testing.T) {
	run, plan := halvingA(t)
	run.Warnings = []trace.Warning{warning.Unreliable.New(1, "a rank is lost")}
	const alert = "These figures are unreliable: a rank is lost."

	if got, _ := adviceIn(t, Text, run, plan); !strings.HasPrefix(got, alert) {
		t.Errorf("the text is %q", got)
	}
	if got, _ := adviceIn(t, HTML, run, plan); !strings.Contains(got, `<main> <div><p class="alert">`+alert) {
		t.Error("the page does not open with the alert")
	}
}

func TestAPageShowsABlindSpotAsAnAlert(t *testing.T) {
	run, plan := halvingA(t)
	w := newWording(run, taskgraph.ByFunction)
	w.blindSpot.Share = 0.5

	var page strings.Builder
	if err := Write(Output{Results: &page, Format: HTML}, newAdvice(w, advisor.Options{}, *plan, Output{Format: HTML}), nil); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"<main>\n" + `<div><p class="alert">The model does not explain 50%`, "Another plan may well be better"} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}
