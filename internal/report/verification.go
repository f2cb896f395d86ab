package report

import (
	"fmt"
	"math"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/printable"
	"github.com/pathtune/pathtune/internal/units"
	"github.com/pathtune/pathtune/trace"
)

// Verification writes what tuning did to a run, beside what the model says of it.
func Verification(out Output, after *trace.Run, options advisor.Options, v *advisor.Verification) error {
	both := *after
	both.Warnings = v.Warnings
	return write(out, verification{wording{&both, options.By}, options, v}, v.Warnings)
}

type verification struct {
	wording
	options advisor.Options
	*advisor.Verification
}

func gainOrLoss(gain float64) string {
	if gain < 0 {
		return "a loss of " + units.Percent(-gain)
	}
	return "a gain of " + units.Percent(gain)
}

func (v verification) document() *document {
	d := v.begin()
	d.say("The run took %s before and %s after: %s. For the changes that were really made, the model predicts %s. %s",
		v.time(v.MeasuredBefore), v.time(v.MeasuredAfter), gainOrLoss(v.MeasuredGain()), gainOrLoss(v.PredictedGain()), v.agreement())
	if len(v.Changes)+len(v.Added) == 0 {
		d.say("No %s changed noticeably.", v.noun())
	} else {
		d.show([]string{v.heading(), "Source", "Before", "After", "Taken off", "Gain alone"}, 2, len(v.Changes)+len(v.Added), func(i int) []string {
			if i >= len(v.Changes) {
				u := v.Added[i-len(v.Changes)]
				return []string{u.Type, briefSource(u.Function), "", v.time(u.Total), "new", ""}
			}
			c, alone, share := v.Changes[i], "", units.Percent(v.Changes[i].Improvement)
			if c.Improvement < -1 {
				share = fmt.Sprintf("grew %.0f-fold", 1-c.Improvement)
			}
			if c.GainAlone != nil {
				alone = units.Percent(*c.GainAlone)
			}
			return []string{c.Type, briefSource(c.Function), v.time(c.Total), v.time(c.Total * (1 - c.Improvement)), share, alone}
		})
		others := ""
		if math.Abs(v.OtherSaving) >= negligibleGain*v.Makespan {
			others = fmt.Sprintf(" The others, which are counted too, changed too little to tell from noise: in all they %s %s.",
				map[bool]string{true: "shrank by", false: "grew by"}[v.OtherSaving > 0], v.time(math.Abs(v.OtherSaving)))
		}
		d.say("These are each one's own times, summed over all processors.%s", others)
	}
	d.say("%s", v.next())
	return d
}

func (v verification) agreement() string {
	const tolerated = 0.02
	missed := v.PredictedGain() - v.MeasuredGain()
	apart := fmt.Sprintf("%.1f points", 100*math.Abs(missed))
	switch {
	case math.Abs(missed) <= tolerated:
		return "The two agree to " + apart + "."
	case v.ByProcessor != nil && math.Abs(v.gainByProcessor()-v.MeasuredGain()) < math.Abs(missed)/2:
		return fmt.Sprintf("They are %s apart, mainly because the changes differ from one processor to the next: for each one's own it predicts %s.", apart, gainOrLoss(v.gainByProcessor()))
	case v.FixedGrowth/(missed*v.MeasuredBefore) >= 0.5:
		how := "more"
		if v.FixedGrowth < 0 {
			how = "less"
		}
		return fmt.Sprintf("They are %s apart, mainly because communication and overhead took %s %s than the model keeps for them.", apart, v.time(math.Abs(v.FixedGrowth)), how)
	}
	return fmt.Sprintf("They are %s apart: the changes were not even over the run, or the runs differ in other ways. Record again to see how much is noise.", apart)
}

func (v verification) gainByProcessor() float64 {
	return (v.Makespan - *v.ByProcessor) / v.MeasuredBefore
}

func (v verification) next() string {
	plan := v.Next
	if plan.Gain() < negligibleGain {
		return fmt.Sprintf("Next: nothing. Further tuning within the limits gains under %s.", units.Percent(negligibleGain))
	}
	steps := someOf(len(plan.Recommendations), func(i int) string {
		return fmt.Sprintf("%s off %s", units.Percent(plan.Recommendations[i].Improvement), printable.Short(plan.Recommendations[i].Type))
	})
	return fmt.Sprintf("Next: take %s. That would reach %s, a further gain of %s; pathtune advise has the details.", steps, v.time(plan.Predicted), units.Percent(plan.Gain()))
}

type verificationJSON struct {
	Before        float64         `json:"measured_before"`
	After         float64         `json:"measured_after"`
	Makespan      float64         `json:"makespan"`
	Predicted     float64         `json:"predicted"`
	Unit          *string         `json:"unit"`
	Model         advisor.Model   `json:"model"`
	PredictedGain float64         `json:"predicted_gain"`
	MeasuredGain  float64         `json:"measured_gain"`
	Improvements  []changeJSON    `json:"improvements"`
	Added         []addedJSON     `json:"new_types"`
	OtherSaving   float64         `json:"other_saving"`
	FixedGrowth   float64         `json:"fixed_growth"`
	ByProcessor   *float64        `json:"predicted_by_processor"`
	Next          nextJSON        `json:"next"`
	Warnings      []trace.Warning `json:"warnings"`
}

type changeJSON struct {
	Type        string   `json:"type"`
	Improvement float64  `json:"improvement"`
	Source      *string  `json:"source"`
	TotalTime   float64  `json:"total_time"`
	GainAlone   *float64 `json:"gain_alone"`
}

type addedJSON struct {
	Type      string  `json:"type"`
	TotalTime float64 `json:"total_time"`
}

type nextJSON struct {
	Predicted       float64         `json:"predicted"`
	Gain            float64         `json:"gain"`
	Recommendations []candidateJSON `json:"recommendations"`
}

func (v verification) json() verificationJSON {
	out := verificationJSON{
		v.MeasuredBefore, v.MeasuredAfter, v.Makespan, v.Predicted, optional(v.run.Unit), v.Model, v.PredictedGain(), v.MeasuredGain(), []changeJSON{}, []addedJSON{},
		v.OtherSaving, v.FixedGrowth, v.ByProcessor, nextJSON{v.Next.Predicted, v.Next.Gain(), candidatesJSON(v.Next.Recommendations)}, listOf(v.Warnings),
	}
	for _, c := range v.Changes {
		out.Improvements = append(out.Improvements, changeJSON{c.Type, c.Improvement, optional(c.Function.Source()), c.Total, c.GainAlone})
	}
	for _, u := range v.Added {
		out.Added = append(out.Added, addedJSON{u.Type, u.Total})
	}
	return out
}

func (v verification) csv() [][]string {
	rows := [][]string{{"type", "improvement", "source", "total_time", "gain_alone", "predicted_gain", "measured_gain"}}
	for _, c := range v.Changes {
		rows = append(rows, []string{
			csvText(c.Type), csvNumber(c.Improvement), csvText(c.Function.Source()), csvNumber(c.Total), csvOptional(c.GainAlone), csvNumber(v.PredictedGain()), csvNumber(v.MeasuredGain()),
		})
	}
	return rows
}
