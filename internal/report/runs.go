package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

// AverageAdvice writes the plan for several runs.
func AverageAdvice(out Output, inputs []string, runs []*trace.Run, options advisor.Options, plan *advisor.Plan) error {
	mean := *runs[0]
	mean.Warnings, mean.Measured = plan.Warnings, 0
	for i := 0; i < len(runs) && !slices.ContainsFunc(runs, func(run *trace.Run) bool { return run.Measured == 0 }); i++ {
		mean.Measured += runs[i].Measured / float64(len(runs))
	}
	a := advice{wording{&mean, options.By, blindSpotOf(runs...)}, options, new(*plan), inputs, runs}
	a.Warnings = a.blindSpot.addedTo(plan.Warnings, out.Format)
	return Write(out, a, a.Warnings)
}

// names says of which run a task is, if there are several.
func (a advice) names() taskNames {
	if a.Runs == nil {
		return a.wording.names()
	}
	return func(t taskgraph.Task) string {
		i := len(a.Runs) - 1
		for a.Runs[i].TaskOffset >= t {
			i--
		}
		return fmt.Sprintf("%s (run %d)", a.averaged[i].Graph.ID(t-a.Runs[i].TaskOffset), i+1)
	}
}

func (a advice) gainRange() (least, most float64) {
	byGain := func(a, b advisor.RunOutcome) int { return cmp.Compare(a.Gain(), b.Gain()) }
	return slices.MinFunc(a.Runs, byGain).Gain(), slices.MaxFunc(a.Runs, byGain).Gain()
}

func (a advice) showRuns(d *Document) {
	if a.Runs == nil {
		return
	}
	least, most := a.gainRange()
	d.Say("The gain ranges from %s to %s.", units.Percent(least), units.Percent(most))
	d.show([]string{"Run", "Its own best plan", "Now", "After", "Gain", "By its own"}, 2, len(a.Runs), func(i int) []string {
		r := a.Runs[i]
		return []string{
			a.inputs[i], someOf(len(r.OwnTypes), func(k int) string { return r.OwnTypes[k] }), a.time(r.Makespan), a.time(r.Predicted),
			units.Percent(r.Gain()), percentOf(r.Makespan-r.OwnPredicted, r.Makespan),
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
	if a.Runs == nil {
		return nil
	}
	out := &runsJSON{}
	out.LeastGain, out.MostGain = a.gainRange()
	for i, r := range a.Runs {
		out.Each = append(out.Each, outcomeInRunJSON{a.inputs[i], r.Makespan, r.Predicted, r.Gain(), r.OwnTypes, r.OwnPredicted})
	}
	return out
}
