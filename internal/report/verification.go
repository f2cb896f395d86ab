package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/pathtune/pathtune/advisor"
	"github.com/pathtune/pathtune/internal/base/units"
	"github.com/pathtune/pathtune/internal/report/document"
	"github.com/pathtune/pathtune/internal/reportdata"
	"github.com/pathtune/pathtune/internal/rundata"
	"github.com/pathtune/pathtune/trace"
)

// Verification writes what tuning did to a run, beside what the model says of it.
func Verification(out Output, before, after []*trace.Run, options advisor.Options, result *advisor.Verification) error {
	// The run after stands for both in the wording, with the warnings of both.
	both := *after[0]
	both.Warnings = result.Warnings
	w := newWording(&both, options.By, slices.Concat(after[1:], before)...)
	return Write(out, verification{wording: w, result: result, before: before, after: after}, result.Warnings)
}

type verification struct {
	wording
	result        *advisor.Verification
	before, after []*trace.Run
}

func (v verification) Document() *document.Document {
	doc := v.newDocument()
	if v.result.Load != nil {
		doc.Say(v.loadVerdict())
	}
	doc.Say(v.comparison())
	v.sayWhatChanged(doc)
	doc.Say(v.next())
	return doc
}

// comparison sets the measured gain against the predicted one.
func (v verification) comparison() string {
	predicted := fmt.Sprintf("For the changes that were really made, the model predicts %s.", gainOrLoss(v.result.PredictedGain()))
	if v.result.Load != nil {
		return joinSentences(v.measurement(), v.partOfLoad(), predicted)
	}
	return joinSentences(v.measurement(), predicted, v.agreement())
}

func (v verification) sayWhatChanged(doc *document.Document) {
	if len(v.result.Changes)+len(v.result.Added) > 0 {
		v.showChanges(doc)
		doc.Say(joinSentences(v.noteOnChanges(), v.hiddenByLoad()))
	} else {
		doc.Say(joinSentences(fmt.Sprintf("No %s changed noticeably.", v.noun()), v.hiddenByLoad()))
	}
}

// measurement is the sentence on the lengths of the runs.
func (v verification) measurement() string {
	result := v.result
	before := v.time(result.MeasuredBefore)
	after := v.time(result.MeasuredAfter)
	gain := gainOrLoss(result.MeasuredGain())

	interval := reportdata.IntervalOf(result)
	if interval == nil {
		return fmt.Sprintf("The run took %s before and %s after: %s.", before, after, gain)
	}
	sentence := fmt.Sprintf("The run took %s before (%s) and %s after (%s): %s, with a 95%% interval for the gain from %s to %s.",
		before, v.spread(result.LengthsBefore), after, v.spread(result.LengthsAfter),
		gain, units.Percent(interval.Low), units.Percent(interval.High))
	if interval.IsWithinNoise {
		sentence += " That is within the noise: these runs show neither a gain nor a loss."
	}
	return sentence
}

func (v verification) spread(lengths []float64) string {
	if len(lengths) == 1 {
		return "one run, taken to vary as the others do"
	}
	return fmt.Sprintf("the mean of %d runs, from %s to %s", len(lengths), v.time(slices.Min(lengths)), v.time(slices.Max(lengths)))
}

// agreement compares the predicted gain with the measured one.
func (v verification) agreement() string {
	result := v.result
	apart := percentagePoints(reportdata.Miss(result))
	switch reportdata.AgreementOf(result) {
	case reportdata.Agrees:
		return fmt.Sprintf("The two agree to %s.", apart)
	case reportdata.MissIsNoise:
		return fmt.Sprintf("They are %s apart, which noise can explain.", apart)
	case reportdata.MissIsByProcessor:
		return fmt.Sprintf("They are %s apart, mainly because the changes differ from one processor to the next: "+
			"for each one's own it predicts %s.", apart, gainOrLoss(reportdata.GainByProcessor(result)))
	case reportdata.MissIsFixedTime:
		direction := "more"
		if result.FixedGrowth < 0 {
			direction = "less"
		}
		return fmt.Sprintf("They are %s apart, mainly because communication and overhead took %s %s than the model keeps for them.",
			apart, v.time(math.Abs(result.FixedGrowth)), direction)
	}

	if len(rundata.Of(v.run).Unrecognised) > 0 {
		return fmt.Sprintf("They are %s apart: for that figure each thread keeps its work, while these seem to deal it anew.", apart)
	}
	sentence := fmt.Sprintf("They are %s apart: the changes were not even over the run, or the runs differ in other ways.", apart)
	if result.Margin == nil {
		sentence += " To see how much is noise, record both with pathtune record --repeat 5."
	}
	return sentence
}

// showChanges lists the types that changed, and below them those that are new.
func (v verification) showChanges(doc *document.Document) {
	changes := v.result.Changes
	columns := document.Columns{
		Text:    []string{v.nounHeading(), "Source"},
		Numbers: []string{"Before", "After", "Taken off", "Gain alone"},
	}
	doc.AddTable(columns, len(changes)+len(v.result.Added), func(i int) []string {
		if i >= len(changes) {
			added := v.result.Added[i-len(changes)]
			return []string{v.name(added.Type), briefSource(added.Function), "", v.time(added.Total), "new", ""}
		}
		change := changes[i]
		return []string{
			v.name(change.Type),
			briefSource(change.Function),
			v.time(change.ComparedTotal),
			v.time(change.ComparedTotal * (1 - change.Improvement)),
			takenOff(change),
			optionalPercent(change.GainAlone),
		}
	})
}

// takenOff gives a time that more than doubled as a factor, since a share such as -400% is hard to read.
func takenOff(change advisor.Change) string {
	switch {
	case change.Improvement < -1:
		return fmt.Sprintf("grew %.0f-fold", 1-change.Improvement)
	case change.Margin != nil:
		return units.Percent(change.Improvement) + " ± " + units.Percent(*change.Margin)
	}
	return units.Percent(change.Improvement)
}

func (v verification) noteOnChanges() string {
	result := v.result
	note := "These are each one's own times, summed over all processors"
	if result.Margin != nil {
		note = "These are the means of each one's own times, summed over all processors"
	}

	switch {
	case result.Load != nil && len(result.Added) > 0:
		return note + ", and but for the new ones without the waiting for a core."
	case result.Load != nil:
		return note + ", without the waiting for a core."
	case reportdata.SmallChangesAddUp(result):
		direction := "shrank"
		if result.OtherSaving < 0 {
			direction = "grew"
		}
		return fmt.Sprintf("%s. The others, which are counted too, changed too little to tell from noise: in all they %s by %s.",
			note, direction, v.time(math.Abs(result.OtherSaving)))
	}
	return note + "."
}

// next is the advice on the run after, in one sentence.
func (v verification) next() string {
	if reportdata.IsDoneTuning(v.result) {
		return fmt.Sprintf("Next: nothing. Further tuning within the limits gains under %s.", units.Percent(reportdata.NegligibleGain))
	}
	plan := v.result.Next
	cuts := firstFew(plan.Recommendations, func(planned advisor.Candidate) string {
		return units.Percent(planned.Improvement) + " off " + v.nameInSentence(planned.Type)
	})
	return fmt.Sprintf("Next: take %s. That would reach %s, a further gain of %s; pathtune advise has the details.",
		cuts, v.timeOrRange(plan.Predicted, plan.Range, plan.Makespan), gainOrRange(plan.Gain(), plan.Range, plan.Makespan))
}
