package report

import (
	"fmt"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// AverageAdvice writes the plan for several runs. Inputs has the name of each.
func AverageAdvice(out Output, inputs []string, runs []*trace.Run, options advisor.Options, plan *advisor.Plan) error {
	// The first run stands for all in the wording, with the warnings and the length of all.
	mean := *runs[0]
	mean.Warnings = plan.Warnings
	mean.Measured = reportdata.MeanMeasured(runs)
	w := newWording(&mean, options.By, runs[1:]...)
	w.blindSpot = w.blindSpotOf(runs...)

	a := newAdvice(w, options, *plan, out)
	a.inputs = inputs
	a.runs = runs
	return Write(out, a, a.plan.Warnings)
}

// taskNames adds of which run a task is, if there are several. The plan numbers their tasks on from one run to the next.
func (a advice) taskNames() taskNames {
	outcomes := a.plan.Runs
	if outcomes == nil {
		return a.wording.taskNames()
	}
	return func(task taskgraph.Task) string {
		run := len(outcomes) - 1
		for outcomes[run].TaskOffset >= task {
			run--
		}
		return fmt.Sprintf("%s (run %d)", a.runs[run].Graph.ID(task-outcomes[run].TaskOffset), run+1)
	}
}

func (a advice) showRuns(doc *document.Document) {
	least, most := reportdata.GainRange(a.plan.Runs)
	doc.Sayf("The gain ranges from %s to %s.", units.Percent(least), units.Percent(most))

	columns := document.Columns{Text: []string{"Run", "Its own best plan"}, Numbers: []string{"Now", "After", "Gain", "By its own"}}
	doc.AddTable(columns, len(a.plan.Runs), func(i int) []string {
		run := a.plan.Runs[i]
		return []string{
			a.inputs[i],
			firstFew(run.OwnTypes, a.name),
			a.time(run.Makespan),
			a.time(run.Predicted),
			units.Percent(run.Gain()),
			percentOf(run.Makespan-run.OwnPredicted, run.Makespan),
		}
	})
}

type runsJSON struct {
	LeastGain float64            `json:"least_gain"`
	MostGain  float64            `json:"most_gain"`
	Each      []outcomeInRunJSON `json:"each"`
}

type outcomeInRunJSON struct {
	Input        string   `json:"input"`
	Makespan     float64  `json:"makespan"`
	Predicted    float64  `json:"predicted"`
	Gain         float64  `json:"gain"`
	OwnTypes     []string `json:"own_types"`
	OwnPredicted float64  `json:"own_predicted"`
}

func (a advice) runsJSON() *runsJSON {
	if a.plan.Runs == nil {
		return nil
	}
	out := &runsJSON{}
	out.LeastGain, out.MostGain = reportdata.GainRange(a.plan.Runs)
	for i, run := range a.plan.Runs {
		out.Each = append(out.Each, outcomeInRunJSON{
			Input:        a.inputs[i],
			Makespan:     run.Makespan,
			Predicted:    run.Predicted,
			Gain:         run.Gain(),
			OwnTypes:     run.OwnTypes,
			OwnPredicted: run.OwnPredicted,
		})
	}
	return out
}
