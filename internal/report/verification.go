package report

import (
	"fmt"
	"math"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/printable"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/trace"
)

// Verification writes what tuning did to a run, beside what the model says of it.
func Verification(out Output, after *trace.Run, options advisor.Options, v *advisor.Verification) error {
	both := *after
	both.Warnings = v.Warnings
	return Write(out, verification{wording{run: &both, by: options.By}, options, v}, v.Warnings)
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

func (v verification) Document() *Document {
	d := v.begin()
	if v.Load != nil {
		v.sayLoad(d)
	} else {
		d.Say("%s For the changes that were really made, the model predicts %s. %s",
			v.measurement(), gainOrLoss(v.PredictedGain()), v.agreement())
	}
	switch {
	case len(v.Changes)+len(v.Added) > 0:
		v.showChanges(d)
	case v.Load != nil:
		d.Say("No %s changed noticeably. %s", v.noun(), v.hiddenByLoad())
	default:
		d.Say("No %s changed noticeably.", v.noun())
	}
	d.Say("%s", v.next())
	return d
}

func (v verification) showChanges(d *Document) {
	header := []string{v.heading(), "Source", "Before", "After", "Taken off", "Gain alone"}
	d.show(header, 2, len(v.Changes)+len(v.Added), func(i int) []string {
		if i < len(v.Changes) {
			return v.rowOf(v.Changes[i])
		}
		u := v.Added[i-len(v.Changes)]
		return []string{u.Type, briefSource(u.Function), "", v.time(u.Total), "new", ""}
	})
	note := "These are each one's own times, summed over all processors"
	if v.Margin != nil {
		note = "These are the means of each one's own times, summed over all processors"
	}
	switch {
	case v.Load != nil && len(v.Added) > 0:
		d.Say("%s, and but for the new ones without the waiting for a core. %s", note, v.hiddenByLoad())
	case v.Load != nil:
		d.Say("%s, without the waiting for a core. %s", note, v.hiddenByLoad())
	case math.Abs(v.OtherSaving) >= negligibleGain*v.Makespan:
		how := "shrank"
		if v.OtherSaving < 0 {
			how = "grew"
		}
		d.Say("%s. The others, which are counted too, changed too little to tell from noise: in all they %s by %s.",
			note, how, v.time(math.Abs(v.OtherSaving)))
	default:
		d.Say("%s.", note)
	}
}

func (v verification) rowOf(c advisor.Change) []string {
	share := units.Percent(c.Improvement)
	if c.Improvement < -1 {
		share = fmt.Sprintf("grew %.0f-fold", 1-c.Improvement)
	} else if c.Margin != nil {
		share += " ± " + units.Percent(*c.Margin)
	}
	alone := ""
	if c.GainAlone != nil {
		alone = units.Percent(*c.GainAlone)
	}
	after := c.ComparedTotal * (1 - c.Improvement)
	return []string{c.Type, briefSource(c.Function), v.time(c.ComparedTotal), v.time(after), share, alone}
}

func (v verification) agreement() string {
	const tolerated = 0.02
	missed := v.PredictedGain() - v.MeasuredGain()
	apart := points(missed)
	switch {
	case math.Abs(missed) <= tolerated:
		return "The two agree to " + apart + "."
	case v.Margin != nil && math.Abs(missed) <= *v.Margin:
		return "They are " + apart + " apart, which noise can explain."
	case v.ByProcessor != nil && math.Abs(v.gainByProcessor()-v.MeasuredGain()) < math.Abs(missed)/2:
		return fmt.Sprintf("They are %s apart, mainly because the changes differ from one processor to the next: "+
			"for each one's own it predicts %s.", apart, gainOrLoss(v.gainByProcessor()))
	case v.FixedGrowth/(missed*v.MeasuredBefore) >= 0.5:
		how := "more"
		if v.FixedGrowth < 0 {
			how = "less"
		}
		return fmt.Sprintf("They are %s apart, mainly because communication and overhead took %s %s "+
			"than the model keeps for them.",
			apart, v.time(math.Abs(v.FixedGrowth)), how)
	}
	text := fmt.Sprintf("They are %s apart: the changes were not even over the run, or the runs differ in other ways.", apart)
	if v.Margin == nil {
		text += " To see how much is noise, record both with pathtune record --repeat 5."
	}
	return text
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
		r := plan.Recommendations[i]
		return fmt.Sprintf("%s off %s", units.Percent(r.Improvement), printable.Short(r.Type))
	})
	return fmt.Sprintf("Next: take %s. That would reach %s, a further gain of %s; pathtune advise has the details.",
		steps, v.time(plan.Predicted), units.Percent(plan.Gain()))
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
	AssuredGain   float64         `json:"assured_gain"`
	LengthsBefore []float64       `json:"lengths_before"`
	LengthsAfter  []float64       `json:"lengths_after"`
	Interval      *intervalJSON   `json:"interval"`
	Load          *loadJSON       `json:"load"`
	Improvements  []changeJSON    `json:"improvements"`
	Added         []addedJSON     `json:"new_types"`
	OtherSaving   float64         `json:"other_saving"`
	FixedGrowth   float64         `json:"fixed_growth"`
	ByProcessor   *float64        `json:"predicted_by_processor"`
	Next          nextJSON        `json:"next"`
	Warnings      []trace.Warning `json:"warnings"`
}

type changeJSON struct {
	Type         string   `json:"type"`
	Improvement  float64  `json:"improvement"`
	Source       *string  `json:"source"`
	TotalTime    float64  `json:"total_time"`
	GainAlone    *float64 `json:"gain_alone"`
	Margin       *float64 `json:"margin"`
	ComparedTime float64  `json:"compared_time"`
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

func (v verification) JSON() verificationJSON {
	out := verificationJSON{
		Before:        v.MeasuredBefore,
		After:         v.MeasuredAfter,
		Makespan:      v.Makespan,
		Predicted:     v.Predicted,
		Unit:          optional(v.run.Unit),
		Model:         v.Model,
		PredictedGain: v.PredictedGain(),
		MeasuredGain:  v.MeasuredGain(),
		AssuredGain:   v.AssuredGain,
		LengthsBefore: v.LengthsBefore,
		LengthsAfter:  v.LengthsAfter,
		Interval:      v.interval(),
		Load:          (*loadJSON)(v.Load),
		Improvements:  []changeJSON{},
		Added:         []addedJSON{},
		OtherSaving:   v.OtherSaving,
		FixedGrowth:   v.FixedGrowth,
		ByProcessor:   v.ByProcessor,
		Next:          nextJSON{v.Next.Predicted, v.Next.Gain(), candidatesJSON(v.Next.Recommendations)},
		Warnings:      ListOf(v.Warnings),
	}
	for _, c := range v.Changes {
		out.Improvements = append(out.Improvements, changeJSON{
			c.Type, c.Improvement, optional(c.Function.Source()), c.Total, c.GainAlone, c.Margin, c.ComparedTotal,
		})
	}
	for _, u := range v.Added {
		out.Added = append(out.Added, addedJSON{u.Type, u.Total})
	}
	return out
}

func (v verification) CSV() [][]string {
	rows := [][]string{{"type", "improvement", "source", "total_time", "gain_alone", "predicted_gain", "measured_gain"}}
	for _, c := range v.Changes {
		rows = append(rows, []string{
			CSVText(c.Type), CSVNumber(c.Improvement), CSVText(c.Function.Source()), CSVNumber(c.Total), CSVOptional(c.GainAlone),
			CSVNumber(v.PredictedGain()), CSVNumber(v.MeasuredGain()),
		})
	}
	return rows
}
