package pipeline

import (
	"context"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/hidden"
	"github.com/pathtune/pathtune/internal/replay"
	"github.com/pathtune/pathtune/internal/requests"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/trace"
)

// addRequests gives a plan the advice on what steps should ask for, if the record shows what they used.
// A request holds for the whole run, so a phase gets none.
func (p *planner) addRequests(ctx context.Context, run *trace.Run, plan *advisor.Plan) error {
	if plan.Loop != nil {
		run = plan.Loop.Before
	}
	c := p.call
	if c.Flags.Has(phaseFlags...) {
		c.noteUse(false, "requests are advised only for the whole run", "margin")
		return nil
	}
	c.noteMargin(run)
	hasTime := ctx.Err() == nil
	if rundata.Of(run).Usage == nil || !replay.TraitsOf(run).SharesCores || !hasTime {
		return nil
	}

	advice, err := requests.Advise(ctx, run, requests.Options{Margin: p.Margin})
	if err != nil || advice.IsCutShort && advice.IsEmpty() { // It would say that asking for less gains nothing.
		return err
	}
	shareOf := map[string]float64{}
	for _, planned := range plan.Recommendations {
		shareOf[planned.Type] = planned.Improvement
	}
	plan.Warnings = append(plan.Warnings, advice.Warnings...)
	hidden.Of(plan).Requests, err = requests.Compare(run, advice, p.options.By, shareOf)
	return err
}
